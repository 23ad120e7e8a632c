// The map's canvases, redrawn no more often than they must be.
import { UNCOLOURED } from "./colouring.js";
import { nameOf } from "./graph.js";
import { cablesOf, paintFocus, paintLinksOf } from "./highlights.js";
import { MANY_TRUNKS, paintHosts, paintLinks, paintSwitches } from "./painter.js";
import { Pen } from "./pen.js";
import { outside, partAt } from "./picking.js";
import { Scene } from "./scene.js";
import { Tags } from "./tags.js";
import { Viewport } from "./viewport.js";

/** @import { Point } from "../layout/layout.js" */
/** @import { Part } from "./graph.js" */
/** @import { Highlight } from "./highlights.js" */
/** @import { Drawing } from "./source.js" */
/** @import { Trouble } from "./trouble.js" */

const SETTLE_MS = 140;

export class Stage {
  /** The links, which are dimmed under a selection or an overlay. */
  #links = new Pen();
  /** What else is slow to draw: the links of lost switches, and those of a large overlay. */
  #bulk = new Pen();
  #nodes = new Pen();
  #tags = new Tags();
  element = Object.assign(document.createElement("div"), { className: "stage" });
  viewport = new Viewport();

  /** @type {Drawing | undefined} */
  drawing;
  /** @type {Trouble | undefined} */
  trouble;
  colouring = UNCOLOURED;
  /** @type {Highlight | undefined} */
  highlight;
  /** @type {Part | undefined} */
  selected;
  /** @type {Part | undefined} */
  pointed;

  /** @type {Scene | undefined} */
  #scene;
  /** The scene for which the links were drawn, unless they are out of date. @type {Scene | undefined} */
  #linksScene;
  #frame = 0;
  #settling = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.element.append(this.#links.canvas, this.#bulk.canvas, this.#nodes.canvas, this.#tags.element);
    const resizes = new ResizeObserver(() => {
      this.measure();
      this.redrawAll();
    });
    resizes.observe(this.element);
    signal.addEventListener("abort", () => resizes.disconnect());
    addEventListener("themechange", () => this.redrawAll(), { signal });
  }

  measure() {
    Object.assign(this.viewport, { width: this.element.clientWidth, height: this.element.clientHeight });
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

  /** @param {Point} point @returns {Part | undefined} */
  partAt(point) {
    const scene = this.#scene;
    if (!scene || scene.graph !== this.drawing?.graph) {
      return undefined;
    }
    const signed = this.trouble?.signed.map(({ cable }) => cable) ?? [];
    const layers = [signed, this.highlight?.lines.map(({ cable }) => cable) ?? [], cablesOf(this.selected)];
    return (
      this.#tags.partAt(point) ??
      signed.find((cable) => outside(point, scene.spot(cable)) < 0) ??
      partAt(scene, point, this.colouring, layers)
    );
  }

  #paint() {
    const { drawing, trouble, colouring, highlight, selected } = this;
    if (!drawing || !trouble || !this.viewport.width) {
      return;
    }
    const scene = this.#scene?.isFor(drawing, this.viewport) ? this.#scene : new Scene(drawing, this.viewport);
    this.#scene = scene;
    this.#placeLinks(scene, trouble);
    const pen = this.#nodes;
    const parts = [selected, this.pointed].filter((part) => part !== undefined);
    this.element.classList.toggle("dimmed", Boolean(highlight) || parts.some((part) => part.kind === "switch"));
    pen.begin(scene);
    // Under an overlay a selected switch's links would be taken for part of it.
    for (const part of parts.filter(({ kind }) => !highlight || kind === "cable")) {
      paintLinksOf(pen, scene, part, colouring, trouble.conditions);
    }
    trouble.paintLines(pen, scene);
    if (highlight && !highlight.dense) {
      highlight.paintLines(pen, scene);
    }
    paintHosts(pen, scene, colouring, trouble.conditions, Boolean(highlight));
    paintSwitches(pen, scene, trouble.conditions);
    highlight?.paintNodes(pen, scene);
    for (const part of parts) {
      paintFocus(pen, scene, part);
    }
    trouble.paintSigns(pen, scene);
    this.#showTags(scene, trouble);
  }

  /** @param {Scene} scene @param {Trouble} trouble */
  #showTags(scene, trouble) {
    const { selected } = this;
    const tags = [...(this.highlight?.tagsIn(scene) ?? []), ...trouble.tagsIn(scene)];
    const isNamed = selected?.kind === "switch" && scene.boxes[selected.index].named;
    if (selected && !isNamed && !tags.some(({ part }) => part === selected)) {
      tags.unshift({ part: selected, text: nameOf(selected), colour: "--accent" });
    }
    const obstacles = tags.length ? [...this.#nodes.labels, ...scene.boxes, ...scene.hostBlocks()] : [];
    this.#tags.show(this.#nodes, scene, tags, obstacles);
  }

  /** @param {Scene} scene @param {Trouble} trouble */
  #placeLinks(scene, trouble) {
    if (!this.#linksScene) {
      this.#links.begin(scene);
      paintLinks(this.#links, scene, this.colouring, trouble.conditions);
      this.#bulk.begin(scene);
      trouble.paintUnder(this.#bulk, scene);
      if (this.highlight?.dense) {
        this.highlight.paintLines(this.#bulk, scene);
      }
      this.#bulk.canvas.hidden = !trouble.others.length && !this.highlight?.dense;
      this.#linksScene = scene;
    }
    const { scale, origin } = this.#linksScene;
    const [wider, higher] = [scene.scale.x / scale.x, scene.scale.y / scale.y];
    const shift = [scene.origin.x - origin.x * wider, scene.origin.y - origin.y * higher];
    for (const { canvas } of [this.#links, this.#bulk]) {
      canvas.style.transform = `matrix(${wider}, 0, 0, ${higher}, ${shift})`;
    }
  }
}
