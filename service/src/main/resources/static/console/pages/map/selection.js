// The panel of what is selected, and the list of what is lost or out of service.
import { h } from "../../components/h.js";
import { button, facts, link, someOf } from "../../components/widgets.js";
import { describe, Sample } from "../../map/annotations.js";
import { conditionOf, LOOKS } from "../../map/conditions.js";
import { nameOf } from "../../map/graph.js";
import { counted, number, words } from "../../ui/format.js";
import { amend, amended, href } from "../../ui/route.js";
import { SelectionActions } from "./selection-actions.js";

/** @import { Conditions } from "../../map/conditions.js" */
/** @import { Fabric } from "../../map/fabric-map.js" */
/** @import { Cable, Graph, Part } from "../../map/graph.js" */
/** @import { Trouble } from "../../map/trouble.js" */

/** The rest of the address stays, and with it the overlay and the colouring. @param {Part} part */
const selecting = (part) =>
  amended(part.kind === "cable" ? { node: "", link: part.id } : { node: part.guid, link: "" });

/** @param {Conditions} conditions @param {Part[]} parts */
function chips(conditions, parts) {
  const chip = (/** @type {Part} */ part) => {
    const kind = conditionOf(conditions, part)?.kind;
    const note = kind && h("span", { style: { color: `var(${LOOKS[kind].colour})` } }, ` ${kind}`);
    return h("a", { class: "chip name", href: selecting(part) }, nameOf(part), note);
  };
  return parts.length > 0 && h("div", "chips", parts.map(chip));
}

/** @param {{fabric: Fabric, node?: string, link?: string}} props */
export function Selection({ fabric: { graph, trouble }, ...selection }) {
  const id = selection.link || selection.node;
  if (!id) {
    return null;
  }
  const part = graph.find(selection);
  const condition = part && conditionOf(trouble.conditions, part);
  const [page, noun] = selection.link ? ["links", "link"] : ["nodes", part?.kind ?? "node"];
  return [
    h(
      "div",
      { class: "row spread", "aria-live": "polite" },
      h("h2", "name", part ? nameOf(part) : id),
      button("×", () => amend({ node: "", link: "" }), { class: "quiet", "aria-label": "Select nothing" }),
    ),
    !part && h("p", "muted", "This is not on the map."),
    condition && h("p", {}, h(Sample, { kind: condition.kind }), describe(condition)),
    link(href(`${page}/${encodeURIComponent(id)}`), `The ${noun}'s page`),
    part && h(SelectionActions, { part, condition }),
    part && details(graph, trouble.conditions, part),
  ];
}

/** @param {Graph} graph @param {Conditions} conditions @param {Part} part */
function details(graph, conditions, part) {
  if (part.kind === "cable") {
    const ends = [part.a, part.b].flatMap(({ nodeGuid }) => graph.partOf(nodeGuid) ?? []);
    return facts({
      Rate: rateOf(part),
      State: part.link && words(part.link.state),
      Ends: chips(conditions, ends),
      Beside: chips(conditions, part.trunk?.cables.filter((cable) => cable !== part) ?? []),
    });
  }
  const identity = { GUID: h("code", {}, part.guid), LID: part.node?.lid };
  if (part.kind === "host") {
    return facts({
      ...identity,
      Rate: rateOf(part.cable),
      Link: chips(conditions, [part.cable]),
      Switch: chips(conditions, [part.home]),
    });
  }
  const cables = part.trunks.flatMap((trunk) => trunk.cables);
  const summary = h("summary", {}, `${counted(cables.length, "link")} to switches`);
  return [
    facts(identity),
    chips(conditions, part.hosts),
    cables.length > 0 && h("details", {}, summary, chips(conditions, cables)),
  ];
}

/** @param {Cable} cable */
const rateOf = ({ link }) => link && `${link.width}x ${link.speed}, ${number(link.rateGbps)} Gb/s`;

/** It also names what has found no room for a tag. @param {{trouble: Trouble}} props */
export function TroubleList({ trouble }) {
  const { items } = trouble;
  return (
    items.length > 0 && [
      h("h2", {}, trouble.summary().join(", ")),
      someOf(items, items.length, ({ part, kind }) =>
        h("a", { href: selecting(part), title: words(kind) }, h(Sample, { kind }), h("span", "name", nameOf(part))),
      ),
    ]
  );
}
