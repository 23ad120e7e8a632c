// What an operator may have to mend: the server's concerns, each with the first few things that it is about.
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { linkLink, missingName, portLink } from "../components/names.js";
import { badge, empty, item, items, link, loaded, time } from "../components/widgets.js";
import { number, words } from "../ui/format.js";
import { href } from "../ui/route.js";

/** @import { Child } from "../components/h.js" */
/** @import { Tone } from "../components/widgets.js" */

const NAMED = 5;

/** @type {Record<string, Tone | undefined>} */
const TONES = { CRITICAL: "bad", ATTENTION: "warn" };

/** @type {Map<string, Api.MissingItem.Kind>} */
const LOSSES = new Map([
  ["LOST_SWITCHES", "SWITCH"],
  ["LOST_HOSTS", "HOST"],
  ["LOST_LINKS", "LINK"],
]);

/** Where the whole list is. @type {Map<string, [string, Record<string, string>]>} */
const LISTS = new Map([
  ["BAD_LINKS", ["links", { tab: "bad" }]],
  ["HELD_LINKS", ["links", { tab: "bad" }]],
  ["DRAINS_IN_USE", ["links", { tab: "drains" }]],
  ["CABLING_FAULTS", ["links", { tab: "cabling" }]],
  ["EXCUSED", ["links", { tab: "missing" }]],
  ["KEY_NOT_REMOVED", ["partitions", {}]],
  ["SWEEP_FAILED", ["sweeps", {}]],
  ["NOT_UP", ["sweeps", {}]],
  ["NO_MASTER", ["managers", {}]],
  ["SETTINGS_KEPT", ["managers", {}]],
]);

/** @param {Api.Problem} problem */
export const problemItem = ({ kind, port, detail }) => item("warn", words(kind), port && portLink(port), detail);

/** @param {{routing?: Api.Routing}} props */
export function Attention({ routing }) {
  const { path, health, subnet } = useLive();
  const drains = useGet(`${path}/drains`, { pageSize: NAMED }).data;
  const congested = useGet(`${path}/unhealthyLinks`, { kind: "CONGESTED", pageSize: NAMED }).data;
  if (!health || !subnet) {
    return empty("Loading…");
  }
  const concerns = health.concerns.map((concern) => {
    const kind = LOSSES.get(concern.kind);
    const [page, query] = kind ? ["links", { tab: "missing", kind }] : (LISTS.get(concern.kind) ?? []);
    const all = page && href(page, query);
    return group(TONES[concern.level] ?? "plain", concern.text, all, examples(concern, subnet, routing));
  });
  const notes = [
    drains?.totalSize &&
      group(
        "plain",
        `${number(drains.totalSize)} drained`,
        href("links", { tab: "drains" }),
        drains.drains.map(({ port, reason }) => line(portLink(port), reason)),
      ),
    congested?.totalSize &&
      group(
        "plain",
        `${number(congested.totalSize)} congested`,
        href("links", { tab: "bad", symptom: "CONGESTED" }),
        congested.unhealthyLinks.map((each) => line(linkLink(each))),
      ),
  ];
  const ifNone = health.level === "HEALTHY" ? "Nothing is lost, and no link is bad." : "No fault is known so far.";
  return items([...concerns, ...notes.filter(Boolean)], ifNone);
}

/** @param {Tone} tone @param {string} title @param {string | undefined} all @param {Child} body */
const group = (tone, title, all, body) =>
  h("li", { key: title }, h("div", "row spread", badge(tone, title), all && link(all, "Show")), body);

/** @param {Child} subject @param {Child} [note] */
const line = (subject, note) => h("p", {}, subject, " ", h("span", "muted", note));

/** @param {Api.SubnetHealth.Concern} concern @param {Api.Subnet} subnet @param {Api.Routing} [routing] @returns {Child} */
function examples({ kind, detail }, subnet, routing) {
  const lost = LOSSES.get(kind);
  if (lost) {
    return h(Losses, { kind: lost });
  }
  if (kind === "BAD_LINKS") {
    return h(BadLinks, {});
  }
  const lines = [
    ...(kind === "HELD_LINKS" ? subnet.linkHolds : []).map((hold) => line(linkLink(hold), hold.detail)),
    ...(kind === "UNSOUND" ? (routing?.verdict?.findings ?? []) : []).map((finding, i) =>
      line(link(href("map", { finding: i }), words(finding.kind)), finding.detail),
    ),
    ...subnet.problems
      .filter((each) => each.kind === kind)
      .map((each) => line(each.port && portLink(each.port), each.detail)),
  ];
  return lines.length ? lines.slice(0, NAMED) : h("p", "muted", detail);
}

/** @param {{kind: Api.MissingItem.Kind}} props */
function Losses({ kind }) {
  const lost = useGet(`${useLive().path}/missing`, { kind, state: "LOST", pageSize: NAMED });
  return loaded(lost, ({ missing }) =>
    missing.map((each) => line(missingName(each), ["since ", time(each.sinceTime)])),
  );
}

function BadLinks() {
  return loaded(useGet(`${useLive().path}/unhealthyLinks`, { pageSize: NAMED }), ({ unhealthyLinks }) =>
    unhealthyLinks
      .filter(
        ({ symptoms: [worst], acknowledged, drained }) =>
          !(acknowledged || drained || worst.usual || worst.kind === "CONGESTED"),
      )
      .map((each) => line(linkLink(each), each.symptoms[0].detail)),
  );
}
