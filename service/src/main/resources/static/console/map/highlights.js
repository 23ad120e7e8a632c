// Draws what stands out from the map: an overlay, and what is pointed at or selected.
import { stepOf } from "./colouring.js";
import { LOOKS } from "./conditions.js";
import { linesOf } from "./painter.js";
import { pointAlong } from "./scene.js";
import { clamp } from "./viewport.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Conditions } from "./conditions.js" */
/** @import { Cable, Graph, Part } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Tag } from "./tags.js" */
/**
 * @typedef {object} Mark one thing that an overlay lights
 * @property {string} [node] the GUID of a node, or of a host's port
 * @property {Api.PortRef} [port] stands for its cable
 * @property {string} colour
 * @property {string} [text] for a tag
 * @property {boolean} [arrow] away from the port
 * @property {boolean} [bold]
 * @property {boolean} [crossed] for what is or would be out of reach
 */
/**
 * @typedef {object} Overlay a path, a tree, a job, a tenant or a forecast
 * @property {string} key the map moves to an overlay only when this changes
 * @property {Mark[]} marks later ones lie on top
 */

const MAX_NAMED_SWITCHES = 16;
const MAX_BOLD_CABLES = 60;

/** An overlay, as parts of one graph. */
export class Highlight {
  /** @param {Graph} graph @param {Overlay} overlay */
  constructor(graph, { marks }) {
    const all = marks.flatMap((mark) => {
      const cable = mark.port && graph.cableAt(mark.port);
      const part = cable ? (cable.host ?? cable) : graph.partOf(mark.node ?? mark.port?.nodeGuid ?? "");
      return part ? [{ ...mark, part }] : [];
    });
    this.lines = all.flatMap(({ part, ...mark }) =>
      part.kind === "cable" && part.trunk ? [{ ...mark, cable: part }] : [],
    );
    this.nodes = all.filter(({ part }) => part.kind !== "cable");
    /** What must be in sight. */
    this.extent = [...new Set(all.flatMap(({ part }) => graph.switchesOf(part)))];
    // A switch is not out of reach because one of its cables or hosts is.
    const ringing = all.filter(({ part, crossed }) => !crossed || part.kind === "switch");
    /** The switches that it lights, each in the colour of the last mark that does. */
    this.switches = new Map(
      ringing.flatMap(({ part, colour }) => graph.switchesOf(part).map((each) => [each, colour])),
    );
    /** @type {Tag[]} */
    this.tags = all.flatMap(({ part, text, colour }) => (text ? [{ part, text, colour }] : [])).reverse();
  }

  /** Whether its lines are so many that they belong on the canvas that is seldom drawn. */
  get dense() {
    return this.lines.length > MAX_BOLD_CABLES;
  }

  /** @param {Pen} pen @param {Scene} scene */
  paintLines(pen, scene) {
    for (const { cable, port, colour, arrow, bold, crossed, text } of this.lines) {
      const faint = this.dense && !bold && !text;
      const points = faint && !scene.stranded && cable.trunk ? scene.line(cable.trunk) : scene.strand(cable);
      pen.context.globalAlpha = faint ? clamp(12 / Math.sqrt(this.lines.length), 0.12, 1) : 1;
      pen.line(points, colour, bold ? 4.5 : faint ? 1 : 2.5, crossed ? [3, 3] : []);
      if (arrow) {
        const forwards = port?.nodeGuid === cable.trunk?.a.guid;
        pen.arrow(pointAlong(forwards ? points : points.toReversed(), 0.55), colour);
      }
    }
    pen.context.globalAlpha = 1;
  }

  /** @param {Pen} pen @param {Scene} scene */
  paintNodes(pen, scene) {
    for (const [{ index }, colour] of this.switches) {
      const box = scene.boxes[index];
      pen.box(box, box.width < 6 ? { fill: colour } : { edge: colour, edgeWidth: 2, grow: 1 });
    }
    for (const { part, colour, crossed, text } of this.nodes) {
      const dot = part.kind === "host" && part.cable.link && scene.dots.get(part);
      if (part.kind === "switch" && crossed) {
        const { x, y, width, height } = scene.boxes[part.index];
        pen.sign({ x: x + width / 2, y: y - height / 2 }, { colour, sign: LOOKS.lost.sign }, clamp(width, 4, 7));
      } else if (dot && crossed && dot.width >= 7) {
        pen.sign(dot, { colour, sign: LOOKS.lost.sign }, dot.width / 2 + 1.5);
      } else if (dot) {
        // Larger than the rest, and edged, so that it is told from them without its colour.
        pen.box(dot, { fill: colour, edge: text || dot.width >= 7 ? "--text" : undefined, grow: text ? 1.5 : 0.5 });
      }
    }
  }

  /** Its own tags, and the names of a short route's switches where the map has no room for them. @param {Scene} scene */
  tagsIn(scene) {
    const tagged = new Set(this.tags.map(({ part }) => part));
    const unnamed = [...this.switches].filter(([each]) => !scene.boxes[each.index].named && !tagged.has(each));
    const names = unnamed.map(([part, colour]) => ({ part, text: part.name, colour }));
    return this.switches.size <= MAX_NAMED_SWITCHES ? [...this.tags, ...names] : this.tags;
  }
}

/** @param {Part | undefined} part @returns {Cable[]} those that its selection draws over the rest */
export function cablesOf(part) {
  return part?.kind === "switch" ? part.trunks.flatMap(({ cables }) => cables) : part?.kind === "cable" ? [part] : [];
}

/** @param {Pen} pen @param {Scene} scene @param {Part} part @param {Colouring} colouring @param {Conditions} conditions */
export function paintLinksOf(pen, scene, part, colouring, conditions) {
  if (part.kind === "switch") {
    for (const { cables, points } of part.trunks.flatMap((trunk) => linesOf(scene, trunk, conditions))) {
      pen.line(points, stepOf(colouring, cables).colour, 2);
    }
  } else if (part.kind === "cable") {
    const points = scene.strand(part);
    pen.context.globalAlpha = 0.3;
    pen.line(points, "--accent", 13);
    pen.context.globalAlpha = 1;
    if (!conditions.has(part)) {
      pen.line(points, stepOf(colouring, [part]).colour, 3);
    }
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Part} part */
export function paintFocus(pen, scene, part) {
  for (const { index } of part.kind === "switch" ? part.neighbours : []) {
    pen.box(scene.boxes[index], { edge: "--text" });
  }
  for (const { index } of scene.graph.switchesOf(part)) {
    pen.box(scene.boxes[index], { edge: "--accent", edgeWidth: 2, grow: 2 });
  }
  const host = part.kind === "cable" ? part.host : part.kind === "host" && part;
  const dot = host && scene.dots.get(host);
  if (dot) {
    pen.box(dot, { edge: "--accent", edgeWidth: 2, grow: 3 });
  }
}
