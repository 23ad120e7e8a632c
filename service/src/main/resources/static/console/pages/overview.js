// The first page: is my fabric healthy?
import { FabricMap } from "../map/fabric-map.js";
import { h, show } from "../ui/dom.js";
import { clock, counted, duration, number, percent, words } from "../ui/format.js";
import { go, href } from "../ui/route.js";
import { card, empty, facts, link, portLink } from "../ui/widgets.js";
import { attention, item } from "./attention.js";
import { eventList } from "./events.js";
import { judge } from "./health.js";

/** @import { Live } from "../api/live.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Context, Screen } from "../ui/route.js" */

const RECENT_EVENTS = 12;

/** Above this the map is many megabytes, which a glance at the health should not cost. */
const MAX_PREVIEWED_LINKS = 20_000;

const SYMBOLS = { good: "✓", warn: "!", bad: "✕", busy: "…", plain: "?" };

/** @param {Context} context @returns {Screen} */
export function overviewPage({ live, signal }) {
  const [banner, tiles, concerns, routes, events] = [
    h("div", { role: "status" }),
    h("div", "tiles"),
    h("div"),
    h("div"),
    h("div"),
  ];
  live.follow(
    "status",
    () => {
      show(banner, healthBanner(live));
      show(tiles, live.subnet && summary(live, live.subnet));
      show(concerns, attention(live));
      show(routes, live.routing ? routingReport(live.routing) : empty("Loading…"));
    },
    signal,
  );
  live.follow("events", () => show(events, eventList(live.events.slice(0, RECENT_EVENTS))), signal);
  const left = h(
    "div",
    "stack",
    card("Fabric", preview(live, signal), link(href("map"), "Open the map")),
    card("Routing", routes),
  );
  const right = h(
    "div",
    "stack",
    card("Needs attention", concerns),
    card("Recent events", events, link(href("events"), "All events")),
  );
  return { element: h("div", "page stack", banner, tiles, h("div", "columns", left, right)) };
}

/** @param {Live} live */
function healthBanner(live) {
  const { tone, headline, detail } = judge(live);
  const symbol = h("span", { class: "symbol", "aria-hidden": "true" }, SYMBOLS[tone]);
  const simulated = live.subnet?.simulated && h("span", "badge plain", "Simulated fabric");
  return h("div", `health ${tone}`, symbol, h("div", {}, h("h1", {}, headline), h("p", {}, detail)), simulated);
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

/** @param {Live} live @param {Api.Subnet} subnet */
function summary({ routing, managers, sweeps }, { state, engine, verdict, counts }) {
  const master = managers.find((manager) => manager.state === "MASTER" && !manager.local)?.port;
  const others = managers.length > 1 ? counted(managers.length - 1, "other manager") : "no other manager";
  const sweep = sweeps.find((each) => each.startTime);
  return [
    tile("This manager", words(state), master ? [["master is ", portLink(master)]] : others),
    tile("Engine", engine || "None", routing && engineNote(routing)),
    tile(
      "Verdict",
      verdict === "OUTCOME_UNSPECIFIED" ? "None yet" : words(verdict),
      routing?.verdict && `${counted(routing.verdict.pathCount, "path")} checked`,
    ),
    tile("Switches", number(counts?.switches ?? 0), `and ${counted(counts?.adapters ?? 0, "adapter")}`),
    tile("Active links", number(counts?.activeLinks ?? 0), `of ${number(counts?.links ?? 0)}`),
    sweep?.startTime
      ? tile(
          "Last sweep",
          link(href("sweeps"), clock(sweep.startTime)),
          `${sweep.kind}, ${sweep.state}, `.toLowerCase() + duration(sweep.seconds),
        )
      : tile("Last sweep", "None yet", ""),
  ];
}

/** @param {Api.Routing} routing */
function engineNote({ refusals, origin, virtualLanes }) {
  if (refusals.length) {
    return `instead of ${refusals.map(({ engine }) => engine).join(", ")}`;
  }
  return virtualLanes > 0 && `${origin.toLowerCase()} routes on ${counted(virtualLanes, "VL")}`;
}

/** @param {Api.Routing} routing */
function routingReport({ explanation, shape, balance, refusals }) {
  const figures = facts({
    Shape: shape,
    "Busiest link": balance && counted(balance.worstLinkLoad, "path"),
    Stretch: balance?.stretch.toFixed(2),
    "Effective bisection": balance && percent(balance.effectiveBisectionBandwidth),
  });
  const refused = refusals.map(({ engine, reason, verdict }) => {
    const finding = verdict?.findings.at(0);
    const witness =
      finding &&
      link(href("map", { refused: engine, finding: 0 }), `Show the ${words(finding.kind).toLowerCase()} on the map`);
    return item("plain", "REFUSED", [h("strong", {}, engine), witness], reason);
  });
  return [
    h("div", "padded stack", h("p", {}, explanation || "There are no routes yet."), figures),
    refused.length > 0 && h("ul", "items", refused),
  ];
}

/** @param {Live} live @param {AbortSignal} signal */
function preview(live, signal) {
  const frame = h("div", "preview", empty("Loading…"));
  /** @type {FabricMap | undefined} */
  let map;
  live.follow(
    "revision",
    () => {
      if (map || !live.subnet) {
        return;
      }
      if ((live.subnet.counts?.links ?? 0) > MAX_PREVIEWED_LINKS) {
        show(frame, empty("This fabric is large, so its map is loaded only when you open it."));
        return;
      }
      map = new FabricMap(live, { signal, movable: false, onPick: (node) => go("map", { node }) });
      map.colourBy("traffic");
      frame.replaceChildren(map.element);
    },
    signal,
  );
  return frame;
}
