// One node: its ports and, of a switch, its tables.
import { get } from "../api/client.js";
import { coalesced } from "../api/pacing.js";
import { h, show } from "../ui/dom.js";
import { nodeName, words } from "../ui/format.js";
import { href } from "../ui/route.js";
import { empty, facts, failure, tabs } from "../ui/widgets.js";
import { portsPanel } from "./ports.js";
import { hopsPanel, lftPanel, mftPanel } from "./switch-tables.js";

/** @import { Context, Screen } from "../ui/route.js" */

const TITLES = { ports: "Ports", lft: "Forwarding table", hops: "Hop table", mft: "Multicast table" };
const PANELS = new Map(Object.entries({ ports: portsPanel, lft: lftPanel, hops: hopsPanel, mft: mftPanel }));

/** @param {Context} context @returns {Screen} */
export function nodePage({ live, id, signal }) {
  const [heading, choices, panel] = [h("div", "stack", empty("Loading…")), h("header"), h("div")];
  const body = h("section", { class: "card", hidden: true }, choices, panel);
  /** @type {Api.Node | undefined} */
  let node;
  let tab = "ports";
  let panelLifetime = new AbortController();

  const openPanel = () => {
    if (node) {
      panelLifetime.abort();
      panelLifetime = new AbortController();
      const titles = node.type === "SWITCH" ? TITLES : { ports: TITLES.ports };
      const build = (Object.hasOwn(titles, tab) && PANELS.get(tab)) || portsPanel;
      show(
        choices,
        tabs("Tables", titles, tab, (key) => href(`nodes/${id}`, { tab: key })),
      );
      panel.replaceChildren(build({ live, id: node.guid, signal: AbortSignal.any([signal, panelLifetime.signal]) }));
    }
  };
  const load = async () => {
    try {
      const first = !node;
      /** @type {Api.Node} */
      const found = await get(`${live.path}/nodes/${encodeURIComponent(id)}`);
      node = found;
      show(heading, describe(found));
      body.hidden = false;
      if (first) {
        openPanel();
      }
    } catch (error) {
      body.hidden = true;
      show(heading, failure(error));
    }
  };
  live.follow("revision", coalesced(load, signal), signal);
  return {
    element: h("div", "page stack", heading, body),
    onQuery(query) {
      tab = query.tab ?? "ports";
      openPanel();
    },
  };
}

/** @param {Api.Node} node */
function describe(node) {
  const onMap = h("a", { class: "button", href: href("map", { node: node.guid }) }, "Show on the map");
  return [
    h("div", "row spread", h("h1", "name", nodeName(node)), onMap),
    facts({
      Type: node.aggregationNode ? "Aggregation node" : words(node.type),
      Description: h("span", "name", node.description),
      GUID: h("code", {}, node.guid),
      LID: node.lid || "None",
      Ports: node.portCount,
    }),
  ];
}
