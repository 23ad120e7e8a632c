// One sweep: its phases, how far it has come, and what it changed.
import { h } from "../components/h.js";
import { linkLink, nodeLink } from "../components/names.js";
import { badge, card, facts, failure, items, someOf, time } from "../components/widgets.js";
import { counted, duration, words } from "../ui/format.js";
import { problemItem } from "./attention.js";

/** @import { Tone } from "../components/widgets.js" */

const PHASES = ["DISCOVER", "ELECT", "READ_TABLES", "PLAN", "VERIFY", "CONFIGURE_PORTS", "WRITE_TABLES", "ACTIVATE"];

/** @type {Record<string, Tone | undefined>} */
const TONES = { RUNNING: "busy", SUCCEEDED: "good", INCOMPLETE: "warn", FAILED: "bad" };

/** @param {Api.Sweep} sweep */
export const isUnderWay = ({ state }) => state === "RUNNING" || state === "QUEUED";

/** @param {Api.Sweep} sweep */
export const stateBadge = ({ state }) => badge(TONES[state] ?? "plain", words(state));

/** @param {Api.Sweep} sweep */
export function changeSummary({ changes }) {
  /** @type {[number, string, string][]} */
  const counts = changes
    ? [
        [changes.addedNodeCount, "new node", "new nodes"],
        [changes.removedNodeCount, "node gone", "nodes gone"],
        [changes.addedLinkCount, "new link", "new links"],
        [changes.removedLinkCount, "link gone", "links gone"],
        [changes.assignedLidCount, "LID", "LIDs"],
        [changes.changedLftEntryCount, "LFT entry", "LFT entries"],
        [changes.writtenMftBlockCount, "MFT block", "MFT blocks"],
      ]
    : [];
  return counts
    .filter(([count]) => count > 0)
    .map((count) => counted(...count))
    .join(", ");
}

/** @param {Api.Sweep} sweep @param {string} phase */
function phaseStep(sweep, phase) {
  const seconds = sweep.phases.find((each) => each.phase === phase)?.seconds;
  const current = sweep.state === "RUNNING" && sweep.phase === phase;
  const toCome = isUnderWay(sweep) && PHASES.indexOf(phase) > PHASES.indexOf(sweep.phase);
  const unreached = toCome ? "…" : sweep.state === "FAILED" ? "not run" : "not needed";
  return h(
    "li",
    { class: seconds === undefined ? "idle" : "done", "aria-current": current ? "step" : undefined },
    h("span", {}, words(phase)),
    h("strong", {}, seconds === undefined ? unreached : duration(seconds)),
    h("meter", { value: seconds ?? 0, max: sweep.seconds || 1, "aria-label": "Share of the sweep's time" }),
  );
}

/** @param {Api.Sweep.Changes} changes */
function namedChanges(changes) {
  return facts({
    "Nodes gone": someOf(changes.removedNodes, changes.removedNodeCount, nodeLink),
    "Links gone": someOf(changes.removedLinks, changes.removedLinkCount, linkLink),
    "New nodes": someOf(changes.addedNodes, changes.addedNodeCount, nodeLink),
    "New links": someOf(changes.addedLinks, changes.addedLinkCount, linkLink),
  });
}

/** @param {Api.Sweep} sweep */
export function sweepDetail(sweep) {
  const body = h(
    "div",
    "padded stack",
    h(
      "ol",
      "phases",
      PHASES.map((phase) => phaseStep(sweep, phase)),
    ),
    isUnderWay(sweep) &&
      h("progress", { "aria-label": "Phases done", max: PHASES.length, value: PHASES.indexOf(sweep.phase) + 0.5 }),
    sweep.failure && failure(sweep.failure),
    facts({
      Started: time(sweep.startTime),
      Time: duration(sweep.seconds),
      Sent: `${counted(sweep.getCount, "Get")}, ${counted(sweep.setCount, "Set")}`,
      Cause: sweep.causes.join("; "),
      Changes: changeSummary(sweep) || (!isUnderWay(sweep) && "None"),
    }),
    sweep.changes && namedChanges(sweep.changes),
  );
  const problems = items(sweep.problems.map(problemItem));
  return card(`${words(sweep.kind)} sweep ${sweep.id}`, [body, problems], stateBadge(sweep));
}
