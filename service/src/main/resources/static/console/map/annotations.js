// The words around the map: its legend, and the tip for what is pointed at.
import { h } from "../ui/dom.js";
import { counted, portName, words } from "../ui/format.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Part } from "./scene.js" */

const MAX_LISTED_LINKS = 8;

/** @param {Colouring} colouring @param {boolean} withTrouble */
export function legend({ title, steps }, withTrouble) {
  const keys = steps.map(({ colour, label }) => {
    const swatch = h("i");
    swatch.style.background = `var(${colour})`;
    return h("span", {}, swatch, label);
  });
  return title
    ? [h("strong", {}, title), ...keys, withTrouble && h("span", {}, h("i", "troubled"), "has a bad or lost link")]
    : [];
}

/** @param {Part} part @param {Colouring} colouring */
export function tip(part, { values, describe }) {
  if ("trunks" in part) {
    const cables = part.trunks.flatMap((trunk) => trunk.links).length;
    return [
      h("strong", "name", part.name),
      h("p", "muted", `LID ${part.node.lid} · ${part.node.guid}`),
      h("p", {}, `${counted(part.hosts.length, "host")}, ${counted(cables, "link")} to switches`),
    ];
  }
  const lines = part.links.slice(0, MAX_LISTED_LINKS).map((link) => {
    const value = values.get(link.name);
    const notes = [
      `${link.width}x ${link.speed}`,
      link.state !== "ACTIVE" && words(link.state),
      value !== undefined && describe(value),
    ];
    return h(
      "p",
      {},
      `${portName(link.a)} ↔ ${portName(link.b)} `,
      h("span", "muted", notes.filter(Boolean).join(" · ")),
    );
  });
  return [h("strong", "name", "home" in part ? part.name : counted(part.links.length, "link")), ...lines];
}
