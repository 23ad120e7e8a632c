// A canvas, drawn on in CSS pixels and in the theme's colours.
import { h } from "../ui/dom.js";

/** @import { Point } from "../layout/layout.js" */

export class Pen {
  canvas = h("canvas");
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** @type {Map<string, string>} */
  #colours = new Map();

  /** Blanks the canvas. @param {{width: number, height: number}} size */
  begin({ width, height }) {
    const { canvas, context } = this;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      font: "12px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
    this.#colours.clear();
  }

  /** A canvas cannot resolve `light-dark()`, but its element can. @param {string} property */
  colour(property) {
    let resolved = this.#colours.get(property);
    if (!resolved) {
      this.canvas.style.color = `var(${property})`;
      resolved = getComputedStyle(this.canvas).color;
      this.#colours.set(property, resolved);
    }
    return resolved;
  }

  /** @param {Point[]} points @param {string} colour @param {number} width */
  line(points, colour, width) {
    const { context } = this;
    context.strokeStyle = this.colour(colour);
    context.lineWidth = width;
    context.beginPath();
    for (const { x, y } of points) {
      context.lineTo(x, y);
    }
    context.stroke();
  }

  /** @param {Point & {width: number, height: number}} box by its middle @param {{fill?: string, edge?: string, grow?: number, edgeWidth?: number}} style */
  box({ x, y, width, height }, { fill, edge, grow = 0, edgeWidth = 1 }) {
    const { context } = this;
    context.beginPath();
    context.roundRect(
      x - width / 2 - grow,
      y - height / 2 - grow,
      width + 2 * grow,
      height + 2 * grow,
      Math.min(width, height) / 4 + grow,
    );
    if (fill) {
      context.fillStyle = this.colour(fill);
      context.fill();
    }
    if (edge) {
      context.strokeStyle = this.colour(edge);
      context.lineWidth = edgeWidth;
      context.stroke();
    }
  }

  /** Cut to fit. @param {string} text @param {Point} middle @param {string} colour @param {number} room */
  text(text, { x, y }, colour, room) {
    let shown = text;
    for (let length = text.length - 1; length > 0 && this.context.measureText(shown).width > room; length--) {
      shown = `${text.slice(0, length)}…`;
    }
    this.context.fillStyle = this.colour(colour);
    this.context.fillText(shown, x, y);
  }

  /** Text on a ground of its own, which reads over any links. @param {string} text @param {Point} middle @param {string} ink @param {string} ground */
  tag(text, middle, ink, ground, height = 17) {
    const width = Math.min(200, this.context.measureText(text).width) + 8;
    this.box({ x: middle.x, y: middle.y, width, height }, { fill: ground });
    this.text(text, middle, ink, 200);
  }

  /** A tag that reads upwards. @param {string} text @param {Point} point @param {number} side -1 above it, 1 below */
  uprightTag(text, { x, y }, side) {
    const { context } = this;
    context.save();
    context.font = "11px system-ui, sans-serif";
    context.translate(x, y);
    context.rotate(-Math.PI / 2);
    this.tag(
      text,
      { x: -side * (Math.min(200, context.measureText(text).width) / 2 + 13), y: 0 },
      "--text",
      "--surface",
      13,
    );
    context.restore();
  }

  /** An arrowhead somewhat past the middle of a line. @param {Point[]} points @param {string} colour */
  arrow(points, colour) {
    const { context } = this;
    const middle = Math.floor(points.length / 2);
    const [from, to] = [points[middle - 1], points[middle]];
    context.save();
    context.translate(from.x + (to.x - from.x) * 0.55, from.y + (to.y - from.y) * 0.55);
    context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
    context.fillStyle = this.colour(colour);
    context.fill(new Path2D("M8 0L-6 7L-3 0L-6 -7Z"));
    context.restore();
  }
}
