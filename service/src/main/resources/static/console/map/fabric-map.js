// A live map of one subnet.
import { coalesced, every } from "../api/pacing.js";
import { isFaulty } from "../pages/health.js";
import { button, h, show } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { empty, failure } from "../ui/widgets.js";
import { legend, tip } from "./annotations.js";
import { readColouring } from "./colouring.js";
import { listenToPointer, listenToWheel, movements } from "./gestures.js";
import { readDrawing } from "./source.js";
import { Stage } from "./stage.js";
import { clamp } from "./viewport.js";

/** @import { Live } from "../api/live.js" */
/** @import { Point } from "../layout/layout.js" */
/** @import { Route } from "./highlights.js" */
/** @typedef {{signal: AbortSignal, movable: boolean, onPick: (guid?: string) => void, onLoad?: () => void}} Options */

const COUNTERS_MS = 10_000;
const SHAPES = { tiers: "in tiers", grid: "on a grid", ring: "in a ring of groups", free: "spread by distance" };

export class FabricMap {
  #notice = h("div", "notice", empty("Loading the map…"));
  #tip = h("div", { class: "tip", hidden: true });
  #legend = h("div", "legend");
  #colourBy = "load";
  /** @type {string | undefined} */
  #selection;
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
    this.#refresh = coalesced(() => this.#load(), signal);
    this.surface = this.#stage.element;
    this.surface.role = movable ? "application" : "img";
    this.element = h(
      "div",
      "map",
      h("div", "view", this.surface, this.#notice, this.#tip),
      h("footer", {}, this.#legend, movable && this.#controls()),
    );
    listenToPointer(this.surface, {
      point: (at) => this.#point(at),
      click: (at) => this.#click(at),
      drag: (dx, dy) => this.#move(() => this.#stage.viewport.pan(dx, dy)),
    });
    live.follow("revision", this.#refresh, signal);
    live.follow("status", () => this.#markTrouble(), signal);
    every(COUNTERS_MS, () => this.#poll(), signal);
  }

  get graph() {
    return this.#stage.drawing?.graph;
  }

  /** @param {string} by */
  colourBy(by) {
    if (by !== this.#colourBy) {
      this.#colourBy = by;
      this.#refresh();
    }
  }

  /** @param {Route | undefined} route */
  showRoute(route) {
    this.#stage.route = route;
    this.#stage.redraw();
  }

  /** Selects a node, and brings it into sight. @param {string | undefined} guid */
  select(guid) {
    const stage = this.#stage;
    const home = guid ? this.graph?.homes.get(guid) : undefined;
    stage.selected = home?.hosts.find((host) => host.node.guid === guid) ?? home;
    if (home && stage.drawing && guid !== this.#selection && !stage.scene?.shows(stage.scene.boxes[home.index], 0)) {
      stage.viewport.lookAt(stage.drawing.layout.places[home.index]);
      stage.moved();
    }
    this.#selection = guid;
    stage.redraw();
  }

  /** Loads change only with the revision, but counters all the time. */
  #poll() {
    if (!document.hidden && (this.#colourBy !== "load" || this.#notice.hasChildNodes())) {
      this.#refresh();
    }
  }

  async #load() {
    if (!this.#live.subnet) {
      return;
    }
    const stage = this.#stage;
    try {
      const [drawing, colouring] = await Promise.all([
        readDrawing(this.#live),
        readColouring(this.#live.path, this.#colourBy),
      ]);
      stage.colouring = colouring;
      if (drawing !== stage.drawing) {
        Object.assign(stage, { drawing, pointed: undefined, scene: undefined });
        stage.viewport.adopt(drawing.layout);
        this.surface.ariaLabel = `Map of ${counted(drawing.graph.switches.length, "switch", "switches")}, ${SHAPES[drawing.layout.kind]}`;
        this.select(this.#selection);
        this.#options.onLoad?.();
      }
      show(this.#notice, !drawing.graph.switches.length && empty("No switch has been found."));
      this.#markTrouble();
      this.#point(this.#pointer);
      stage.redrawAll();
    } catch (error) {
      show(this.#notice, failure(error));
    }
  }

  #markTrouble() {
    const links = [
      ...this.#live.badLinks.filter(isFaulty),
      ...this.#live.lostLinks,
      ...(this.#live.subnet?.heldLinks ?? []),
    ];
    this.#stage.troubled = new Set(
      links.flatMap(({ a, b }) => [a, b]).flatMap((end) => this.graph?.homes.get(end.nodeGuid) ?? []),
    );
    show(this.#legend, legend(this.#stage.colouring, this.#stage.troubled.size > 0));
    this.#stage.redraw();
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
    const part = at && stage.scene?.partAt(at);
    if (part !== stage.pointed) {
      stage.pointed = part;
      stage.redraw();
    }
    this.#tip.hidden = !part;
    this.surface.classList.toggle("pointing", Boolean(part && "node" in part));
    if (at && part) {
      show(this.#tip, tip(part, stage.colouring));
      const { offsetWidth: width, offsetHeight: height } = this.#tip;
      const y = at.y + 18 + height > stage.viewport.height ? at.y - 18 - height : at.y + 18;
      this.#tip.style.translate = `${clamp(at.x + 14, 0, stage.viewport.width - width - 6)}px ${Math.max(0, y)}px`;
    }
  }

  /** @param {Point} at */
  #click(at) {
    const part = this.#stage.scene?.partAt(at);
    this.#options.onPick(part && "node" in part ? part.node.guid : undefined);
  }

  /** @param {number} step through the switches, in the order of their names */
  #pickNext(step) {
    const switches = this.graph?.switches ?? [];
    const current = this.graph?.homes.get(this.#selection ?? "")?.index ?? (step > 0 ? -1 : 0);
    this.#options.onPick(switches.at((current + step) % switches.length)?.node.guid);
  }

  #controls() {
    const moves = movements(this.#stage.viewport);
    const keys = new Map(
      Object.entries({
        ...moves,
        n: () => this.#pickNext(1),
        p: () => this.#pickNext(-1),
        Escape: () => this.#options.onPick(),
      }),
    );
    this.surface.tabIndex = 0;
    this.surface.addEventListener("keydown", (event) => {
      const action = keys.get(event.key);
      if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        this.#move(action);
      }
    });
    listenToWheel(this.surface, this.#stage.viewport, () => this.#move(() => undefined));
    const buttons = [
      ["+", "+", "Zoom in"],
      ["-", "−", "Zoom out"],
      ["0", "Fit", "Fit"],
    ];
    return h(
      "div",
      "zoom",
      buttons.map(([key, label, name]) => button(label, () => this.#move(moves[key]), { "aria-label": name })),
    );
  }
}
