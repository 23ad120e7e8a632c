// Mounts the map, which builds its own elements.
import { useRef } from "preact/hooks";
import { useLive } from "../api/live.js";
import { useLifetime } from "../api/observable.js";
import { h } from "../components/h.js";
import { FabricMap } from "../map/fabric-map.js";
import { go } from "../ui/route.js";
import { mapPage } from "./map.js";

/** @import { Route } from "../ui/route.js" */

/** @param {{route: Route}} props */
export function MapPage({ route }) {
  const live = useLive();
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const screen = useRef(/** @type {ReturnType<typeof mapPage> | undefined} */ (undefined));
  useLifetime(
    (signal) => {
      screen.current = mapPage({ live, signal });
      host.current?.replaceChildren(screen.current.element);
      screen.current.focus?.focus();
    },
    [live],
  );
  useLifetime(() => screen.current?.onQuery?.(route.query), [route]);
  return h("div", { ref: host, style: { height: "100%" } });
}

export function MapPreview() {
  const live = useLive();
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLifetime(
    (signal) => {
      const map = new FabricMap(live, { signal, movable: false, onPick: (node) => go("map", { node }) });
      map.colourBy("traffic");
      host.current?.replaceChildren(map.element);
    },
    [live],
  );
  return h("div", { ref: host, style: { height: "100%" } });
}
