// Why a job, some hosts or the whole fabric are slow.
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { jobLink, linkLink, nodeLink } from "../components/names.js";
import { table } from "../components/table.js";
import { badge, facts, heading, items, link, loaded, someOf, time } from "../components/widgets.js";
import { instant, words } from "../ui/format.js";
import { href } from "../ui/route.js";

/** @import { QueryOf } from "../api/client.js" */
/** @import { Field } from "../components/form.js" */
/** @import { Column } from "../components/table.js" */
/** @import { Tone } from "../components/widgets.js" */
/** @import { Route } from "../ui/route.js" */

/** @type {Field[]} */
const QUESTION = [
  { name: "job", label: "Job, running or ended" },
  { name: "hosts", label: "Hosts", placeholder: "gpu[01-08]" },
  { name: "since", label: "From", type: "datetime-local" },
  { name: "until", label: "Until", type: "datetime-local" },
];

/** By outcome, and by severity. @type {Record<string, Tone | undefined>} */
const TONES = { HEALTHY: "good", RECOVERED: "plain", IMPAIRED: "warn", WARNING: "warn", ERROR: "bad" };

/** @type {Column<Api.Diagnosis.Change>[]} */
const CHANGES = [
  { title: "Time", cell: (change) => time(change.time) },
  {
    title: "Change",
    cell: ({ type, sweepId }) =>
      Number(sweepId) ? link(href("sweeps", { sweep: sweepId }), words(type)) : words(type),
  },
  { title: "What happened", kind: "wide", cell: (change) => change.message },
  { title: "By", cell: (change) => change.actor },
];

/** @param {Api.Diagnosis.Finding} finding */
function findingItem(finding) {
  const { kind, severity, subject, detail, advice, startTime, endTime } = finding;
  return h(
    "li",
    {},
    h("div", "row", badge(TONES[severity] ?? "plain", words(kind)), h("strong", "name", subject)),
    h("p", {}, detail),
    advice && h("p", "advice", advice),
    facts({
      When: startTime && [time(startTime), " until ", time(endTime) ?? "now"],
      Nodes: someOf(finding.nodes, finding.nodes.length, nodeLink, 3),
      Links: someOf(finding.links, finding.linkCount, linkLink, 3),
      Hosts: finding.hosts,
      "Other hosts": finding.otherHosts,
      "Their partitions": finding.otherPartitions.join(", "),
      Jobs: someOf(finding.jobs, finding.jobs.length, jobLink, 3),
      Acknowledged: finding.acknowledgement,
    }),
  );
}

/** @param {{question: QueryOf<Api.DiagnoseRequest>}} props */
export const Diagnosis = ({ question }) =>
  loaded(useGet(`${useLive().path}:diagnose`, question), (answer) =>
    h(
      "div",
      "diagnosis",
      h(
        "div",
        "padded stack",
        h("p", `verdict ${TONES[answer.outcome]}`, answer.summary),
        answer.unknowns.map((unknown) => h("p", "muted", unknown)),
      ),
      items(answer.findings.map(findingItem)),
      answer.findingCount > answer.findings.length &&
        h("p", "muted padded", `and ${answer.findingCount - answer.findings.length} more`),
      answer.changes.length > 0 && table(CHANGES, answer.changes, ""),
    ),
  );

/** @param {{route: Route}} props */
export function WhyPage({ route }) {
  const { job, hosts, since, until } = route.query;
  const question = { job, hosts, startTime: instant(since), endTime: instant(until) };
  return h(
    "div",
    "page stack",
    heading("Why is it slow?"),
    h("p", "muted", "Name a job, or hosts that talk to each other. With neither, the answer is for the whole fabric."),
    h("section", "card", filters(QUESTION, "Ask"), h(Diagnosis, { question })),
  );
}
