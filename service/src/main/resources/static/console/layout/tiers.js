// Trees: leaves at the bottom, each pod kept together, and the top tier in order of its planes.
import { distances, grouped, pieces } from "./walks.js";

/** @import { Graph, Switch } from "../map/graph.js" */
/** @import { Caption, Layout, Place } from "./layout.js" */

/** Real trees have a few links within a tier, and a few hosts above the leaves. */
const TOLERATED_SHARE = 0.2;
const MAX_TIERS = 6;
/** The share of a row that is left as gaps between its runs. */
const GAPS = 0.12;

/** @param {Graph} graph @returns {Layout | undefined} nothing if the fabric is no tree */
export function tiers(graph) {
  const tier = rank(graph);
  const top = Math.max(0, ...tier);
  const hosts = graph.switches.flatMap((each) => each.hosts);
  const sideways = graph.trunks.filter(({ a, b }) => tier[a.index] === tier[b.index]);
  const raised = hosts.filter((host) => tier[host.home.index] > 0);
  if (
    top >= MAX_TIERS ||
    sideways.length > TOLERATED_SHARE * graph.trunks.length ||
    raised.length > TOLERATED_SHARE * hosts.length
  ) {
    return undefined;
  }
  /** @type {Place[]} */
  const places = [];
  const captions = grouped(graph.switches, tier).flatMap((row, level) =>
    placeRow(runs(graph, tier, row, level, top), top ? 1 - level / top : 0.5, places),
  );
  return { kind: "tiers", places, captions, arcs: (a, b) => tier[a] === tier[b] };
}

/** Leaves are the switches with most hosts, no two of them neighbours, and the empty ones that are cabled like them. @param {Graph} graph */
function rank(graph) {
  /** @type {Set<Switch>} */
  const leaves = new Set();
  for (const each of graph.switches
    .filter(({ hosts }) => hosts.length)
    .sort((a, b) => b.hosts.length - a.hosts.length)) {
    if (![...each.neighbours].some((next) => leaves.has(next))) {
      leaves.add(each);
    }
  }
  const hops = distances(graph, [...leaves]);
  const emptyLeaves = graph.switches.filter((each) => hops[each.index] === 2 && isCabledLikeOneOf(leaves, each));
  return foldStubs(
    graph,
    distances(graph, [...leaves, ...emptyLeaves]).map((level) => Math.max(level, 0)),
  );
}

/**
 * A pod without hosts seems to stand on top of the cores. It is a few switches that no leaf needs, and belongs below.
 * @param {Graph} graph @param {number[]} tier
 */
function foldStubs(graph, tier) {
  const rows = grouped(graph.switches, tier);
  const top = rows.findIndex((row, level) => {
    const few = level > 0 && rows.slice(level + 1).flat().length < TOLERATED_SHARE * row.length;
    const piece = few && pieces(graph, ({ a, b }) => Math.max(tier[a.index], tier[b.index]) <= level);
    return piece && new Set(rows[0].map((leaf) => piece[leaf.index])).size === 1;
  });
  return top < 0 ? tier : tier.map((level) => Math.max(0, top - Math.abs(level - top)));
}

/** @param {Set<Switch>} leaves @param {Switch} candidate */
function isCabledLikeOneOf(leaves, candidate) {
  const above = [...candidate.neighbours];
  return [...above[0].neighbours].some(
    (leaf) => leaves.has(leaf) && above.every((spine) => leaf.neighbours.has(spine)),
  );
}

/**
 * Splits a row into pods, which are what is left when the top tier is taken away. The top row splits into planes,
 * which are what is left without the leaves.
 * @param {Graph} graph @param {number[]} tier @param {Switch[]} row @param {number} level @param {number} top
 */
function runs(graph, tier, row, level, top) {
  if (top < 2) {
    return [row];
  }
  const removed = level === top ? 0 : top;
  // A thinly cabled switch, such as a management leaf, may bridge two pods without making them one.
  const usual = grouped(graph.switches, tier).map(
    (each) => each.map(({ trunks }) => trunks.length).sort((a, b) => a - b)[each.length >> 1],
  );
  /** @param {Switch} each */
  const counts = (each) => tier[each.index] !== removed && each.trunks.length > usual[tier[each.index]] / 2;
  const piece = pieces(graph, ({ a, b }) => counts(a) && counts(b));
  return grouped(
    row,
    graph.switches.map((each) => (counts(each) ? piece[each.index] : piece.length)),
  );
}

/** @param {Switch[][]} row @param {number} y @param {Place[]} places filled in @returns {Caption[]} */
function placeRow(row, y, places) {
  const gap = row.length > 1 ? GAPS / row.length : 0;
  const room = (1 - gap * row.length) / row.flat().length;
  let left = gap / 2;
  return row.map((run) => {
    const width = run.length * room;
    const caption = { x: left + width / 2, y, width: width + gap, text: nameOf(run) };
    for (const [i, each] of run.entries()) {
      places[each.index] = { x: left + (i + 0.5) * room, y, room };
    }
    left += width + gap;
    return caption;
  });
}

/** @param {Switch[]} run */
const nameOf = (run) => run[0].name + (run.length > 1 ? ` +${run.length - 1}` : "");
