// The words around the map: its legend, and the tip for what is pointed at.
import { h } from "../components/h.js";
import { clock, counted, words } from "../ui/format.js";
import { conditionOf, LOOKS } from "./conditions.js";
import { nameOf } from "./graph.js";

/** @import { Colouring } from "./colouring.js" */
/** @import { Condition, Conditions, Kind } from "./conditions.js" */
/** @import { Cable, Part } from "./graph.js" */

const MAX_LISTED_CABLES = 8;

/** A condition's line and sign, as the map draws them. @param {{kind: Kind}} props */
export function Sample({ kind }) {
  const { colour, dash, sign } = LOOKS[kind];
  return h(
    "svg",
    { class: "map-sample", viewBox: "-24 -7 48 14", "aria-hidden": true, style: { color: `var(${colour})` } },
    h("path", { d: "M-6 0H-24M6 0H24", "stroke-dasharray": dash.map((length) => length * 0.7).join(" ") }),
    h("circle", { r: 7 }),
    h("path", { d: sign }),
  );
}

/** @param {{colour: string, label: string}} props */
export const Swatch = ({ colour, label }) => h("span", {}, h("i", { style: { background: `var(${colour})` } }), label);

/** It always has every condition: one that grew at a loss would squeeze the map, and move all on it. @param {{colouring: Colouring}} props */
export function Legend({ colouring: { title, steps } }) {
  const kinds = /** @type {Kind[]} */ (Object.keys(LOOKS));
  return h(
    "div",
    { class: "legend" },
    h(
      "div",
      {},
      h("strong", {}, title),
      steps.map((step) => h(Swatch, step)),
    ),
    h(
      "div",
      {},
      kinds.map((kind) => h("span", {}, h(Sample, { kind }), kind)),
    ),
  );
}

/** @param {{part: Part, colouring: Colouring, conditions: Conditions}} props */
export function Tip({ part, colouring, conditions }) {
  const condition = conditionOf(conditions, part);
  const state = condition && h("p", {}, h(Sample, { kind: condition.kind }), describe(condition));
  const title = h("strong", { class: "name" }, nameOf(part));
  if (part.kind === "switch") {
    const cables = part.trunks.flatMap((trunk) => trunk.cables).filter(({ link }) => link).length;
    const hosts = part.hosts.filter(({ cable }) => cable.link).length;
    return [
      title,
      state,
      h("p", { class: "muted" }, part.node ? `LID ${part.node.lid} · ${part.guid}` : part.guid),
      part.node && h("p", {}, `${counted(hosts, "host")}, ${counted(cables, "link")} to switches`),
    ];
  }
  const line = (/** @type {Cable} */ cable) =>
    h("p", {}, `${nameOf(cable)} `, h("span", { class: "muted" }, notes(cable, colouring, conditions)));
  if (part.kind === "host") {
    return [title, state, line(part.cable)];
  }
  const others = part.trunk?.cables.filter((cable) => cable !== part) ?? [];
  return [
    title,
    state,
    part.link && h("p", { class: "muted" }, notes(part, colouring, new Map())),
    others.length > 0 && h("p", { class: "muted beside" }, `${counted(others.length, "more cable")} between them`),
    others.slice(0, MAX_LISTED_CABLES).map(line),
  ];
}

/** @param {Condition} condition */
export const describe = ({ kind, detail, since }) =>
  `${words(kind)}. ${detail}${since ? ` since ${clock(since)}` : ""}`;

/** @param {Cable} cable @param {Colouring} colouring @param {Conditions} conditions */
function notes(cable, { values, describe }, conditions) {
  const { link } = cable;
  const value = values.get(link?.name ?? "");
  return [
    conditions.get(cable)?.kind,
    link && `${link.width}x ${link.speed}`,
    link && link.state !== "ACTIVE" && words(link.state),
    value !== undefined && describe(value),
  ]
    .filter(Boolean)
    .join(" · ");
}
