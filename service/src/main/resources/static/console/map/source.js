// Reads a subnet's graph and conditions, and lays the graph out, no more often than they change.
import { list } from "../api/client.js";
import { layOut } from "../layout/layout.js";
import { conditionsOf } from "./conditions.js";
import { Graph } from "./graph.js";
import { shortNames } from "./short-names.js";

/** @import { Live } from "../api/live.js" */
/** @import { Layout } from "../layout/layout.js" */
/** @import { Conditions } from "./conditions.js" */
/** @typedef {{graph: Graph, layout: Layout}} Plan */
/** @typedef {Plan & {shortNames: string[], missing: Api.MissingItem[]}} Drawing */

/** `first` is the graph for which the layout was made. @type {WeakMap<Live, {version: string, drawing: Drawing, first: Plan}>} */
const latest = new WeakMap();

/** @param {Live} live @returns {Promise<Drawing>} */
export async function readDrawing(live) {
  const { path, health } = live;
  // To acknowledge or forget what is missing changes the tallies, but not the revision.
  const tallies = [health?.switches, health?.hosts, health?.links].map((tally) => `${tally?.lost} ${tally?.excused}`);
  const version = [live.version, ...tallies].join();
  const before = latest.get(live);
  if (before?.version === version) {
    return before.drawing;
  }
  const [nodes, links, missing] = await Promise.all([
    list(`${path}/nodes`, "nodes"),
    list(`${path}/links`, "links"),
    list(`${path}/missing`, "missing"),
  ]);
  const graph = new Graph(nodes, links, missing);
  const kept = before && keptLayout(before.first, graph);
  const layout = kept ?? layOut(graph);
  const drawing = { graph, layout, missing, shortNames: shortNames(graph, layout) };
  latest.set(live, { version, drawing, first: kept ? before.first : drawing });
  return drawing;
}

/**
 * The lists are read one by one, so a part that has just gone may be in none. That must not rearrange the map.
 * @param {Plan} first @param {Graph} graph @returns {Layout | undefined} nothing if the graph has something new
 */
function keptLayout(first, graph) {
  const same = graph.switches.flatMap(({ guid }) => first.graph.homes.get(guid) ?? []);
  if (
    same.length < graph.switches.length ||
    graph.trunks.some(({ a, b }) => !same[a.index].neighbours.has(same[b.index])) ||
    graph.switches.some(({ index, hosts }) => hosts.length > 0 && same[index].hosts.length === 0)
  ) {
    return undefined;
  }
  const { places, arcs } = first.layout;
  return {
    ...first.layout,
    places: same.map(({ index }) => places[index]),
    captions: same.length ? first.layout.captions : undefined,
    arcs: arcs && ((a, b) => arcs(same[a].index, same[b].index)),
  };
}

/** @param {Live} live @param {Drawing} drawing @returns {Promise<Conditions>} */
export async function readConditions(live, { graph, missing }) {
  const [drains, unhealthy] = await Promise.all([
    list(`${live.path}/drains`, "drains"),
    list(`${live.path}/unhealthyLinks`, "unhealthyLinks"),
  ]);
  return conditionsOf(graph, { missing, drains, unhealthy, holds: live.subnet?.linkHolds ?? [] });
}
