// The first page: is my fabric healthy?
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { linkLink, portLink } from "../components/names.js";
import { badge, card, empty, facts, item, items, link, loaded } from "../components/widgets.js";
import { MapView } from "../map/map-view.js";
import { clock, counted, duration, number, percent, words } from "../ui/format.js";
import { go, href } from "../ui/route.js";
import { Attention } from "./attention.js";
import { RecentEvents } from "./events.js";
import { Simulator } from "./simulator.js";

/** @import { Live } from "../api/live.js" */
/** @import { Child } from "../components/h.js" */
/** @import { Tone } from "../components/widgets.js" */

/** Above this the map is many megabytes, which a glance at the health should not cost. */
const MAX_PREVIEWED_LINKS = 20_000;

/** @type {Record<Api.SubnetHealth.Level, [Tone, string]>} */
const LEVELS = {
  HEALTHY: ["good", "✓"],
  ATTENTION: ["warn", "!"],
  CRITICAL: ["bad", "✕"],
  STARTING: ["busy", "…"],
  UNPROVED: ["plain", "?"],
  LEVEL_UNSPECIFIED: ["plain", "?"],
};

export function OverviewPage() {
  const live = useLive();
  const routing = useGet(`${live.path}/routing`, {}, "revision");
  const fabric = !live.subnet
    ? empty("Loading…")
    : live.subnet.counts.links > MAX_PREVIEWED_LINKS
      ? empty("This fabric is large, so its map is loaded only when you open it.")
      : h(MapView, { movable: false, colour: "traffic", onPick: (node, link) => go("map", { node, link }) });
  return h(
    "div",
    "page stack",
    h("div", { role: "status" }, healthBanner(live)),
    h(Tiles, { routing: routing.data }),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        card("Fabric", h("div", "preview", fabric), link(href("map"), "Open the map")),
        card("Routing", loaded(routing, routingReport)),
      ),
      h(
        "div",
        "stack",
        card("Needs attention", h(Attention, { routing: routing.data }), link(href("why"), "Diagnose")),
        live.subnet?.simulated && h(Simulator, { busiest: routing.data?.balance?.worstLink }),
        card("Recent events", h(RecentEvents, {}), link(href("events"), "All events")),
      ),
    ),
  );
}

/** @param {Live} live */
function healthBanner({ health, subnet, failure }) {
  const unknown = {
    level: /** @type {const} */ ("UNPROVED"),
    headline: failure ? "The fabric's health is not known" : "Asking Heddle",
    detail: health ? `When Heddle last answered, it said: ${health.headline}.` : "",
  };
  const { level, headline, detail } = (!failure && health) || unknown;
  const [tone, symbol] = LEVELS[level];
  return h(
    "div",
    `health ${tone}`,
    h("span", { class: "symbol", "aria-hidden": true }, symbol),
    h("div", {}, h("h1", {}, headline), h("p", {}, detail)),
    subnet?.simulated && badge("plain", "Simulated fabric"),
  );
}

/** @param {string} title @param {Child} value @param {Child} note */
const tile = (title, value, note) =>
  h(
    "section",
    { class: "tile", "aria-label": title },
    h("h2", {}, title),
    h("strong", {}, value),
    h("p", "muted", note),
  );

/** @param {string} title @param {Api.SubnetHealth.Tally} tally */
function tallyTile(title, { present, expected, lost, excused, active = present }) {
  const unseen = expected - present - lost - excused;
  const notes = [
    lost > 0 && link(href("links", { tab: "missing" }), badge("bad", `${number(lost)} lost`)),
    excused > 0 && ` ${number(excused)} drained or acknowledged`,
    unseen > 0 && ` ${number(unseen)} not seen`,
  ];
  return tile(title, `${number(active)} of ${number(expected)}`, expected > present ? notes : "none missing");
}

/** @param {{routing?: Api.Routing}} props */
function Tiles({ routing }) {
  const { path, subnet, health } = useLive();
  const managers = useGet(`${path}/managers`).data?.managers ?? [];
  const sweep = useGet(`${path}/sweeps`, { pageSize: 3 }).data?.sweeps.find((each) => each.startTime);
  if (!subnet || !health) {
    return undefined;
  }
  const master = managers.find((manager) => manager.state === "MASTER" && !manager.local)?.port;
  const others = managers.length > 1 ? counted(managers.length - 1, "other manager") : "no other manager";
  return h(
    "div",
    "tiles",
    tile(
      "This manager",
      link(href("managers"), words(subnet.state)),
      master ? ["master is ", portLink(master)] : others,
    ),
    tile("Engine", subnet.engine || "None", routing && engineNote(routing)),
    tile(
      "Verdict",
      subnet.verdict === "OUTCOME_UNSPECIFIED" ? "None yet" : words(subnet.verdict),
      routing?.verdict && `${counted(routing.verdict.pathCount, "path")} checked`,
    ),
    tallyTile("Switches", health.switches),
    tallyTile("Adapters", health.hosts),
    tallyTile("Active links", health.links),
    sweep?.startTime
      ? tile(
          "Last sweep",
          link(href("sweeps", { sweep: sweep.id }), clock(sweep.startTime)),
          `${sweep.kind}, ${sweep.state}, `.toLowerCase() + duration(sweep.seconds),
        )
      : tile("Last sweep", "None yet", ""),
  );
}

/** @param {Api.Routing} routing */
function engineNote({ refusals, origin, virtualLanes }) {
  if (refusals.length) {
    return `instead of ${refusals.map(({ engine }) => engine).join(", ")}`;
  }
  return virtualLanes > 0 && `${origin.toLowerCase()} routes on ${counted(virtualLanes, "VL")}`;
}

/** @param {Api.Routing} routing */
function routingReport({ explanation, shape, balance, refusals, warnings }) {
  const figures = facts({
    Shape: shape,
    "Busiest link": balance?.worstLink && [linkLink(balance.worstLink), `, ${counted(balance.worstLinkLoad, "path")}`],
    Stretch: balance?.stretch.toFixed(2),
    "Effective bisection": balance && percent(balance.effectiveBisectionBandwidth),
  });
  const refused = refusals.map(({ engine, reason, verdict }) => {
    const finding = verdict?.findings.at(0);
    const witness =
      finding &&
      link(href("map", { refused: engine, finding: 0 }), `Show the ${words(finding.kind).toLowerCase()} on the map`);
    return item("plain", "Refused", [h("strong", {}, engine), witness], reason);
  });
  return [
    h("div", "padded stack", h("p", {}, explanation || "There are no routes yet."), figures),
    items([...refused, ...warnings.map(({ kind, setting, detail }) => item("warn", words(kind), setting, detail))]),
  ];
}
