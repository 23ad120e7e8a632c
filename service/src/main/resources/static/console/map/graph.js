// The fabric as the map draws it: switches, with hosts folded into them and parallel cables into trunks.
// What is missing is part of it, so that a loss changes neither the graph's shape nor its layout.
import { naturalOrder, portId } from "../ui/format.js";

/** @typedef {{guid: string, name: string, description: string, node?: Api.Node}} Device `node` is absent while it is missing */
/** @typedef {Device & {kind: "switch", index: number, hosts: Host[], trunks: Trunk[], neighbours: Set<Switch>}} Switch */
/** @typedef {Device & {kind: "host", home: Switch, cable: Cable}} Host one cabled port of an adapter or router */
/** @typedef {{a: Switch, b: Switch, cables: Cable[]}} Trunk */
/**
 * @typedef {object} Cable
 * @property {"cable"} kind
 * @property {string} id the `GUID-PORT` of `a`
 * @property {Api.PortRef} a
 * @property {Api.PortRef} b
 * @property {Api.Link} [link] absent while it is missing
 * @property {Trunk} [trunk] if it joins two switches
 * @property {Host} [host] if it leads to one
 */
/** @typedef {Switch | Host | Cable} Part */

/** @param {Api.LinkRef} link */
export const cableName = ({ a, b }) => [a.label, b.label].sort(naturalOrder).join(" ↔ ");

/** @param {Part} part */
export const nameOf = (part) => (part.kind === "cable" ? cableName(part) : part.name);

/** By description, since a label changes when a namesake leaves. @param {Device} a @param {Device} b */
function byName(a, b) {
  const [first, second] = [a, b].map(({ description }) => description.replace(/^MF\d+;/, ""));
  return naturalOrder(first, second) || naturalOrder(a.guid, b.guid);
}

export class Graph {
  /** In the order of their names. @type {Switch[]} */
  switches;
  /** @type {Trunk[]} */
  trunks = [];
  /** By node GUID. @type {Map<string, Device>} */
  devices = new Map();
  /** By node GUID: a switch itself, or the switch that another node is cabled to. @type {Map<string, Switch>} */
  homes = new Map();
  /** By the `GUID-PORT` of either end. @type {Map<string, Cable>} */
  cables = new Map();
  /** By port GUID. @type {Map<string, Host>} */
  #hosts = new Map();

  /** @param {Api.Node[]} nodes @param {Api.Link[]} links @param {Api.MissingItem[]} missing */
  constructor(nodes, links, missing) {
    // What has been replaced has no place left.
    const gone = missing.filter(({ state }) => state !== "REPLACED");
    const switchGuids = new Set(nodes.filter(({ type }) => type === "SWITCH").map(({ guid }) => guid));
    for (const { node, kind } of gone) {
      if (node) {
        this.devices.set(node.guid, { guid: node.guid, name: node.label, description: node.description });
        if (kind === "SWITCH") {
          switchGuids.add(node.guid);
        }
      }
    }
    for (const node of nodes) {
      this.devices.set(node.guid, { guid: node.guid, name: node.label, description: node.description, node });
    }
    this.switches = [...this.devices.values()]
      .filter(({ guid }) => switchGuids.has(guid))
      .sort(byName)
      .map((device, index) => ({ ...device, kind: "switch", index, hosts: [], trunks: [], neighbours: new Set() }));
    const byGuid = new Map(this.switches.map((each) => [each.guid, each]));
    this.homes = new Map(byGuid);
    for (const cable of this.#index(links, gone)) {
      const [a, b] = [byGuid.get(cable.a.nodeGuid), byGuid.get(cable.b.nodeGuid)];
      if (a && b) {
        this.#addToTrunk(a, b, cable);
      } else {
        this.#addHost(a ?? b, this.devices.get((a ? cable.b : cable.a).nodeGuid), cable);
      }
    }
    for (const each of this.switches) {
      each.hosts.sort(byName);
    }
  }

  /** @param {string} guid of a node, or of a host's port @returns {Switch | Host | undefined} */
  partOf(guid) {
    const home = this.homes.get(guid);
    return home?.guid === guid ? home : (home?.hosts.find((host) => host.guid === guid) ?? this.#hosts.get(guid));
  }

  /** What an address names. @param {{node?: string, link?: string}} selection @returns {Part | undefined} */
  find({ node = "", link }) {
    return link ? this.cables.get(link.toLowerCase()) : this.partOf(node.toLowerCase());
  }

  /** @param {Api.PortRef} port */
  cableAt(port) {
    return this.cables.get(portId(port));
  }

  /** The switches at which a part is drawn. @param {Part} part @returns {Switch[]} */
  switchesOf(part) {
    const guids = part.kind === "cable" ? [part.a.nodeGuid, part.b.nodeGuid] : [part.guid];
    const host = part.kind === "cable" ? part.host : part.kind === "host" && part;
    return host ? [host.home] : guids.flatMap((guid) => this.homes.get(guid) ?? []);
  }

  /** @param {Api.Link[]} links @param {Api.MissingItem[]} gone @returns {Cable[]} in an order that no loss changes */
  #index(links, gone) {
    const all = [
      ...links.map((link) => ({ a: link.a, b: link.b, link })),
      ...gone.flatMap(({ link }) => link ?? []),
      ...gone.flatMap(({ lastLinks }) => lastLinks),
    ];
    for (const each of all) {
      const [id, other] = [portId(each.a), portId(each.b)];
      if (!this.cables.has(id) && !this.cables.has(other)) {
        /** @type {Cable} */
        const cable = { ...each, kind: "cable", id };
        this.cables.set(id, cable).set(other, cable);
      }
    }
    return [...new Set(this.cables.values())].sort(({ a }, { a: b }) =>
      a.nodeGuid === b.nodeGuid ? a.port - b.port : a.nodeGuid < b.nodeGuid ? -1 : 1,
    );
  }

  /** @param {Switch} a @param {Switch} b @param {Cable} cable */
  #addToTrunk(a, b, cable) {
    if (a !== b && !a.neighbours.has(b)) {
      const trunk = { a, b, cables: [] };
      this.trunks.push(trunk);
      a.trunks.push(trunk);
      b.trunks.push(trunk);
      a.neighbours.add(b);
      b.neighbours.add(a);
    }
    cable.trunk = trunkBetween(a, b);
    cable.trunk?.cables.push(cable);
  }

  /** An aggregation node sits on every switch, and is no host. @param {Switch | undefined} home @param {Device | undefined} device @param {Cable} cable */
  #addHost(home, device, cable) {
    if (!home || !device) {
      return;
    }
    if (cable.link || !this.homes.has(device.guid)) {
      this.homes.set(device.guid, home);
    }
    if (!device.node?.aggregationNode) {
      cable.host = { ...device, kind: "host", home, cable };
      home.hosts.push(cable.host);
      this.#hosts.set(ownEnd(cable.host).portGuid, cable.host);
    }
  }
}

/** @param {Host} host */
export const ownEnd = ({ guid, cable }) => (cable.a.nodeGuid === guid ? cable.a : cable.b);

/** @param {Trunk} trunk @param {Switch} end */
export const otherEnd = (trunk, end) => (trunk.a === end ? trunk.b : trunk.a);

/** @param {Switch} a @param {Switch} b */
export const trunkBetween = (a, b) => a.trunks.find((trunk) => otherEnd(trunk, a) === b);
