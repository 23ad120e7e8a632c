// Where everything is on the screen, for one viewport; and what lies under the pointer.
import { clamp } from "./viewport.js";

/** @import { Layout, Point } from "../layout/layout.js" */
/** @import { Graph, Host, Switch, Trunk } from "./graph.js" */
/** @import { Viewport } from "./viewport.js" */
/** @typedef {Point & {room: number, width: number, height: number, named: boolean}} Box a switch; `named` if its name fits in it */
/** @typedef {Point & {host: Host, size: number}} Dot */
/** @typedef {Switch | Host | Trunk} Part */

const LEAST_NAMED_ROOM = 78;
const LETTER_WIDTH = 7.3;
const REACH = 5;
const ARC_SEGMENTS = 12;

export class Scene {
  /** @param {Graph} graph @param {Layout} layout @param {Viewport} viewport */
  constructor(graph, layout, viewport) {
    this.graph = graph;
    this.layout = layout;
    this.width = viewport.width;
    this.height = viewport.height;
    this.scale = viewport.scale;
    this.origin = viewport.origin;
    /** @type {Box[]} */
    this.boxes = graph.switches.map((each) => this.#box(each));
    /** @type {Dot[]} */
    this.dots =
      layout.kind === "tiers" ? graph.switches.flatMap((each) => this.#dots(each, viewport.footing - 34)) : [];
  }

  /** @param {Point} point of the layout */
  project({ x, y }) {
    return { x: this.origin.x + x * this.scale.x, y: this.origin.y + y * this.scale.y };
  }

  /** @param {Point} point */
  shows({ x, y }, margin = 80) {
    return x > -margin && x < this.width + margin && y > -margin && y < this.height + margin;
  }

  /** @param {Switch} each @returns {Box} */
  #box({ index, name }) {
    const place = this.layout.places[index];
    const room = place.room * this.scale.x;
    const named = room >= LEAST_NAMED_ROOM;
    const side = clamp(room * 0.62, 2, 13);
    const width = named ? Math.min(room - 10, name.length * LETTER_WIDTH + 20, 180) : side;
    return {
      ...this.project(place),
      room,
      named,
      width,
      height: named ? 24 : Math.max(side, this.layout.kind === "tiers" ? 10 : 5),
    };
  }

  /** A leaf's hosts, as large a block as fits under it. @param {Switch} each @param {number} depth */
  #dots({ index, hosts }, depth) {
    const box = this.boxes[index];
    if (!hosts.length || !this.shows(box)) {
      return [];
    }
    const columns = Math.min(hosts.length, clamp(Math.floor((box.room * 0.8) / 13), 1, 6));
    const pitch = Math.min(14, (box.room * 0.85) / columns, depth / Math.ceil(hosts.length / columns));
    return hosts.map((host, i) => ({
      host,
      size: pitch * 0.74,
      x: box.x + ((i % columns) - (columns - 1) / 2) * pitch,
      y: box.y + box.height / 2 + 5 + (Math.floor(i / columns) + 0.5) * pitch,
    }));
  }

  /** The line from one switch to another, which is the same line both ways. @param {Switch} from @param {Switch} to @returns {Point[]} */
  line(from, to) {
    const [a, b] = [this.boxes[from.index], this.boxes[to.index]];
    if (!this.layout.arcs?.(from.index, to.index)) {
      return [a, b];
    }
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const side = a.x + a.y < b.x + b.y ? 1 : -1;
    const bulge = (side * Math.min(44, 8 + length * 0.05)) / length;
    return Array.from({ length: ARC_SEGMENTS + 1 }, (_, i) => {
      const along = (1 - Math.cos((Math.PI * i) / ARC_SEGMENTS)) / 2;
      const aside = bulge * Math.sin((Math.PI * i) / ARC_SEGMENTS);
      return { x: a.x + (b.x - a.x) * along + (b.y - a.y) * aside, y: a.y + (b.y - a.y) * along - (b.x - a.x) * aside };
    });
  }

  /** @param {Point} point @returns {Part | undefined} */
  partAt(point) {
    const host = nearest(this.dots, (dot) => outside(point, dot, dot.size, dot.size), 2)?.host;
    const aSwitch = nearest(
      this.graph.switches,
      ({ index }) => outside(point, this.boxes[index], this.boxes[index].width, this.boxes[index].height),
      REACH,
    );
    return host ?? aSwitch ?? nearest(this.graph.trunks, ({ a, b }) => distanceToLine(point, this.line(a, b)), REACH);
  }
}

/** @template T @param {T[]} all @param {(each: T) => number} distance @param {number} reach */
function nearest(all, distance, reach) {
  let best;
  let least = reach;
  for (const each of all) {
    const own = distance(each);
    if (own < least) {
      [best, least] = [each, own];
    }
  }
  return best;
}

/** @param {Point} point @param {Point} middle @param {number} width @param {number} height */
const outside = (point, middle, width, height) =>
  Math.max(Math.abs(point.x - middle.x) - width / 2, Math.abs(point.y - middle.y) - height / 2);

/** @param {Point} point @param {Point[]} line */
function distanceToLine({ x, y }, line) {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 1; i < line.length; i++) {
    const from = line[i - 1];
    const dx = line[i].x - from.x;
    const dy = line[i].y - from.y;
    const along = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    least = Math.min(least, Math.hypot(x - from.x - along * dx, y - from.y - along * dy));
  }
  return least;
}
