// A live map of one subnet.

import { render } from "preact";
import { coalesced, sparing } from "../api/pacing.js";
import { h } from "../components/h.js";
import { counted, reason } from "../ui/format.js";
import { Legend, Tip } from "./annotations.js";
import { readColouring } from "./colouring.js";
import { listenToKeys, listenToPointer, listenToWheel, movements } from "./gestures.js";
import { Highlight } from "./highlights.js";
import { readConditions, readDrawing } from "./source.js";
import { Stage } from "./stage.js";
import { Trouble } from "./trouble.js";
import { clamp } from "./viewport.js";

/** @import { Live } from "../api/live.js" */
/** @import { Point } from "../layout/layout.js" */
/** @import { Conditions } from "./conditions.js" */
/** @import { Graph, Part, Switch } from "./graph.js" */
/** @import { Overlay } from "./highlights.js" */
/** @import { Drawing } from "./source.js" */
/** @typedef {{graph: Graph, trouble: Trouble}} Fabric what the map shows */
/**
 * @typedef {object} Options
 * @property {AbortSignal} signal
 * @property {boolean} movable
 * @property {(node?: string, link?: string) => void} onPick with a GUID, or a `GUID-PORT`, or neither
 * @property {(fabric: Fabric) => void} [onLoad]
 */

const COUNTERS_MS = 10_000;
/** The status may change several times a second, and each time the conditions are read again. */
const LEAST_REST_MS = 500;
const SHAPES = { tiers: "in tiers", grid: "on a grid", ring: "in a ring of groups", free: "spread by distance" };
const ZOOM_BUTTONS = [
  ["+", "+", "Zoom in"],
  ["-", "−", "Zoom out"],
  ["0", "Fit", "Fit"],
];

/** @param {string} className @param {Node[]} children */
function div(className, ...children) {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}

export class FabricMap {
  #notice = div("map-notice");
  #tip = div("tip");
  #footer = document.createElement("footer");
  #colourBy = "load";
  /** What the colouring was read for. */
  #coloured = "";
  /** @type {{node?: string, link?: string}} */
  #selection = {};
  /** @type {Overlay | undefined} */
  #overlay;
  /** The selection and the overlay to which the map has moved. @type {{selection?: string, overlay?: string}} */
  #visited = {};
  /** @type {Point | undefined} */
  #pointer;
  #live;
  #options;
  #stage;
  #refresh;

  /** @param {Live} live @param {Options} options */
  constructor(live, options) {
    const { signal, movable } = options;
    this.#live = live;
    this.#options = options;
    this.#stage = new Stage(signal);
    this.#refresh = coalesced(
      sparing(
        () => this.#load(),
        () => `${live.news} ${this.#colourBy}`,
      ),
      signal,
      LEAST_REST_MS,
    );
    this.surface = this.#stage.element;
    this.surface.role = movable ? "application" : "img";
    this.#tip.hidden = true;
    this.#notice.textContent = "Loading the map…";
    this.element = div("map", div("map-view", this.surface, this.#notice, this.#tip), this.#footer);
    listenToPointer(this.surface, {
      point: (at) => this.#point(at),
      click: (at) => this.#pick(this.#stage.partAt(at)),
      drag: (dx, dy) => this.#move(() => this.#stage.viewport.pan(dx, dy)),
    });
    if (movable) {
      this.#listen();
    }
    this.#annotate();
    live.follow("status", this.#refresh, signal);
  }

  /** @param {string} by */
  colourBy(by) {
    if (by !== this.#colourBy) {
      this.#colourBy = by;
      this.#refresh();
    }
  }

  /** Lays something over the map, and brings it into sight. @param {Overlay | undefined} overlay */
  lay(overlay) {
    if (overlay !== this.#overlay) {
      this.#overlay = overlay;
      this.#applyOverlay();
    }
  }

  /** Selects a link, or else a node, and brings it into sight. @param {{node?: string, link?: string}} selection */
  select(selection) {
    this.#selection = selection;
    const stage = this.#stage;
    const graph = stage.drawing?.graph;
    const key = selection.link || selection.node;
    stage.selected = graph?.find(selection);
    if (graph && stage.selected && key !== this.#visited.selection) {
      const switches = graph.switchesOf(stage.selected);
      if (!this.#placesOf(switches).every((place) => stage.viewport.shows(place))) {
        this.#frame(switches);
      }
    }
    this.#visited.selection = stage.selected && key;
    stage.redraw();
  }

  #applyOverlay() {
    const stage = this.#stage;
    const overlay = this.#overlay;
    stage.highlight = overlay && stage.drawing && new Highlight(stage.drawing.graph, overlay);
    if (stage.highlight && overlay?.key !== this.#visited.overlay) {
      this.#frame(stage.highlight.extent);
    }
    this.#visited.overlay = stage.highlight && overlay?.key;
    stage.redrawAll();
  }

  /** @param {Switch[]} switches */
  #placesOf(switches) {
    return switches.flatMap(({ index }) => this.#stage.drawing?.layout.places[index] ?? []);
  }

  /** @param {Switch[]} switches */
  #frame(switches) {
    this.#stage.measure();
    this.#stage.viewport.frame(this.#placesOf(switches));
    this.#stage.redrawAll();
  }

  /** In an outage the map stays as it was, and the next status brings it up to date. */
  async #load() {
    if (!this.#live.subnet || this.#live.failure) {
      return;
    }
    try {
      const [drawing] = await Promise.all([readDrawing(this.#live), this.#loadColouring()]);
      this.#adopt(drawing, await readConditions(this.#live, drawing));
      this.#notice.textContent = drawing.graph.switches.length
        ? ""
        : "The manager sees no switch. Its own link may be down.";
    } catch (error) {
      this.#notice.textContent = `${this.#stage.drawing ? "The map is out of date. " : ""}${reason(error)}`;
    }
  }

  /** Loads change only with the revision, but counters all the time. */
  async #loadColouring() {
    const by = this.#colourBy;
    const key = `${by} ${this.#live.version} ${by !== "load" && Math.floor(Date.now() / COUNTERS_MS)}`;
    if (key !== this.#coloured) {
      this.#stage.colouring = await readColouring(this.#live.path, by);
      this.#coloured = key;
      this.#annotate();
      this.#stage.redrawAll();
    }
  }

  /** @param {Drawing} drawing @param {Conditions} conditions */
  #adopt(drawing, conditions) {
    const stage = this.#stage;
    const trouble = new Trouble(drawing.graph, conditions);
    const looksSame = stage.trouble?.looksLike(trouble);
    stage.trouble = trouble;
    if (drawing !== stage.drawing) {
      stage.drawing = drawing;
      stage.viewport.adopt(drawing.layout);
      this.#applyOverlay();
      this.select(this.#selection);
    } else if (!looksSame) {
      stage.redrawAll();
    }
    const switches = counted(drawing.graph.switches.length, "switch", "switches");
    this.surface.ariaLabel = [`Map of ${switches}`, SHAPES[drawing.layout.kind], ...trouble.summary()].join(", ");
    this.#point(this.#pointer);
    this.#options.onLoad?.({ graph: drawing.graph, trouble });
  }

  #annotate() {
    const { colouring, viewport } = this.#stage;
    const moves = movements(viewport);
    const zoom = ZOOM_BUTTONS.map(([key, label, name]) =>
      h("button", { type: "button", "aria-label": name, onClick: () => this.#move(moves[key]) }, label),
    );
    render([h(Legend, { colouring }), this.#options.movable && h("div", { class: "zoom" }, zoom)], this.#footer);
  }

  /** @param {() => void} movement */
  #move(movement) {
    movement();
    this.#point();
    this.#stage.moved();
  }

  /** @param {Point} [at] */
  #point(at) {
    const stage = this.#stage;
    this.#pointer = at;
    const part = at && stage.partAt(at);
    if (part !== stage.pointed) {
      stage.pointed = part;
      stage.redraw();
    }
    this.#tip.hidden = !part;
    this.surface.classList.toggle("pointing", Boolean(part));
    if (at && part && stage.trouble) {
      render(h(Tip, { part, colouring: stage.colouring, conditions: stage.trouble.conditions }), this.#tip);
      const { offsetWidth: width, offsetHeight: height } = this.#tip;
      const y = at.y + 18 + height > stage.viewport.height ? at.y - 18 - height : at.y + 18;
      this.#tip.style.translate = `${clamp(at.x + 14, 0, stage.viewport.width - width - 6)}px ${Math.max(0, y)}px`;
    }
  }

  /** @param {Part | undefined} part */
  #pick(part) {
    if (part?.kind === "cable") {
      this.#options.onPick(undefined, part.id);
    } else {
      this.#options.onPick(part?.guid);
    }
  }

  /** @param {Part[]} parts @param {Part | undefined} current @param {number} step */
  #pickNext(parts, current, step) {
    const at = current ? parts.indexOf(current) : -1;
    this.#pick(parts.at(((at < 0 && step < 0 ? 0 : at) + step) % parts.length));
  }

  #listen() {
    const stage = this.#stage;
    const nextSwitch = (/** @type {number} */ step) => {
      const graph = stage.drawing?.graph;
      this.#pickNext(graph?.switches ?? [], stage.selected && graph?.switchesOf(stage.selected)[0], step);
    };
    const keys = {
      ...movements(stage.viewport),
      n: () => nextSwitch(1),
      p: () => nextSwitch(-1),
      Escape: () => this.#pick(undefined),
    };
    listenToKeys(this.surface, keys, (action) => this.#move(action));
    listenToWheel(this.surface, stage.viewport, () => this.#move(() => undefined));
  }
}
