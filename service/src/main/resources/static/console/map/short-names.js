// Names for switches that have little room: what a row's names share is left out, and what tells them apart stays.

/** @import { Layout } from "../layout/layout.js" */
/** @import { Graph } from "./graph.js" */

/** A word counts as shared even if a few switches, such as a storage leaf, lack it. */
const SHARED_BY = 0.8;
const WORDS = /[^-_./: ]+/g;

/** @param {Graph} graph @param {Layout} layout @returns {string[]} by switch index */
export function shortNames({ switches }, { kind, places }) {
  /** @type {string[]} */
  const short = [];
  for (const row of Map.groupBy(switches, ({ index }) => (kind === "tiers" ? places[index].y : 0)).values()) {
    for (const [i, name] of shorten(row.map((each) => each.name)).entries()) {
      short[row[i].index] = name;
    }
  }
  return short;
}

/** `A10-P1-IBSPINE-01` among its like becomes `A10…01`. @param {string[]} names */
function shorten(names) {
  const uses = Map.groupBy(
    names.flatMap((name) => [...new Set(name.match(WORDS))]),
    (word) => word,
  );
  const isShared = (/** @type {string} */ word) =>
    /\D/.test(word) && (uses.get(word)?.length ?? 0) >= Math.max(2, SHARED_BY * names.length);
  const short = names.map((name) =>
    name.replace(WORDS, (word) => (isShared(word) ? "…" : word)).replace(/[-_./: ]*…[-_./: …]*/g, "…"),
  );
  return new Set(short).size === new Set(names).size ? short : names;
}
