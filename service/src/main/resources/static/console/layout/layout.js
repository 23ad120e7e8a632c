// Chooses a layout by the fabric's shape.
import { groupRing } from "./group-ring.js";
import { lattice } from "./lattice.js";
import { stress } from "./stress.js";
import { tiers } from "./tiers.js";

/** @import { Graph } from "../map/graph.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {room: number}} Place in the unit square; `room` is how far it is from the switches beside it */
/** @typedef {Point & {text: string, width: number}} Caption the name of a run of switches */
/**
 * @typedef {object} Layout
 * @property {"tiers" | "grid" | "ring" | "free"} kind
 * @property {Place[]} places by switch index
 * @property {Caption[]} [captions]
 * @property {(a: number, b: number) => boolean} [arcs] whether a straight line between two switches would cross those between
 */

/** @param {Graph} graph @returns {Layout} */
export const layOut = (graph) => tiers(graph) ?? lattice(graph) ?? groupRing(graph) ?? stress(graph);
