// Which part of the layout is on the screen.

/** @import { Layout, Place, Point } from "../layout/layout.js" */

const MARGIN = 48;
/** Zooming ends when the closest switches are this many pixels apart. */
const MAX_ROOM = 220;
/** Switches that are this many pixels apart have their names in them. */
export const NAMED_ROOM = 78;
/** The share of the screen that framed points may span. */
const FRAMED_SHARE = 0.8;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** Tiers spread only sideways, so that leaves, spines and cores stay in sight together. */
export class Viewport {
  width = 1;
  height = 1;
  zoom = 1;
  /** The point of the layout that is in the middle. */
  centre = { x: 0.5, y: 0.5 };
  /** @type {Layout["kind"]} */
  #kind = "free";
  #leastRoom = 1;

  /** @param {Layout} layout */
  adopt({ kind, places }) {
    this.#kind = kind;
    this.#leastRoom = Math.min(1, ...places.map(({ room }) => room));
  }

  /** Under the leaves, for their hosts. */
  get footing() {
    return this.#kind === "tiers" ? clamp(this.height * 0.2, 76, 138) : MARGIN;
  }

  /** Pixels for the layout's whole width and height. @returns {Point} */
  get scale() {
    const x = Math.max(1, this.width - (this.#kind === "tiers" ? MARGIN : 3 * MARGIN));
    const y = Math.max(1, this.height - MARGIN - this.footing);
    if (this.#kind === "tiers") {
      return { x: x * this.zoom, y };
    }
    return this.#kind === "ring"
      ? { x: Math.min(x, y) * this.zoom, y: Math.min(x, y) * this.zoom }
      : { x: x * this.zoom, y: y * this.zoom };
  }

  /** Where the layout's top left corner is on the screen. @returns {Point} */
  get origin() {
    const { scale, centre } = this;
    return {
      x: this.width / 2 - centre.x * scale.x,
      y: (this.height + MARGIN - this.footing) / 2 - centre.y * scale.y,
    };
  }

  /** @param {Point} point of the layout */
  shows(point) {
    const { origin, scale } = this;
    const [x, y] = [origin.x + point.x * scale.x, origin.y + point.y * scale.y];
    return this.zoom === 1 || (x > 0 && x < this.width && y > 0 && y < this.height);
  }

  fit() {
    this.zoom = 1;
    this.centre = { x: 0.5, y: 0.5 };
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    const { scale, centre } = this;
    this.lookAt({ x: centre.x - dx / scale.x, y: centre.y - dy / scale.y });
  }

  /** @param {Point} point */
  lookAt({ x, y }) {
    const edge = 0.5 / this.zoom;
    this.centre = { x: clamp(x, edge, 1 - edge), y: this.#kind === "tiers" ? 0.5 : clamp(y, edge, 1 - edge) };
  }

  /** Shows all these places, and no closer than it takes to read their names. @param {Place[]} places */
  frame(places) {
    if (!places.length) {
      return;
    }
    const [across, down] = [places.map(({ x }) => x), places.map(({ y }) => y)].map((values) => {
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { middle: (least + most) / 2, span: most - least };
    });
    const span = Math.max(across.span, this.#kind === "tiers" ? 0 : down.span);
    const readable = ((NAMED_ROOM + 1) * this.zoom) / (Math.min(...places.map(({ room }) => room)) * this.scale.x);
    this.zoom = Math.max(1, Math.min(FRAMED_SHARE / span, readable));
    this.lookAt({ x: across.middle, y: down.middle });
  }

  /** @param {number} factor @param {Point} anchor the pixel that stays where it is */
  zoomBy(factor, anchor = { x: this.width / 2, y: this.height / 2 }) {
    const { scale, origin } = this;
    const held = { x: (anchor.x - origin.x) / scale.x, y: (anchor.y - origin.y) / scale.y };
    const most = Math.max(2, (MAX_ROOM * this.zoom) / (this.#leastRoom * scale.x));
    this.zoom = clamp(this.zoom * factor, 1, most);
    this.pan(anchor.x - this.origin.x - held.x * this.scale.x, anchor.y - this.origin.y - held.y * this.scale.y);
  }
}
