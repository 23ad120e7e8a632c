// Names of nodes, ports, links, jobs and partitions that lead to their pages.
import { idOf, nodeName, portId, portName } from "../ui/format.js";
import { href } from "../ui/route.js";
import { h } from "./h.js";
import { badge, link } from "./widgets.js";

/** @param {Api.NodeRef} node */
export const nodeLink = (node) =>
  h("a", { class: "name", href: href(`nodes/${node.guid}`), title: node.guid }, nodeName(node));

/** @param {Api.PortRef} port */
export const portLink = (port) =>
  h("a", { class: "name", href: href(`nodes/${port.nodeGuid}`), title: port.nodeGuid }, portName(port));

/** @param {Api.LinkRef} ends */
export const linkName = ({ a, b }) => [h("span", "name", portName(a)), " ↔ ", h("span", "name", portName(b))];

/** @param {Api.LinkRef} ends */
export const linkLink = (ends) => link(href(`links/${portId(ends.a)}`), linkName(ends));

/** Port 0 stands for its node, and any other for its link. @param {Api.PortRef} port */
export const placeLink = (port) => (port.port ? link(href(`links/${portId(port)}`), portName(port)) : portLink(port));

/** @type {Record<string, string | undefined>} */
const GROUP_KINDS = { BROADCAST: "IPoIB broadcast", IPV4: "IPv4 multicast", IPV6: "IPv6 multicast" };

/** @param {Api.MulticastGroup} group */
export const groupKind = ({ kind }) => GROUP_KINDS[kind] ?? "Other";

/** @param {string} job its id, or its resource's name */
export const jobLink = (job) => link(href(`jobs/${idOf(job)}`), idOf(job));

/** @param {Api.Partition} partition */
export const partitionName = ({ displayName, pkey }) => displayName || pkey;

/** @param {string} pkey @param {string} text */
export const partitionLink = (pkey, text = pkey) => link(href(`partitions/${pkey}`), text);

/** @param {Api.MissingItem} missing */
export const missingBadge = ({ state }) =>
  state === "LOST" ? badge("bad", "Lost") : badge("plain", `Missing, ${state.toLowerCase()}`);

/** @param {Api.MissingItem} missing */
export const missingName = ({ node, link: ends }) => (node ? nodeLink(node) : ends && linkLink(ends));
