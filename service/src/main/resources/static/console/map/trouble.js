// Draws and names what is lost, faulty or out of service.
import { counted } from "../ui/format.js";
import { isImplied, LOOKS } from "./conditions.js";
import { nameOf } from "./graph.js";
import { clamp } from "./viewport.js";

/** @import { Conditions, Kind } from "./conditions.js" */
/** @import { Graph, Part } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Tag } from "./tags.js" */
/** @typedef {{part: Part, kind: Kind}} Item */

/** Beyond this many, signs would hide the map, and drawing them at every move of the pointer would be slow. */
const MAX_SIGNS = 80;
/** Dashes are slow to draw, and so many lines merge into a tint in any case. */
const MAX_DASHED = 1000;
const MAX_TAGGED_HOSTS = 2;
const MAX_NAMED = 24;
const NOUNS = { switch: ["switch", "switches"], host: ["host", "hosts"], cable: ["link", "links"] };

export class Trouble {
  /** @param {Graph} graph @param {Conditions} conditions */
  constructor(graph, conditions) {
    this.conditions = conditions;
    const all = [...conditions].map(([part, { kind }]) => ({ part, kind }));
    /** What is not merely part of a switch's or a host's trouble, worst first. @type {Item[]} */
    this.items = all.filter(({ part }) => !isImplied(graph, conditions, part));
    const cables = (/** @type {Item[]} */ items) =>
      items.flatMap(({ part, kind }) => (part.kind === "cable" && part.trunk ? [{ cable: part, kind }] : []));
    /** The cables that are drawn boldly, with a sign. */
    this.signed = cables(this.items).slice(0, MAX_SIGNS);
    const signed = new Set(this.signed.map(({ cable }) => cable));
    this.others = cables(all).filter(({ cable }) => !signed.has(cable));
  }

  /** @param {Trouble} other */
  looksLike({ conditions }) {
    const own = this.conditions;
    return own.size === conditions.size && [...own].every(([part, { kind }]) => conditions.get(part)?.kind === kind);
  }

  /** Such as "2 links lost", worst first. Those of a lost switch or host count too. */
  summary() {
    return bySort([...this.conditions].map(([part, { kind }]) => ({ part, kind }))).map(countOf);
  }

  /** Too many in sight are only counted, as naming some would suggest that the rest are sound. @param {Scene} scene */
  tagsIn(scene) {
    return bySort(this.items.filter(({ part }) => scene.shows(scene.spot(part), 0))).flatMap((items) => {
      const tags = tagsOf(items);
      return tags.length > MAX_NAMED ? [tagOf(items[0], `${countOf(items)}: zoom in for names`)] : tags;
    });
  }

  /** Among the ordinary links. @param {Pen} pen @param {Scene} scene */
  paintUnder(pen, scene) {
    const count = this.others.length;
    pen.context.globalAlpha = clamp(8 / Math.sqrt(count), 0.08, 1);
    for (const { cable, kind } of this.others) {
      const { colour, dash } = LOOKS[kind];
      const points = scene.stranded || !cable.trunk ? scene.strand(cable) : scene.line(cable.trunk);
      pen.line(points, colour, count > 200 ? 1 / devicePixelRatio : 1.4, count > MAX_DASHED ? [] : dash);
    }
    pen.context.globalAlpha = 1;
  }

  /** @param {Pen} pen @param {Scene} scene */
  paintLines(pen, scene) {
    for (const { cable, kind } of this.signed.toReversed()) {
      const points = scene.strand(cable);
      pen.line(points, "--surface", 5);
      pen.line(points, LOOKS[kind].colour, 2.5, LOOKS[kind].dash);
    }
  }

  /** A host that is too small for a sign of its own gets one all the same. @param {Pen} pen @param {Scene} scene */
  paintSigns(pen, scene) {
    for (const { part, kind } of this.items.slice(0, MAX_SIGNS).reverse()) {
      const spot = scene.spot(part);
      if (part.kind === "cable" && part.trunk) {
        pen.sign(spot, LOOKS[kind], 8);
      } else if (spot.width < 7 && this.items.length <= MAX_SIGNS) {
        pen.sign(spot, LOOKS[kind], 5);
      }
    }
  }
}

/** Such as "2 links lost". @param {Item[]} items of one sort, in one condition */
function countOf(items) {
  const [{ part, kind }] = items;
  const [one, many] = NOUNS[part.kind];
  return `${counted(items.length, one, many)} ${kind}`;
}

/** @param {Item[]} items */
const bySort = (items) => [...Map.groupBy(items, ({ part, kind }) => `${part.kind} ${kind}`).values()];

/** @param {Item} item @param {string} text @returns {Tag} */
const tagOf = ({ part, kind }, text) => ({ part, text, colour: LOOKS[kind].colour });

/** Many hosts of one switch, or their links, share a tag. @param {Item[]} items of one sort, in one condition */
function tagsOf(items) {
  const groups = Map.groupBy(items, ({ part }) =>
    part.kind === "host" ? part.home : (part.kind === "cable" && part.host?.home) || part,
  );
  return [...groups.values()].flatMap((group) =>
    group.length > MAX_TAGGED_HOSTS
      ? [tagOf(group[0], countOf(group))]
      : group.map((item) => tagOf(item, `${nameOf(item.part)} ${item.kind}`)),
  );
}
