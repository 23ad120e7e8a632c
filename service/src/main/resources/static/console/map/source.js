// Reads and lays out a subnet's graph, once for each version of it.
import { list } from "../api/client.js";
import { layOut } from "../layout/layout.js";
import { Graph } from "./graph.js";

/** @import { Live } from "../api/live.js" */
/** @import { Layout } from "../layout/layout.js" */
/** @typedef {{graph: Graph, layout: Layout}} Drawing */

/** @type {WeakMap<Live, Drawing & {version: string}>} */
const latest = new WeakMap();

/** @param {Live} live @returns {Promise<Drawing>} */
export async function readDrawing(live) {
  const { version, path } = live;
  const before = latest.get(live);
  if (before?.version === version) {
    return before;
  }
  const graph = new Graph(...(await Promise.all([list(`${path}/nodes`, "nodes"), list(`${path}/links`, "links")])));
  const drawing = {
    version,
    graph,
    layout: before && onlyLostLinks(before.graph, graph) ? before.layout : layOut(graph),
  };
  latest.set(live, drawing);
  return drawing;
}

/** A failed cable should not rearrange the map under the eyes of whoever looks for it. @param {Graph} before @param {Graph} now */
function onlyLostLinks(before, now) {
  return (
    now.trunks.length <= before.trunks.length &&
    now.switches.length === before.switches.length &&
    now.switches.every((each, i) => each.node.guid === before.switches[i].node.guid)
  );
}
