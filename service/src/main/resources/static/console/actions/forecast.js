// What a loss, or new routes, would do.
import { post } from "../api/client.js";
import { h } from "../components/h.js";
import { facts, someOf } from "../components/widgets.js";
import { counted, idOf, nodeName, number, percent, portName, words } from "../ui/format.js";

/** @import { Live } from "../api/live.js" */
/** A link by either end, or a switch, as requests name them. @typedef {{kind: "link" | "switch", id: string, name: string}} Target */

/** @param {Live} live @param {Target} target */
export const forecastLoss = ({ path }, { kind, id }) =>
  post(`${path}:whatIf`, kind === "link" ? { removeLinks: [id] } : { removeSwitches: [id] });

/** @param {Api.CutOff | undefined} cutOff */
export function cutOffReport(cutOff) {
  if (!cutOff || !(cutOff.hostCount || cutOff.switchCount || cutOff.manager)) {
    return h("p", "verdict good", "Nobody would be cut off.");
  }
  const lost = [
    cutOff.hostCount > 0 && counted(cutOff.hostCount, "host port"),
    cutOff.switchCount > 0 && counted(cutOff.switchCount, "switch", "switches"),
    cutOff.manager && "this manager",
  ];
  return [
    h(
      "p",
      "verdict bad",
      `This would cut off ${new Intl.ListFormat("en").format(lost.filter((each) => each !== false))}.`,
    ),
    facts({
      Hosts: someOf(cutOff.hosts, cutOff.hostCount, portName),
      Switches: someOf(cutOff.switches, cutOff.switchCount, nodeName),
    }),
  ];
}

/** @param {string} before @param {string} after */
const shift = (before, after) => (before === after ? `stays ${after}` : `${before} → ${after}`);

/** The jobs whose speed changes. @param {Api.JobGains | undefined} gains */
export function jobGains(gains) {
  const changed = gains?.jobs.filter((job) => percent(job.speedBefore) !== percent(job.speedAfter)) ?? [];
  return someOf(
    changed,
    changed.length,
    (job) => `${idOf(job.job)}: ${shift(percent(job.speedBefore), percent(job.speedAfter))}`,
  );
}

/** @param {Api.Forecast} forecast */
export function routeReport({ before, after, changedLftEntryCount, changedSwitchCount, jobGains: gains }) {
  const [was, will] = [before.balance, after.balance];
  return facts({
    "Routes that move": `${counted(changedLftEntryCount, "entry", "entries")} on ${counted(changedSwitchCount, "switch", "switches")}`,
    "Paths on the busiest link": was && will && shift(number(was.worstLinkLoad), number(will.worstLinkLoad)),
    "Effective bisection":
      was && will && shift(percent(was.effectiveBisectionBandwidth), percent(will.effectiveBisectionBandwidth)),
    "Verdict afterwards": after.verdict && words(after.verdict.outcome),
    "Jobs' speeds": jobGains(gains),
  });
}

/** @param {Api.Forecast} forecast */
export const forecastReport = (forecast) => [cutOffReport(forecast.cutOff), routeReport(forecast)];
