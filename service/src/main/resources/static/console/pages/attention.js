// Everything that an operator may have to mend, worst first.
import { h } from "../ui/dom.js";
import { number, words } from "../ui/format.js";
import { href } from "../ui/route.js";
import { badge, empty, link, linkEnds, portLink } from "../ui/widgets.js";
import { isFaulty } from "./health.js";

/** @import { Live } from "../api/live.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Tone } from "../ui/widgets.js" */

/** @param {Tone} tone @param {string} kind @param {Child} subject @param {string} detail */
export function item(tone, kind, subject, detail) {
  return h("li", {}, h("div", "row", badge(tone, words(kind)), subject), h("p", "muted clamped", detail));
}

/** @param {Api.Problem} problem */
export const problemItem = (problem) =>
  item("warn", problem.kind, problem.port && portLink(problem.port), problem.detail);

/** @param {Api.UnhealthyLink} bad */
function badLinkItem(bad) {
  const detail = bad.symptoms.map((symptom) => symptom.detail).join("; ");
  return item(isFaulty(bad) ? "warn" : "plain", bad.symptoms[0].kind, linkEnds(bad), detail);
}

/** @param {Api.LinkHold} hold */
function holdItem(hold) {
  const what = hold.state === "HELD" ? "Kept out of routing, as" : "Still in use, although";
  return item("warn", hold.state, linkEnds(hold), `${what} ${hold.detail}.`);
}

/** @param {Api.Drain} drain */
function drainItem({ state, port, reason, creator }) {
  const needed = state === "NEEDED" ? "It carries traffic again, as the only way to some host. " : "";
  return item(
    needed ? "warn" : "plain",
    state,
    portLink(port),
    `${needed}Drained by ${creator}${reason && `: ${reason}`}`,
  );
}

/** @param {Live} live */
export function attention(live) {
  const { subnet, routing, badLinks, badLinkCount, drains } = live;
  if (!subnet) {
    return empty("Loading…");
  }
  const findings = routing?.verdict?.findings ?? [];
  const items = [
    ...findings.map((finding, i) =>
      item("bad", finding.kind, link(href("map", { finding: i }), "Show on the map"), finding.detail),
    ),
    ...subnet.problems.map(problemItem),
    ...subnet.linkHolds.map(holdItem),
    ...badLinks.filter(isFaulty).map(badLinkItem),
    ...subnet.keptSettings.map((kept) => item("warn", kept.kind, "Kept from another manager", kept.detail)),
    ...drains.map(drainItem),
    ...badLinks.filter((bad) => !isFaulty(bad)).map(badLinkItem),
  ];
  if (badLinkCount > badLinks.length) {
    items.push(h("li", "muted", `and ${number(badLinkCount - badLinks.length)} more links`));
  }
  return items.length ? h("ul", "items", items) : empty("No bad links, and no problems.");
}
