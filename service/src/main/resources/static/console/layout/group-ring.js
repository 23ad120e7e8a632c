// Dragonflies: each fully connected group is a small circle, and the groups stand in a large one.
import { commonNeighbours, grouped, pieces } from "./walks.js";

/** @import { Graph } from "../map/graph.js" */
/** @import { Layout, Place } from "./layout.js" */

/** @param {Graph} graph @returns {Layout | undefined} nothing if the fabric has no such groups */
export function groupRing(graph) {
  const triangles = new Map(graph.trunks.map((trunk) => [trunk, commonNeighbours(trunk.a, trunk.b).length]));
  const most = [...triangles.values()].reduce((a, b) => Math.max(a, b), 0);
  const groups = grouped(
    graph.switches,
    pieces(graph, (trunk) => (triangles.get(trunk) ?? 0) > most / 2),
  );
  if (groups.length < 3 || groups.some((group) => group.length < 3 || group.length > most + 2)) {
    return undefined;
  }
  const small = Math.min(0.14, 0.9 / (groups.length + 2.5));
  /** @type {Place[]} */
  const places = [];
  for (const [g, group] of groups.entries()) {
    const turn = (2 * Math.PI * g) / groups.length;
    for (const [i, each] of group.entries()) {
      const angle = turn + (2 * Math.PI * i) / group.length;
      places[each.index] = {
        x: 0.5 + (0.5 - small) * Math.sin(turn) + small * Math.sin(angle),
        y: 0.5 - (0.5 - small) * Math.cos(turn) - small * Math.cos(angle),
        room: 2 * small * Math.sin(Math.PI / group.length),
      };
    }
  }
  return { kind: "ring", places };
}
