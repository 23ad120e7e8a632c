// The map's two canvases, redrawn no more often than they must be.
import { h } from "../ui/dom.js";
import { UNCOLOURED } from "./colouring.js";
import { paintFocus, paintLinksOf, paintRoute, paintRouteNodes } from "./highlights.js";
import { MANY_TRUNKS, paintLinks, paintNodes } from "./painter.js";
import { Pen } from "./pen.js";
import { Scene } from "./scene.js";
import { Viewport } from "./viewport.js";

/** @import { Switch } from "./graph.js" */
/** @import { Route } from "./highlights.js" */
/** @import { Part } from "./scene.js" */
/** @import { Drawing } from "./source.js" */

const SETTLE_MS = 140;

export class Stage {
  #links = new Pen();
  #nodes = new Pen();
  element = h("div", "stage", this.#links.canvas, this.#nodes.canvas);
  viewport = new Viewport();

  /** @type {Drawing | undefined} */
  drawing;
  colouring = UNCOLOURED;
  /** @type {Route | undefined} */
  route;
  /** @type {Part | undefined} */
  selected;
  /** @type {Part | undefined} */
  pointed;
  /** @type {Set<Switch>} */
  troubled = new Set();
  /** @type {Scene | undefined} */
  scene;

  /** The scene for which the links were drawn, unless they are out of date. @type {Scene | undefined} */
  #linksScene;
  #frame = 0;
  #settling = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const resizes = new ResizeObserver(() => {
      Object.assign(this.viewport, { width: this.element.clientWidth, height: this.element.clientHeight });
      this.redrawAll();
    });
    resizes.observe(this.element);
    signal.addEventListener("abort", () => resizes.disconnect());
    addEventListener("themechange", () => this.redrawAll(), { signal });
  }

  redrawAll() {
    this.#linksScene = undefined;
    this.redraw();
  }

  /** While a large map moves, the picture of its links is only stretched. */
  moved() {
    if ((this.drawing?.graph.trunks.length ?? 0) > MANY_TRUNKS) {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.redrawAll(), SETTLE_MS);
      this.redraw();
    } else {
      this.redrawAll();
    }
  }

  /** All but the links. */
  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    if (!this.drawing) {
      return;
    }
    const scene = new Scene(this.drawing.graph, this.drawing.layout, this.viewport);
    this.scene = scene;
    this.#placeLinks(scene);
    const pen = this.#nodes;
    const parts = [this.selected, this.pointed].filter((part) => part !== undefined);
    this.element.classList.toggle("dimmed", Boolean(this.route) || parts.some((part) => "trunks" in part));
    pen.begin(scene);
    for (const part of parts) {
      paintLinksOf(pen, scene, part, this.colouring);
    }
    if (this.route) {
      paintRoute(pen, scene, this.route);
    }
    paintNodes(pen, scene, this.colouring, this.troubled);
    if (this.route) {
      paintRouteNodes(pen, scene, this.route);
    }
    for (const part of parts) {
      paintFocus(pen, scene, part);
    }
  }

  /** @param {Scene} scene */
  #placeLinks(scene) {
    if (!this.#linksScene) {
      paintLinks(this.#links, scene, this.colouring);
      this.#linksScene = scene;
    }
    const { scale, origin } = this.#linksScene;
    const [wider, higher] = [scene.scale.x / scale.x, scene.scale.y / scale.y];
    const shift = [scene.origin.x - origin.x * wider, scene.origin.y - origin.y * higher];
    this.#links.canvas.style.transform = `matrix(${wider}, 0, 0, ${higher}, ${shift})`;
  }
}
