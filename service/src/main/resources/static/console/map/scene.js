// Where everything is on the screen, for one viewport.
import { clamp, NAMED_ROOM } from "./viewport.js";

/** @import { Point } from "../layout/layout.js" */
/** @import { Cable, Host, Part, Switch, Trunk } from "./graph.js" */
/** @import { Drawing } from "./source.js" */
/** @import { Viewport } from "./viewport.js" */
/** @typedef {Point & {width: number, height: number}} Rectangle by its middle */
/** @typedef {Rectangle & {room: number, named: boolean}} Box a switch; `named` if its name fits in it */

const LETTER_WIDTH = 7.3;
const ARC_SEGMENTS = 12;
/** Up to this many cables between switches each is a line of its own. With more, a trunk is one line. */
const MAX_STRANDS = 200;
const STRAND_PITCH = 6;

export class Scene {
  /** @param {Drawing} drawing @param {Viewport} viewport */
  constructor({ graph, layout, shortNames }, viewport) {
    this.graph = graph;
    this.layout = layout;
    this.shortNames = shortNames;
    this.width = viewport.width;
    this.height = viewport.height;
    this.scale = viewport.scale;
    this.origin = viewport.origin;
    this.stranded = graph.trunks.reduce((sum, { cables }) => sum + cables.length, 0) <= MAX_STRANDS;
    /** @type {Box[]} */
    this.boxes = graph.switches.map((each) => this.#box(each));
    /** @type {Map<Host, Rectangle>} */
    this.dots = new Map(
      graph.switches
        .filter(({ index, hosts }) => hosts.length && this.shows(this.boxes[index]))
        .flatMap((each) =>
          layout.kind === "tiers" ? this.#dotsBelow(each, viewport.footing - 42) : this.#dotsBeside(each),
        ),
    );
  }

  /** @param {Drawing} drawing @param {Viewport} viewport */
  isFor({ graph }, viewport) {
    const frame = (/** @type {Scene | Viewport} */ { width, height, scale, origin }) =>
      JSON.stringify([width, height, scale, origin]);
    return graph === this.graph && frame(viewport) === frame(this);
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
    const named = room >= NAMED_ROOM;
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
  #dotsBelow({ index, hosts }, depth) {
    const box = this.boxes[index];
    const columns = Math.min(hosts.length, clamp(Math.floor((box.room * 0.8) / 13), 1, 6));
    const pitch = Math.min(14, (box.room * 0.85) / columns, depth / Math.ceil(hosts.length / columns));
    const first = { x: box.x - ((columns - 1) / 2) * pitch, y: box.y + box.height / 2 + 5 + pitch / 2 };
    return block(hosts, first, columns, pitch, 1);
  }

  /** Off the switch's corner, where the lines of a grid leave room. @param {Switch} each */
  #dotsBeside({ index, hosts }) {
    const box = this.boxes[index];
    const columns = Math.ceil(Math.sqrt(hosts.length));
    const pitch = Math.min(11, (box.room * 0.25) / columns);
    const first = { x: box.x + Math.min(box.width / 2, 14) + pitch / 2, y: box.y - box.height / 2 - 2 - pitch / 2 };
    return pitch < 3 ? [] : block(hosts, first, columns, pitch, -1);
  }

  /** Around the dots of each switch. @returns {Rectangle[]} */
  hostBlocks() {
    return this.graph.switches.flatMap(({ hosts }) => {
      const dots = hosts.flatMap((host) => this.dots.get(host) ?? []);
      const [[x, width], [y, height]] = [dots.map((dot) => dot.x), dots.map((dot) => dot.y)].map((values) => {
        const [least, most] = [Math.min(...values), Math.max(...values)];
        return [(least + most) / 2, most - least + (dots[0]?.width ?? 0)];
      });
      return dots.length ? [{ x, y, width, height }] : [];
    });
  }

  /** @param {Trunk} trunk @returns {Point[]} from `a` to `b` */
  line({ a, b }, shift = 0, bow = 0) {
    const [from, to] = [this.boxes[a.index], this.boxes[b.index]];
    const arcs = this.layout.arcs?.(a.index, b.index);
    if (!arcs && !shift && !bow) {
      return [from, to];
    }
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const length = Math.hypot(dx, dy) || 1;
    const side = dx + dy > 0 ? 1 : -1;
    const bulge = bow + (arcs ? Math.min(44, 8 + length * 0.05) : 0);
    const segments = bulge ? ARC_SEGMENTS : 1;
    return Array.from({ length: segments + 1 }, (_, i) => {
      const along = (1 - Math.cos((Math.PI * i) / segments)) / 2;
      const aside = (side * (shift + bulge * Math.sin((Math.PI * i) / segments))) / length;
      return { x: from.x + dx * along + dy * aside, y: from.y + dy * along - dx * aside };
    });
  }

  /** One cable's own line, clear of those that run with it. It is empty unless the cable joins two switches. @param {Cable} cable */
  strand(cable) {
    const { trunk } = cable;
    if (!trunk) {
      return [];
    }
    const [place, count] = [trunk.cables.indexOf(cable), trunk.cables.length];
    const pitch = Math.min(STRAND_PITCH, 24 / count);
    return this.stranded || count === 1
      ? this.line(trunk, (place - (count - 1) / 2) * pitch)
      : this.line(trunk, 0, STRAND_PITCH + place * pitch);
  }

  /** Where a part's sign and tag belong. A host without a dot is at its switch. @param {Part} part @returns {Rectangle} */
  spot(part) {
    if (part.kind === "cable" && part.trunk) {
      // Off the middle, where the links of a tree cross, and staggered among parallel cables.
      const share = 0.36 + 0.07 * (part.trunk.cables.indexOf(part) % 5);
      return { ...pointAlong(this.strand(part), share), width: 16, height: 16 };
    }
    const host = part.kind === "cable" ? part.host : part.kind === "host" && part;
    const [home] = this.graph.switchesOf(part);
    return (host && this.dots.get(host)) || this.boxes[home?.index] || NOWHERE;
  }
}

/** For a cable between two adapters, which the map does not draw. */
const NOWHERE = { x: -1000, y: -1000, width: 0, height: 0 };

/** @param {Host[]} hosts @param {Point} first @param {number} columns @param {number} pitch @param {number} down 1 or -1 @returns {[Host, Rectangle][]} */
function block(hosts, first, columns, pitch, down) {
  const side = pitch * 0.74;
  return hosts.map((host, i) => [
    host,
    {
      x: first.x + (i % columns) * pitch,
      y: first.y + down * Math.floor(i / columns) * pitch,
      width: side,
      height: side,
    },
  ]);
}

/** @param {Point[]} line @param {number} share of its segments @returns {Point & {angle: number}} */
export function pointAlong(line, share) {
  const at = share * (line.length - 1);
  const [from, to] = [line[Math.floor(at)], line[Math.floor(at) + 1]];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return { x: from.x + dx * (at % 1), y: from.y + dy * (at % 1), angle: Math.atan2(dy, dx) };
}
