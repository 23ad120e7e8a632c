// A canvas, drawn on in CSS pixels and in the theme's colours.
import { printable } from "../ui/format.js";

/** @import { Point } from "../layout/layout.js" */
/** @import { Rectangle } from "./scene.js" */

const LABEL_HEIGHT = 13;
/** The radius for which signs are drawn. */
const SIGN_RADIUS = 7;

export class Pen {
  canvas = document.createElement("canvas");
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** @type {Map<string, string>} */
  #colours = new Map();
  /** Where it has written labels since it began. @type {Rectangle[]} */
  labels = [];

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
    this.labels = [];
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

  /** @param {Point[]} points @param {string} colour @param {number} width @param {number[]} dash */
  line(points, colour, width, dash = []) {
    const { context } = this;
    context.setLineDash(dash);
    context.strokeStyle = this.colour(colour);
    context.lineWidth = width;
    context.beginPath();
    for (const { x, y } of points) {
      context.lineTo(x, y);
    }
    context.stroke();
  }

  /** @param {Rectangle} box @param {{fill?: string, edge?: string, grow?: number, edgeWidth?: number, dash?: number[]}} style */
  box({ x, y, width, height }, { fill, edge, grow = 0, edgeWidth = 1, dash = [] }) {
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
      context.setLineDash(dash);
      context.stroke();
    }
  }

  /** Quicker than a box, for the many hosts. @param {Rectangle} square @param {string} colour */
  square({ x, y, width, height }, colour) {
    this.context.fillStyle = this.colour(colour);
    this.context.fillRect(x - width / 2, y - height / 2, width, height);
  }

  /** A disc with a sign in it. @param {Point} middle @param {{colour: string, sign: string}} look @param {number} radius */
  sign({ x, y }, { colour, sign }, radius) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.scale(radius / SIGN_RADIUS, radius / SIGN_RADIUS);
    context.setLineDash([]);
    Object.assign(context, { fillStyle: this.colour(colour), strokeStyle: this.colour("--surface") });
    Object.assign(context, { lineWidth: 1.7, lineCap: "round" });
    context.beginPath();
    context.arc(0, 0, SIGN_RADIUS, 0, 2 * Math.PI);
    context.fill();
    context.stroke(new Path2D(sign));
    context.restore();
  }

  /** @param {string} text */
  measure(text) {
    return this.context.measureText(text).width;
  }

  /** Cuts from the middle, since names mostly differ at their ends. @param {string} text @param {number} room */
  fit(text, room) {
    let shown = text;
    for (let kept = text.length - 1; kept > 1 && this.measure(shown) > room; kept--) {
      const head = Math.floor(kept / 3);
      shown = `${text.slice(0, head)}…${text.slice(head - kept)}`;
    }
    return shown;
  }

  /** @param {string} text @param {Point} middle @param {string} ink */
  text(text, { x, y }, ink) {
    this.context.fillStyle = this.colour(ink);
    this.context.fillText(printable(text), x, y);
  }

  /** Text on a ground of its own, which reads over any links. @param {string} text @param {Point} middle @param {string} ink */
  label(text, { x, y }, ink) {
    const ground = { x, y, width: this.measure(text) + 6, height: LABEL_HEIGHT };
    this.labels.push(ground);
    this.box(ground, { fill: "--surface" });
    this.text(text, ground, ink);
  }

  /** A label that reads upwards. @param {string} text @param {Point} point @param {number} side -1 above it, 1 below @param {string} ink */
  uprightLabel(text, point, side, ink) {
    const { context } = this;
    context.save();
    context.font = "11px system-ui, sans-serif";
    const height = this.measure(text) + 6;
    const ground = { x: point.x, y: point.y + side * (height / 2 + 9), width: LABEL_HEIGHT, height };
    this.labels.push(ground);
    this.box(ground, { fill: "--surface" });
    context.translate(ground.x, ground.y);
    context.rotate(-Math.PI / 2);
    this.text(text, { x: 0, y: 0 }, ink);
    context.restore();
  }

  /** @param {Point & {angle: number}} head @param {string} colour */
  arrow({ x, y, angle }, colour) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    context.fillStyle = this.colour(colour);
    context.fill(new Path2D("M8 0L-6 7L-3 0L-6 -7Z"));
    context.restore();
  }
}
