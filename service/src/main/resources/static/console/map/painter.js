// Draws a scene. Links are slow to draw and seldom change, so they have a canvas of their own under the rest.
import { stepOf } from "./colouring.js";
import { clamp } from "./viewport.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Switch } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Scene } from "./scene.js" */

/** With more trunks than this they are hairlines, which a browser without a GPU draws many times faster. */
export const MANY_TRUNKS = 500;
const LEAST_UPRIGHT_ROOM = 14;
const LEAST_LABELLED_ROOM = 44;

/** The worst come last, on top. @param {Pen} pen @param {Scene} scene @param {Colouring} colouring */
export function paintLinks(pen, scene, colouring) {
  pen.begin(scene);
  const dense = scene.graph.trunks.length > MANY_TRUNKS;
  const shown = scene.graph.trunks.filter(
    ({ a, b }) => !dense || scene.shows(scene.boxes[a.index]) || scene.shows(scene.boxes[b.index]),
  );
  const bySteps = Map.groupBy(shown, (trunk) => stepOf(colouring, trunk.links));
  for (const [rank, step] of colouring.steps.entries()) {
    const trunks = bySteps.get(step) ?? [];
    // The commoner a colour, the fainter, so that what is rare stands out.
    const standsOut = rank > 0 && trunks.length < 40 && rank >= colouring.steps.length - 3;
    pen.context.globalAlpha = dense ? clamp(7 / Math.sqrt(trunks.length), 0.07, rank ? 0.9 : 0.35) : 0.9;
    for (const { a, b, links } of trunks) {
      const width = dense ? (standsOut ? 1.5 : 1 / devicePixelRatio) : Math.min(4, 1 + links.length * 0.7);
      pen.line(scene.line(a, b), step.colour, width);
    }
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Colouring} colouring @param {Set<Switch>} troubled */
export function paintNodes(pen, scene, colouring, troubled) {
  for (const { x, y, size, host } of scene.dots) {
    pen.context.fillStyle = pen.colour(stepOf(colouring, host.links).colour);
    pen.context.fillRect(x - size / 2, y - size / 2, size, size);
  }
  for (const each of scene.graph.switches.filter(({ index }) => scene.shows(scene.boxes[index]))) {
    paintSwitch(pen, scene, each);
  }
  for (const each of troubled) {
    pen.box(scene.boxes[each.index], { edge: "--warn", edgeWidth: 2, grow: 2.5 });
  }
  paintCaptions(pen, scene);
}

/** @param {Pen} pen @param {Scene} scene @param {Switch} each */
export function paintSwitch(pen, scene, { index, name }) {
  const box = scene.boxes[index];
  if (box.named) {
    pen.box(box, { fill: "--raised", edge: "--switch" });
    pen.text(name, box, "--text", box.width - 8);
    return;
  }
  pen.box(box, { fill: "--switch" });
  if (scene.layout.kind !== "tiers") {
    if (box.room >= LEAST_LABELLED_ROOM) {
      pen.text(name, { x: box.x, y: box.y + 16 }, "--text", box.room * 1.4);
    }
  } else if (box.room >= LEAST_UPRIGHT_ROOM) {
    const onTop = scene.layout.places[index].y === 0;
    pen.uprightTag(name, box, onTop ? 1 : -1);
  }
}

/** Names whole runs where their switches are too close to be named. @param {Pen} pen @param {Scene} scene */
function paintCaptions(pen, scene) {
  for (const caption of scene.layout.captions ?? []) {
    const room = scene.layout.places.find(({ y }) => y === caption.y)?.room ?? 0;
    const fits = pen.context.measureText(caption.text).width + 2 < caption.width * scene.scale.x;
    if (fits && room * scene.scale.x < LEAST_UPRIGHT_ROOM) {
      const { x, y } = scene.project(caption);
      pen.tag(caption.text, { x, y: y - 17 }, "--text", "--surface");
    }
  }
}
