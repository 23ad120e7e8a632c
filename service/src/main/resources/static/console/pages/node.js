// One node, present or missing: its ports, its events and, of a switch, its tables.
import { offer } from "../actions/change.js";
import { acknowledge, drain, endDrain, forget } from "../actions/maintenance.js";
import { failedWith, get, list, page } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet, useReading } from "../api/reading.js";
import { h } from "../components/h.js";
import { linkLink, missingBadge, partitionLink, partitionName } from "../components/names.js";
import { card, facts, heading, linkButton, loaded, someOf, tabs, time } from "../components/widgets.js";
import { nodeName, words } from "../ui/format.js";
import { amended, href } from "../ui/route.js";
import { eventTable } from "./events.js";
import { Ports } from "./ports.js";
import { Hops, Lft, Mft } from "./switch-tables.js";

/** @import { Live } from "../api/live.js" */
/** @import { Child } from "../components/h.js" */
/** @import { Route } from "../ui/route.js" */

const ADAPTER_TABS = { ports: "Ports", events: "Events" };
const SWITCH_TABS = {
  ports: "Ports",
  lft: "Forwarding table",
  hops: "Hop table",
  mft: "Multicast table",
  events: "Events",
};

/** @param {{guid: string}} props */
const Events = ({ guid }) => eventTable(useLive(), { nodes: guid });

/** @type {Map<string, (props: {guid: string, route: Route}) => Child>} */
const PANELS = new Map(Object.entries({ ports: Ports, lft: Lft, hops: Hops, mft: Mft, events: Events }));

/** @param {Live} live @param {string} id @returns {Promise<{node?: Api.Node, missing?: Api.MissingItem}>} */
async function find({ path }, id) {
  try {
    return { node: await get(`${path}/nodes/${id}`) };
  } catch (error) {
    const absent = failedWith(error, "NOT_FOUND")
      ? await page(`${path}/missing`, "missing", { nodes: id }).catch(() => undefined)
      : undefined;
    const missing = absent?.items.find((each) => each.node);
    if (!missing) {
      throw error;
    }
    return { missing };
  }
}

/** @param {{route: Route}} props */
export function NodePage({ route }) {
  const live = useLive();
  const found = useReading(`node ${route.id}`, () => find(live, route.id));
  const content = loaded(found, ({ node, missing }) =>
    h("div", "stack", node ? h(Present, { node, route }) : missing?.node && absent(missing, missing.node)),
  );
  return h("div", "page", content);
}

/** @param {{node: Api.Node, route: Route}} props */
function Present({ node, route }) {
  const { guid } = node;
  const isSwitch = node.type === "SWITCH";
  const titles = isSwitch ? SWITCH_TABS : ADAPTER_TABS;
  const { tab: asked = "" } = route.query;
  const tab = Object.hasOwn(titles, asked) ? asked : "ports";
  return [
    heading(
      nodeName(node),
      linkButton(href("map", { node: guid }), "Show on the map"),
      linkButton(href("why", { hosts: isSwitch ? guid : node.host || guid }), "Diagnose"),
      isSwitch && h(SwitchActions, { node }),
      offer(acknowledge({ kind: isSwitch ? "switch" : "host", id: guid, name: nodeName(node) })),
    ),
    facts({
      Type: node.aggregationNode ? "Aggregation node" : words(node.type),
      Description: h("span", "name", node.description),
      GUID: h("code", {}, guid),
      LID: node.lid || "None",
      Ports: node.portCount,
      Partitions: !isSwitch && h(Partitions, { guid }),
    }),
    h(
      "section",
      "card",
      h(
        "header",
        {},
        tabs("Tables", titles, tab, (key) => amended({ tab: key })),
      ),
      h(PANELS.get(tab) ?? Ports, { guid, route }),
    ),
  ];
}

/** @param {{node: Api.Node}} props */
function SwitchActions({ node }) {
  const { path } = useLive();
  const drains = useReading("all drains", () => list(`${path}/drains`, "drains")).data;
  const drained = drains?.find(({ port }) => port.nodeGuid === node.guid && port.port === 0);
  return [
    linkButton(href("map", { whatif: node.guid }), "What if it fails?"),
    drained && h("span", "muted", `${words(drained.state)}, by ${drained.creator}`),
    drains && offer(drained ? endDrain(drained) : drain({ kind: "switch", id: node.guid, name: nodeName(node) })),
  ];
}

/** @param {{guid: string}} props */
function Partitions({ guid }) {
  const partitions = useGet(`${useLive().path}/partitions`, { member: guid }, "revision").data?.partitions ?? [];
  return partitions.map((each) => h("span", "chip", partitionLink(each.pkey, partitionName(each))));
}

/** @param {Api.MissingItem} missing @param {Api.NodeRef} node */
function absent(missing, node) {
  const subject = /** @type {const} */ ({
    kind: missing.kind === "SWITCH" ? "switch" : "host",
    id: node.guid,
    name: nodeName(node),
  });
  return [
    heading(
      [nodeName(node), " ", missingBadge(missing)],
      linkButton(href("map", { node: node.guid }), "Show on the map"),
      missing.state === "LOST" && offer(acknowledge(subject)),
      offer(forget(subject)),
    ),
    facts({
      "Missing since": time(missing.sinceTime),
      Description: h("span", "name", node.description),
      GUID: h("code", {}, node.guid),
      "Last links": someOf(missing.lastLinks, missing.lastLinks.length, linkLink),
    }),
    card("Events", h(Events, { guid: node.guid })),
  ];
}
