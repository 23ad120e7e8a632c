// Graph walks that the layouts share.
import { otherEnd } from "../map/graph.js";

/** @import { Graph, Switch, Trunk } from "../map/graph.js" */

/** The hops to each switch from the nearest source, or -1. @param {Graph} graph @param {Switch[]} sources */
export function distances(graph, sources) {
  const hops = graph.switches.map(() => -1);
  const queue = [...sources];
  for (const source of sources) {
    hops[source.index] = 0;
  }
  for (const at of queue) {
    for (const next of at.neighbours) {
      if (hops[next.index] < 0) {
        hops[next.index] = hops[at.index] + 1;
        queue.push(next);
      }
    }
  }
  return hops;
}

/**
 * Numbers the pieces that hold together by the kept trunks, in the order of their first switches.
 * @param {Graph} graph @param {(trunk: Trunk) => boolean} keep
 * @returns {number[]} each switch's piece
 */
export function pieces(graph, keep) {
  const piece = graph.switches.map(() => -1);
  let count = 0;
  for (const start of graph.switches) {
    if (piece[start.index] < 0) {
      const members = new Set([start]);
      for (const at of members) {
        piece[at.index] = count;
        for (const trunk of at.trunks.filter(keep)) {
          members.add(otherEnd(trunk, at));
        }
      }
      count++;
    }
  }
  return piece;
}

/** @param {Switch} a @param {Switch} b */
export const commonNeighbours = (a, b) => [...a.neighbours].filter((each) => b.neighbours.has(each));

/** The switches with each label, by rising label. @param {Switch[]} switches @param {number[]} labels */
export function grouped(switches, labels) {
  return [...Map.groupBy(switches, (each) => labels[each.index])]
    .sort(([a], [b]) => a - b)
    .map(([, members]) => members);
}
