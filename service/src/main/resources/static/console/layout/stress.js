// Any other fabric: switches lie about as far apart as they are in hops (stress majorization, against some pivots).
import { distances } from "./walks.js";

/** @import { Graph } from "../map/graph.js" */
/** @import { Layout, Point } from "./layout.js" */

const MAX_PIVOTS = 150;
const ROUNDS = 80;
const GOLDEN_ANGLE = 2.39996;

/** @param {Graph} graph @returns {Layout} */
export function stress(graph) {
  const { switches } = graph;
  const step = Math.ceil(switches.length / MAX_PIVOTS);
  const pivots = switches
    .filter(({ index }) => index % step === 0)
    .map((pivot) => ({ index: pivot.index, hops: distances(graph, [pivot]) }));
  const farthest = Math.max(1, ...pivots.map(({ hops }) => Math.max(...hops)));
  const springs = switches.map(({ index, neighbours }) => [
    ...pivots
      .filter(({ hops }) => hops[index] > 1 || hops[index] < 0)
      .map((pivot) => ({ to: pivot.index, length: pivot.hops[index] < 0 ? farthest : pivot.hops[index] })),
    ...[...neighbours].map((next) => ({ to: next.index, length: 1 })),
  ]);
  const points = start(graph);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, own] of springs.entries()) {
      points[i] = own.length ? relax(points[i], own, points) : points[i];
    }
  }
  const [xs, ys] = [toUnit(points.map(({ x }) => x)), toUnit(points.map(({ y }) => y))];
  const room = 0.6 / Math.sqrt(switches.length);
  return { kind: "free", places: xs.map((x, i) => ({ x, y: ys[i], room })) };
}

/** The hops from two far-apart switches untangle the start, and a spiral keeps twins apart. @param {Graph} graph */
function start(graph) {
  const across = distances(graph, graph.switches.slice(0, 1));
  const middle = across.indexOf(Math.ceil(Math.max(...across) / 2));
  const down = distances(graph, graph.switches.slice(middle, middle + 1));
  return across.map((x, i) => ({
    x: x + 0.4 * Math.cos(i * GOLDEN_ANGLE),
    y: down[i] + 0.4 * Math.sin(i * GOLDEN_ANGLE),
  }));
}

/** The weighted mean of where each spring would have the point. @param {Point} point @param {{to: number, length: number}[]} springs @param {Point[]} points */
function relax(point, springs, points) {
  let [x, y, total] = [0, 0, 0];
  for (const { to, length } of springs) {
    const other = points[to];
    const dx = point.x - other.x;
    const dy = point.y - other.y;
    const stretch = length / (Math.sqrt(dx * dx + dy * dy) || 1);
    const weight = 1 / length ** 2;
    x += weight * (other.x + dx * stretch);
    y += weight * (other.y + dy * stretch);
    total += weight;
  }
  return { x: x / total, y: y / total };
}

/** @param {number[]} values */
function toUnit(values) {
  const least = Math.min(...values);
  const span = Math.max(...values) - least;
  return values.map((value) => (span ? (value - least) / span : 0.5));
}
