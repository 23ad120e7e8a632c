// What lies under the pointer: of several things, the one that is drawn on top.
import { stepOf } from "./colouring.js";
import { clamp } from "./viewport.js";

/** @import { Point } from "../layout/layout.js" */
/** @import { Colouring } from "./colouring.js" */
/** @import { Cable, Part } from "./graph.js" */
/** @import { Rectangle, Scene } from "./scene.js" */

const REACH = 5;
/** Half the distance between parallel cables, so that each can be reached. */
const STRAND_REACH = 3;

/**
 * @param {Scene} scene @param {Point} point @param {Colouring} colouring
 * @param {Cable[][]} layers the cables that are drawn over the others, topmost first
 * @returns {Part | undefined}
 */
export function partAt(scene, point, colouring, layers) {
  return (
    nearest([...scene.dots], ([, dot]) => outside(point, dot), 2)?.[0] ??
    nearest(scene.graph.switches, ({ index }) => outside(point, scene.boxes[index]), REACH) ??
    cableAt(scene, point, colouring, layers)
  );
}

/** @param {Scene} scene @param {Point} point @param {Colouring} colouring @param {Cable[][]} layers */
function cableAt(scene, point, colouring, layers) {
  const toStrand = (/** @type {Cable} */ cable) => distanceToLine(point, scene.strand(cable));
  for (const layer of layers) {
    const cable = nearest(layer, toStrand, scene.stranded ? STRAND_REACH : REACH);
    if (cable) {
      return cable;
    }
  }
  const toLine = (/** @type {Cable} */ cable) =>
    scene.stranded || !cable.trunk ? toStrand(cable) : distanceToLine(point, scene.line(cable.trunk));
  const near = scene.graph.trunks
    .filter((trunk) => scene.stranded || distanceToLine(point, scene.line(trunk)) < REACH)
    .flatMap(({ cables }) => cables);
  const under = scene.stranded ? near.filter((cable) => toLine(cable) < STRAND_REACH) : near;
  const rank = (/** @type {Cable} */ cable) => colouring.steps.indexOf(stepOf(colouring, [cable]));
  return under.sort((a, b) => rank(b) - rank(a) || toLine(a) - toLine(b))[0] ?? nearest(near, toLine, REACH);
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

/** Negative within it. @param {Point} point @param {Rectangle} rectangle */
export const outside = (point, { x, y, width, height }) =>
  Math.max(Math.abs(point.x - x) - width / 2, Math.abs(point.y - y) - height / 2);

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
