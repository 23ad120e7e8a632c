// Starting, ending and optimising jobs.
import { post, remove } from "../api/client.js";
import { h } from "../components/h.js";
import { facts } from "../components/widgets.js";
import { counted, idOf, percent, portName } from "../ui/format.js";
import { go } from "../ui/route.js";
import { jobGains } from "./forecast.js";

/** @import { Change } from "./change.js" */

const PATTERNS = { RING: "Ring", ALL_TO_ALL: "All to all", TREE: "Tree" };

/** @param {{jobId?: string, hosts?: string}} proposal @returns {Change} */
export const startJob = (proposal = {}) => ({
  method: "CreateJob",
  verb: "Start",
  title: "Start a job",
  fields: [
    { name: "jobId", label: "Name", initial: proposal.jobId, required: true },
    {
      name: "hosts",
      label: "Hosts, in rank order",
      initial: proposal.hosts,
      placeholder: "gpu[01-08],gpu12",
      required: true,
    },
    { name: "pattern", label: "Pattern", options: PATTERNS },
  ],
  async preview({ jobId, hosts, pattern }, live) {
    const job = { hosts: [hosts], pattern: /** @type {Api.Job.Pattern} */ (pattern) };
    const send = (/** @type {boolean} */ validateOnly) => post(`${live.path}/jobs`, job, { jobId, validateOnly });
    const planned = await send(true);
    const effect = [
      h("p", {}, "Its flows get routes of their own for a day. Nothing is started on the hosts."),
      facts({
        Hosts: `${counted(planned.hosts.length, "host")} on ${counted(planned.rails.length, "rail")}`,
        "Speed with its routes": planned.speed !== undefined && percent(planned.speed),
        Without: planned.speedWithoutRoutes !== undefined && percent(planned.speedWithoutRoutes),
        "Not in the fabric": planned.absentPorts.map(portName).join(", "),
      }),
      planned.notes.map((note) => h("p", "muted", note)),
    ];
    return { effect, apply: () => send(false), leave: () => go(`jobs/${jobId}`) };
  },
});

/** @param {Api.Job} job @returns {Change} */
export const endJob = (job) => ({
  method: "DeleteJob",
  verb: "End the job",
  title: `End job ${idOf(job.name)}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      remove(`${live.path}/jobs/${idOf(job.name)}`, { etag: job.etag, validateOnly });
    await send(true);
    const speed = job.speedWithoutRoutes === undefined ? "" : `, at ${percent(job.speedWithoutRoutes)} of line rate`;
    return {
      effect: h(
        "p",
        {},
        `Its routes are removed. Whatever still runs on its hosts follows the engine's routes${speed}.`,
      ),
      apply: () => send(false),
      leave: () => go("jobs"),
    };
  },
});

/** @type {Change} */
export const optimizeJobs = {
  method: "OptimizeJobs",
  verb: "Optimise",
  title: "Optimise all jobs together",
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${live.path}/jobs:optimize`, { validateOnly });
    const { gains, changedLftEntryCount } = await send(true);
    const effect = [
      h(
        "p",
        {},
        `${counted(changedLftEntryCount, "table entry", "table entries")} would change. A route that moves can reorder packets.`,
      ),
      facts({
        "Mean speed": `${percent(gains.meanSpeedBefore)} → ${percent(gains.meanSpeedAfter)}`,
        "Jobs' speeds": jobGains(gains),
      }),
    ];
    return { effect, apply: () => send(false) };
  },
};
