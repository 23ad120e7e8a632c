// The names that float over the map. They are elements, so that a screen reader finds them, and none covers another.
import { printable } from "../ui/format.js";
import { outside } from "./picking.js";
import { clamp } from "./viewport.js";

/** @import { Point } from "../layout/layout.js" */
/** @import { Part } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Rectangle, Scene } from "./scene.js" */
/** @typedef {{part: Part, text: string, colour: string}} Tag */
/** @typedef {Tag & Rectangle} PlacedTag */

const HEIGHT = 18;
const MAX_WIDTH = 380;
const MAX_TAGS = 32;
const GAP = 3;
/** How many rows away from its part a tag may lie. */
const MAX_ROWS = 8;

export class Tags {
  element = Object.assign(document.createElement("div"), { className: "map-tags" });
  /** @type {PlacedTag[]} */
  #placed = [];

  /**
   * A tag for which there is no room is left out.
   * @param {Pen} pen @param {Scene} scene @param {Tag[]} tags the most important first
   * @param {Rectangle[]} obstacles what should stay in sight if it can
   */
  show(pen, scene, tags, obstacles) {
    /** @type {PlacedTag[]} */
    const placed = [];
    const wanted = tags.map((tag) => ({ tag, spot: scene.spot(tag.part) })).filter(({ spot }) => scene.shows(spot, 0));
    const shown = wanted.slice(0, MAX_TAGS);
    const spots = shown.map(({ spot }) => spot);
    for (const { tag, spot } of shown) {
      const width = Math.min(pen.measure(printable(tag.text)) + 12, MAX_WIDTH, scene.width - 2 * GAP);
      const free = candidates(scene, spot, width).filter((each) => isClear(each, placed) && isClear(each, spots));
      const place = free.find((each) => isClear(each, obstacles)) ?? free[0];
      if (place) {
        placed.push({ ...tag, ...place });
        pen.line([nearestIn(spot, place), nearestIn(place, spot)], tag.colour, 1);
      }
    }
    this.#placed = placed;
    const elements = placed.map(elementOf);
    const { children } = this.element;
    if (elements.length !== children.length || elements.some((each, i) => !each.isEqualNode(children[i]))) {
      this.element.replaceChildren(...elements);
    }
  }

  /** @param {Point} point */
  partAt(point) {
    return this.#placed.find((tag) => outside(point, tag) < 0)?.part;
  }
}

/** Nearest first. @param {Scene} scene @param {Rectangle} spot @param {number} width @returns {Rectangle[]} */
function candidates(scene, spot, width) {
  const [across, down] = [(spot.width + width) / 2 + 8, (spot.height + HEIGHT) / 2 + 6];
  const rows = Array.from({ length: MAX_ROWS }, (_, row) => down + row * (HEIGHT + GAP + 1)).flatMap((y) => [-y, y]);
  const offsets = [
    ...rows.slice(0, 2).map((y) => [0, y]),
    [across, 0],
    [-across, 0],
    ...rows.flatMap((y) => [0, across, -across].map((x) => [x, y])),
  ];
  return offsets
    .map(([dx, dy]) => ({
      x: clamp(spot.x + dx, width / 2 + GAP, scene.width - width / 2 - GAP),
      y: spot.y + dy,
      width,
      height: HEIGHT,
    }))
    .filter(({ y }) => y > HEIGHT / 2 && y < scene.height - HEIGHT / 2);
}

/** @param {Rectangle} own @param {Rectangle[]} others */
const isClear = (own, others) =>
  others.every(
    ({ x, y, width, height }) =>
      Math.abs(own.x - x) >= (own.width + width) / 2 + GAP || Math.abs(own.y - y) >= (own.height + height) / 2 + GAP,
  );

/** @param {Rectangle} rectangle @param {Point} point */
const nearestIn = ({ x, y, width, height }, point) => ({
  x: clamp(point.x, x - width / 2, x + width / 2),
  y: clamp(point.y, y - height / 2, y + height / 2),
});

/** @param {PlacedTag} tag */
function elementOf({ text, colour, x, y, width, height }) {
  const element = Object.assign(document.createElement("span"), { textContent: printable(text) });
  Object.assign(element.style, {
    translate: `${Math.round(x - width / 2)}px ${Math.round(y - height / 2)}px`,
    width: `${Math.ceil(width)}px`,
    background: `var(${colour})`,
  });
  return element;
}
