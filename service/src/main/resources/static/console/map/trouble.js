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
    this.tags = tagsOf(graph, this.items);
  }

  /** @param {Trouble} other */
  looksLike({ conditions }) {
    const own = this.conditions;
    return own.size === conditions.size && [...own].every(([part, { kind }]) => conditions.get(part)?.kind === kind);
  }

  /** Such as "2 links lost", worst first. Those of a lost switch or host count too. */
  summary() {
    const groups = Map.groupBy(this.conditions, ([part, { kind }]) => `${part.kind} ${kind}`);
    return [...groups.values()].map((group) => {
      const [[part, { kind }]] = group;
      const [one, many] = NOUNS[part.kind];
      return `${counted(group.length, one, many)} ${kind}`;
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
      } else if (spot.width < 7) {
        pen.sign(spot, LOOKS[kind], 5);
      }
    }
  }
}

/** Many hosts of one switch share a tag. @param {Graph} graph @param {Item[]} items @returns {Tag[]} */
function tagsOf(graph, items) {
  const groups = Map.groupBy(items, ({ part, kind }) =>
    part.kind === "host" ? `${kind} ${graph.switchesOf(part)[0].guid}` : part,
  );
  return [...groups.values()].flatMap((group) => {
    const [{ kind }] = group;
    const { colour } = LOOKS[kind];
    return group.length > MAX_TAGGED_HOSTS
      ? [{ part: group[0].part, text: `${counted(group.length, "host")} ${kind}`, colour }]
      : group.map(({ part }) => ({ part, text: `${nameOf(part)} ${kind}`, colour }));
  });
}
