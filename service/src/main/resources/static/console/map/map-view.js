// The map as a component. Its canvases are drawn by hand, so Preact leaves the inside alone.
import { useLayoutEffect, useRef } from "preact/hooks";
import { useLive } from "../api/live.js";
import { useLifetime } from "../api/observable.js";
import { h } from "../components/h.js";
import { FabricMap } from "./fabric-map.js";

/** @import { Options } from "./fabric-map.js" */
/** @import { Overlay } from "./highlights.js" */

/**
 * `movable`, `onPick` and `onLoad` count as they are first given.
 * @param {Omit<Options, "signal"> & {colour?: string, node?: string, link?: string, overlay?: Overlay}} props
 */
export function MapView({ colour = "load", node, link, overlay, ...options }) {
  const live = useLive();
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const map = useRef(/** @type {FabricMap | undefined} */ (undefined));
  useLifetime(
    (signal) => {
      map.current = new FabricMap(live, { ...options, signal });
      host.current?.replaceChildren(map.current.element);
      // The list of subnets keeps the focus while its arrow keys go through them.
      if (options.movable && !document.activeElement?.matches("select")) {
        map.current.surface.focus({ preventScroll: true });
      }
    },
    [live],
  );
  useLayoutEffect(() => map.current?.colourBy(colour), [live, colour]);
  useLayoutEffect(() => map.current?.lay(overlay), [live, overlay]);
  useLayoutEffect(() => map.current?.select({ node, link }), [live, node, link]);
  return h("div", { class: "map-host", ref: host });
}
