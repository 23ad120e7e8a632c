// The map, with what can be shown on it. The address holds all of it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { h } from "../components/h.js";
import { tabs } from "../components/widgets.js";
import { COLOURINGS } from "../map/colouring.js";
import { MapView } from "../map/map-view.js";
import { amend, amended } from "../ui/route.js";
import { OverlayReport, useOverlay } from "./map/overlays.js";
import { Findings, Pickers } from "./map/pickers.js";
import { Selection, TroubleList } from "./map/selection.js";
import { TraceForm } from "./map/trace.js";

/** @import { Child } from "../components/h.js" */
/** @import { Fabric } from "../map/fabric-map.js" */
/** @import { Route } from "../ui/route.js" */

/** @param {string} title @param {Child} body */
const tool = (title, body) => h("section", { "aria-label": title }, h("h2", {}, title), body);

/** Scrolls the side back up to a panel whose subject changes, as the tools that change it lie below. @param {string} subject */
function useRevealed(subject) {
  const panel = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const side = panel.current?.parentElement;
    if (side && panel.current?.hasChildNodes()) {
      side.scrollTop = Math.min(side.scrollTop, panel.current.offsetTop - side.offsetTop);
    }
  }, [subject]);
  return panel;
}

/** @param {{route: Route}} props */
export function MapPage({ route: { query } }) {
  const [fabric, setFabric] = useState(/** @type {Fabric | undefined} */ (undefined));
  const overlay = useOverlay(query);
  const { node, link, from = "", to = "" } = query;
  const colour = query.colour && Object.hasOwn(COLOURINGS, query.colour) ? query.colour : "load";
  const selectionPanel = useRevealed(`${node} ${link}`);
  const overlayPanel = useRevealed(overlay.data?.key ?? String(overlay.error));
  return h(
    "div",
    "map-page",
    h(MapView, {
      movable: true,
      colour,
      node,
      link,
      overlay: overlay.data,
      onPick: (node, link) => amend({ node, link }),
      onLoad: setFabric,
    }),
    h(
      "aside",
      {},
      h(
        "section",
        { id: "selection", ref: selectionPanel, "aria-label": "Selection" },
        fabric && h(Selection, { fabric, node, link }),
      ),
      h(
        "section",
        { id: "overlay", ref: overlayPanel, "aria-label": "Overlay" },
        h(OverlayReport, { reading: overlay, query }),
      ),
      h("section", { id: "trouble" }, fabric && h(TroubleList, { trouble: fabric.trouble })),
      tool(
        "Colour links by",
        tabs("Colouring", COLOURINGS, colour, (key) => amended({ colour: key })),
      ),
      tool("Trace a path", h(TraceForm, { from, to, graph: fabric?.graph })),
      tool("Show on the map", h(Pickers, { query })),
      tool("Findings", h(Findings, {})),
    ),
  );
}
