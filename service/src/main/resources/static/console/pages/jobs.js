// The jobs, and one job: how fast it can run, and what holds it back.
import { offer } from "../actions/change.js";
import { endJob, optimizeJobs, startJob } from "../actions/jobs.js";
import { failedWith } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { jobLink, portLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, card, facts, heading, link, linkButton, loaded, someOf, time } from "../components/widgets.js";
import { counted, idOf, percent, portId, portName, words } from "../ui/format.js";
import { href } from "../ui/route.js";
import { eventTable } from "./events.js";
import { Diagnosis } from "./why.js";

/** @import { Column } from "../components/table.js" */
/** @import { Tone } from "../components/widgets.js" */
/** @import { Route } from "../ui/route.js" */

/** @type {Record<string, Tone | undefined>} */
const TONES = { ROUTED: "good", PENDING: "busy", REFUSED: "bad" };

/** @param {Api.Job} job */
const stateBadge = ({ state }) => badge(TONES[state] ?? "plain", words(state));

/** @param {number | undefined} share of line rate */
const speed = (share) =>
  share !== undefined && h("span", "speed", h("meter", { value: share, "aria-hidden": true }), percent(share));

/** @param {Api.Job} job */
const size = ({ hosts, flows, pattern }) =>
  flows.length ? counted(flows.length, "flow") : `${counted(hosts.length, "host")}, ${words(pattern).toLowerCase()}`;

/** @param {Api.Job} job */
const bottleneck = ({ bottleneck: worst }) =>
  worst && [
    link(href(`links/${portId(worst.from)}`), `${portName(worst.from)} → ${portName(worst.to)}`),
    " ",
    badge(worst.load > 1 ? "warn" : "plain", `${percent(worst.load)} loaded`),
  ];

/** @type {Column<Api.Job>[]} */
const COLUMNS = [
  { title: "Job", cell: (job) => jobLink(job.name) },
  { title: "State", cell: stateBadge },
  { title: "Size", cell: size },
  { title: "Speed", cell: (job) => speed(job.speed) },
  { title: "Without its routes", cell: (job) => speed(job.speedWithoutRoutes) },
  { title: "Bottleneck", kind: "wide", cell: bottleneck },
  { title: "By", cell: (job) => job.creator },
  { title: "Started", cell: (job) => time(job.createTime) },
  { title: "", cell: (job) => link(href("map", { job: idOf(job.name) }), "On the map") },
];

export function JobsPage() {
  const jobs = pagedTable(`${useLive().path}/jobs`, "jobs", {
    columns: COLUMNS,
    ifEmpty: "No job has been announced.",
  });
  return h(
    "div",
    "page stack",
    heading("Jobs", linkButton(href("why"), "Why is it slow?"), offer(optimizeJobs), offer(startJob(), "Start a job")),
    h("p", "muted", "A speed is the share of line rate that the job's slowest flow gets, in a model of flows."),
    h("section", "card", jobs),
  );
}

/** @param {Api.Job} job */
const details = (job) => [
  facts({
    Speed: speed(job.speed),
    "Without its routes": speed(job.speedWithoutRoutes),
    Bottleneck: bottleneck(job),
    "Shared with": job.bottleneck && someOf(job.bottleneck.otherJobs, job.bottleneck.otherJobCount, jobLink),
    Size: job.rails.length ? `${size(job)}, ${counted(job.rails.length, "rail")}` : size(job),
    "Not in the fabric": someOf(job.absentPorts, job.absentPorts.length, portLink),
    Started: [time(job.createTime), ` by ${job.creator}`],
    "Lease ends": time(job.expireTime),
  }),
  h("div", "clamped", facts({ Hosts: job.hosts.join(", ") })),
  job.notes.map((note) => h("p", "muted", note)),
];

/** The diagnosis and the events outlast the job. @param {{route: Route}} props */
export function JobPage({ route: { id } }) {
  const live = useLive();
  const reading = useGet(`${live.path}/jobs/${id}`);
  const job = reading.data;
  const ended = failedWith(reading.error, "NOT_FOUND");
  return h(
    "div",
    "page stack",
    heading(
      [`Job ${id} `, job ? stateBadge(job) : ended && badge("plain", "Not running")],
      job && [linkButton(href("map", { job: id }), "Show on the map"), offer(endJob(job))],
    ),
    !ended && loaded(reading, (each) => h("div", "stack", details(each))),
    card("Why is it slow?", h(Diagnosis, { question: { job: id } })),
    card("Events", eventTable(live, { jobs: id })),
  );
}
