// Draws the fabric itself. Links are slow to draw and seldom change, so they have a canvas of their own under the rest.
import { stepOf } from "./colouring.js";
import { conditionOf, LOOKS } from "./conditions.js";
import { clamp } from "./viewport.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Conditions } from "./conditions.js" */
/** @import { Switch, Trunk } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Scene } from "./scene.js" */

/** With more trunks than this they are hairlines, which a browser without a GPU draws many times faster. */
export const MANY_TRUNKS = 500;
const LEAST_UPRIGHT_ROOM = 14;
const LEAST_LABELLED_ROOM = 44;
const MAX_UPRIGHT_LENGTH = 84;

/** The lines of a trunk's cables that are in good order. @param {Scene} scene @param {Trunk} trunk @param {Conditions} conditions */
export function linesOf(scene, trunk, conditions) {
  const cables = trunk.cables.filter((cable) => cable.link && !conditions.has(cable));
  if (scene.stranded) {
    return cables.map((cable) => ({ cables: [cable], points: scene.strand(cable) }));
  }
  return cables.length ? [{ cables, points: scene.line(trunk) }] : [];
}

/** The worst come last, on top. @param {Pen} pen @param {Scene} scene @param {Colouring} colouring @param {Conditions} conditions */
export function paintLinks(pen, scene, colouring, conditions) {
  const dense = scene.graph.trunks.length > MANY_TRUNKS;
  const shown = scene.graph.trunks
    .filter(({ a, b }) => !dense || scene.shows(scene.boxes[a.index]) || scene.shows(scene.boxes[b.index]))
    .flatMap((trunk) => linesOf(scene, trunk, conditions));
  const bySteps = Map.groupBy(shown, ({ cables }) => stepOf(colouring, cables));
  for (const [rank, step] of colouring.steps.entries()) {
    const lines = bySteps.get(step) ?? [];
    // The commoner a colour, the fainter, so that what is rare stands out.
    const standsOut = rank > 0 && lines.length < 40 && rank >= colouring.steps.length - 3;
    const faint = clamp(7 / Math.sqrt(lines.length), 0.07, rank ? 0.9 : 0.35);
    pen.context.globalAlpha = dense ? faint : scene.stranded ? 0.9 : Math.max(faint, 0.4);
    for (const { cables, points } of lines) {
      const width = scene.stranded ? 1.8 : Math.min(2.5, 0.8 + cables.length * 0.3);
      pen.line(points, step.colour, dense ? (standsOut ? 1.5 : 1 / devicePixelRatio) : width);
    }
  }
  pen.context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Scene} scene @param {Colouring} colouring @param {Conditions} conditions @param {boolean} dimmed */
export function paintHosts(pen, scene, colouring, conditions, dimmed) {
  for (const [host, dot] of scene.dots) {
    const condition = conditionOf(conditions, host);
    pen.context.globalAlpha = dimmed && !condition ? 0.3 : 1;
    if (condition && dot.width >= 7) {
      pen.sign(dot, LOOKS[condition.kind], dot.width / 2 + 1.5);
    } else {
      pen.square(dot, condition ? LOOKS[condition.kind].colour : stepOf(colouring, [host.cable]).colour);
    }
  }
  pen.context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Scene} scene @param {Conditions} conditions */
export function paintSwitches(pen, scene, conditions) {
  for (const each of scene.graph.switches.filter(({ index }) => scene.shows(scene.boxes[index]))) {
    const condition = conditions.get(each);
    const look = condition && LOOKS[condition.kind];
    const box = scene.boxes[each.index];
    if (look && (box.named || box.width >= 6)) {
      pen.box(box, { fill: "--surface", edge: look.colour, edgeWidth: 1.5, dash: box.named ? [4, 3] : [] });
    } else {
      pen.box(box, box.named ? { fill: "--raised", edge: "--switch" } : { fill: look?.colour ?? "--switch" });
    }
    paintName(pen, scene, each, look?.colour ?? "--text");
    if (look && box.width >= 6) {
      const corner = { x: box.x - box.width / 2, y: box.y - box.height / 2 };
      pen.sign(box.named ? corner : box, look, box.named ? 7 : box.width / 2 + 1);
    }
  }
  paintCaptions(pen, scene);
}

/** @param {Pen} pen @param {Scene} scene @param {Switch} each @param {string} ink */
function paintName(pen, scene, { index, name }, ink) {
  const box = scene.boxes[index];
  const fitted = (/** @type {number} */ room) =>
    pen.fit(pen.measure(name) > room ? scene.shortNames[index] : name, room);
  if (box.named) {
    pen.text(fitted(box.width - 8), box, ink);
  } else if (scene.layout.kind !== "tiers") {
    if (box.room >= LEAST_LABELLED_ROOM) {
      pen.label(fitted(box.room - 4), { x: box.x, y: box.y + 17 }, ink);
    }
  } else if (box.room >= LEAST_UPRIGHT_ROOM) {
    const onTop = scene.layout.places[index].y === 0;
    pen.uprightLabel(fitted(MAX_UPRIGHT_LENGTH), box, onTop ? 1 : -1, ink);
  }
}

/** Names whole runs where their switches are too close to be named. @param {Pen} pen @param {Scene} scene */
function paintCaptions(pen, scene) {
  for (const caption of scene.layout.captions ?? []) {
    const room = scene.layout.places.find(({ y }) => y === caption.y)?.room ?? 0;
    const fits = pen.measure(caption.text) + 2 < caption.width * scene.scale.x;
    if (fits && room * scene.scale.x < LEAST_UPRIGHT_ROOM) {
      const { x, y } = scene.project(caption);
      pen.label(caption.text, { x, y: y - 17 }, "--text");
    }
  }
}
