// Turns the pointer and the keyboard into movements of the map.

/** @import { Point } from "../layout/layout.js" */
/** @import { Viewport } from "./viewport.js" */

const CLICK_SLACK = 4;
const KEY_PAN = 90;
const KEY_ZOOM = 1.6;

/** @param {MouseEvent} event @returns {Point} */
const at = (event) => ({ x: event.offsetX, y: event.offsetY });

/**
 * @param {HTMLElement} surface
 * @param {{point(at?: Point): void, click(at: Point): void, drag(dx: number, dy: number): void}} actions
 */
export function listenToPointer(surface, { point, click, drag }) {
  /** @type {{last: Point, travelled: number} | undefined} */
  let press;
  surface.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && event.isPrimary) {
      press = { last: at(event), travelled: 0 };
      surface.setPointerCapture(event.pointerId);
    }
  });
  surface.addEventListener("pointermove", (event) => {
    if (!press) {
      point(at(event));
    } else if (event.isPrimary) {
      const [dx, dy] = [event.offsetX - press.last.x, event.offsetY - press.last.y];
      press = { last: at(event), travelled: press.travelled + Math.hypot(dx, dy) };
      drag(dx, dy);
    }
  });
  surface.addEventListener("pointerup", (event) => {
    if (press && press.travelled < CLICK_SLACK) {
      click(at(event));
    }
  });
  surface.addEventListener("lostpointercapture", () => {
    press = undefined;
  });
  surface.addEventListener("pointerleave", () => point());
}

/** @param {HTMLElement} surface @param {Viewport} viewport @param {() => void} moved */
export function listenToWheel(surface, viewport, moved) {
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        viewport.pan(-event.deltaX, 0);
      } else {
        viewport.zoomBy(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), at(event));
      }
      moved();
    },
    { passive: false },
  );
}

/** @param {HTMLElement} surface @param {Record<string, () => void>} keys @param {(action: () => void) => void} run */
export function listenToKeys(surface, keys, run) {
  surface.tabIndex = 0;
  surface.addEventListener("keydown", (event) => {
    if (Object.hasOwn(keys, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      run(keys[event.key]);
    }
  });
}

/** What each key does to a viewport. @param {Viewport} viewport @returns {Record<string, () => void>} */
export function movements(viewport) {
  return {
    ArrowLeft: () => viewport.pan(KEY_PAN, 0),
    ArrowRight: () => viewport.pan(-KEY_PAN, 0),
    ArrowUp: () => viewport.pan(0, KEY_PAN),
    ArrowDown: () => viewport.pan(0, -KEY_PAN),
    "+": () => viewport.zoomBy(KEY_ZOOM),
    "=": () => viewport.zoomBy(KEY_ZOOM),
    "-": () => viewport.zoomBy(1 / KEY_ZOOM),
    0: () => viewport.fit(),
  };
}
