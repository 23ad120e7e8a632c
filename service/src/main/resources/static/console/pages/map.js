// The map, with what can be shown on it.
import { coalesced } from "../api/pacing.js";
import { COLOURINGS } from "../map/colouring.js";
import { FabricMap } from "../map/fabric-map.js";
import { button, h, show } from "../ui/dom.js";
import { amend, href } from "../ui/route.js";
import { failure, tabs } from "../ui/widgets.js";
import { findingLinks, groupPicker, NO_OVERLAY, pathForm, selectionPanel } from "./map-tools.js";
import { readOverlay } from "./overlays.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Context, Route, Screen } from "../ui/route.js" */

/** @param {string} title @param {Child} body */
const tool = (title, body) => h("section", {}, h("h2", {}, title), body);

/** @param {Context} context @returns {Screen} */
export function mapPage({ live, signal }) {
  /** @type {Route["query"]} */
  let query = {};
  const [colours, findings] = [h("div"), h("div")];
  const [selection, report] = [
    h("section", { id: "selection", "aria-live": "polite" }),
    h("section", { id: "overlay", "aria-live": "polite" }),
  ];
  const map = new FabricMap(live, {
    signal,
    movable: true,
    onPick: (node) => amend({ node }),
    onLoad: () => showSelection(),
  });
  const path = pathForm(() => map.graph);
  const groups = groupPicker(live);

  function showSelection() {
    const node = map.graph?.nodes.get(query.node ?? "");
    const ends = /** @type {const} */ (["from", "to"]).map((end) => button(`Trace ${end} here`, () => traceWith(end)));
    show(selection, node && map.graph && [...selectionPanel(map.graph, node), h("div", "row", ends)]);
  }

  /** @param {"from" | "to"} end */
  function traceWith(end) {
    const lid = map.graph?.nodes.get(query.node ?? "")?.lid;
    amend({ ...NO_OVERLAY, from: path.from.value, to: path.to.value, [end]: lid, node: "" });
  }

  const showOverlay = coalesced(async () => {
    const clear = button("Clear", () => amend(NO_OVERLAY), "quiet");
    try {
      const overlay = await readOverlay(live, query);
      map.showRoute(overlay?.route);
      show(report, overlay && h("div", "row spread", h("h2", {}, overlay.title), clear), ...(overlay?.report ?? []));
    } catch (error) {
      map.showRoute(undefined);
      show(report, failure(error), clear);
    }
  }, signal);

  live.follow("revision", showOverlay, signal);
  live.follow("revision", coalesced(groups.load, signal), signal);
  live.follow("status", () => show(findings, findingLinks(live.routing)), signal);
  const aside = h(
    "aside",
    {},
    tool("Colour links by", colours),
    selection,
    report,
    tool("Trace a path", path.element),
    tool("Multicast trees", groups.element),
    tool("Findings", findings),
  );
  return {
    element: h("div", "map-page", map.element, aside),
    focus: map.surface,
    onQuery(next) {
      const { colour = "load", node, from = "", to = "", group = "" } = next;
      if (next.from !== query.from || next.to !== query.to) {
        [path.from.value, path.to.value] = [from, to];
      }
      query = next;
      show(
        colours,
        tabs("Colouring", COLOURINGS, colour, (key) => href("map", { ...query, colour: key })),
      );
      map.colourBy(colour);
      map.select(node);
      groups.choose(group);
      showSelection();
      showOverlay();
    },
  };
}
