// Draws what stands out from the map: a route, and what is pointed at or selected.
import { stepOf } from "./colouring.js";
import { otherEnd } from "./graph.js";
import { paintSwitch } from "./painter.js";
import { clamp } from "./viewport.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Switch } from "./graph.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Part, Scene } from "./scene.js" */
/**
 * @typedef {object} Route a path, tree or loop, by node GUIDs
 * @property {{from: string, to: string, colour: string}[]} steps
 * @property {boolean} directed
 * @property {{node: string, text: string, colour: string}[]} marks
 */

const MAX_NAMED_STEPS = 16;

/** @param {Pen} pen @param {Scene} scene @param {Route} route */
export function paintRoute(pen, scene, { steps, directed }) {
  for (const { from, to, colour } of steps) {
    const [a, b] = [scene.graph.homes.get(from), scene.graph.homes.get(to)];
    if (a && b && a !== b) {
      pen.line(scene.line(a, b), colour, steps.length > 60 ? 1 : 3);
      if (directed) {
        pen.arrow(scene.line(a, b), colour);
      }
    }
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Route} route */
export function paintRouteNodes(pen, scene, { steps, marks }) {
  const colours = new Map(
    steps.flatMap(({ from, to, colour }) => [
      [from, colour],
      [to, colour],
    ]),
  );
  for (const [guid, colour] of colours) {
    const home = scene.graph.homes.get(guid);
    if (home?.node.guid === guid) {
      emphasise(pen, scene, home, colour, steps.length <= MAX_NAMED_STEPS);
    }
  }
  /** @type {Map<Switch, number>} */
  const stacked = new Map();
  for (const { node, text, colour } of marks) {
    const home = scene.graph.homes.get(node);
    if (home) {
      const box = scene.boxes[home.index];
      const below = stacked.get(home) ?? 0;
      ringHost(pen, scene, node, colour);
      const foot = scene.dots.findLast(({ host }) => host.home === home)?.y ?? box.y + box.height / 2;
      const y = Math.min(foot + 20, scene.height - 29) + 19 * below;
      stacked.set(home, below + 1);
      pen.tag(text, { x: keepInside(pen, scene, text, box.x), y }, "--surface", colour);
    }
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Part} part @param {Colouring} colouring */
export function paintLinksOf(pen, scene, part, colouring) {
  for (const trunk of "trunks" in part ? part.trunks : "a" in part ? [part] : []) {
    pen.line(scene.line(trunk.a, trunk.b), stepOf(colouring, trunk.links).colour, "a" in part ? 4 : 2);
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Part} part */
export function paintFocus(pen, scene, part) {
  if ("trunks" in part) {
    for (const trunk of part.trunks) {
      pen.box(scene.boxes[otherEnd(trunk, part).index], { edge: "--text" });
    }
    emphasise(pen, scene, part, "--accent", true);
  } else if ("home" in part) {
    emphasise(pen, scene, part.home, "--accent", true);
    ringHost(pen, scene, part.node.guid, "--accent");
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Switch} each @param {string} colour @param {boolean} withName */
function emphasise(pen, scene, each, colour, withName) {
  const box = scene.boxes[each.index];
  paintSwitch(pen, scene, each);
  pen.box(box, box.width < 6 && !withName ? { fill: colour } : { edge: colour, edgeWidth: 2, grow: 1 });
  if (withName && !box.named && scene.shows(box, 0)) {
    pen.tag(each.name, { x: keepInside(pen, scene, each.name, box.x), y: box.y - 18 }, "--surface", colour);
  }
}

/** @param {Pen} pen @param {Scene} scene @param {string} guid @param {string} colour */
function ringHost(pen, scene, guid, colour) {
  const dot = scene.dots.find(({ host }) => host.node.guid === guid);
  if (dot) {
    pen.box(
      { x: dot.x, y: dot.y, width: dot.size, height: dot.size },
      { fill: colour, edge: "--text", edgeWidth: 1.5, grow: 1.5 },
    );
  }
}

/** @param {Pen} pen @param {Scene} scene @param {string} text @param {number} x */
function keepInside(pen, scene, text, x) {
  const half = Math.min(200, pen.context.measureText(text).width) / 2 + 8;
  return x < 0 || x > scene.width ? x : clamp(x, half, scene.width - half);
}
