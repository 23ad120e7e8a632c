// The fabric as the map draws it: switches, with hosts folded into them and parallel cables into trunks.
import { naturalOrder, nodeName } from "../ui/format.js";

/** @typedef {{index: number, node: Api.Node, name: string, hosts: Host[], trunks: Trunk[], neighbours: Set<Switch>}} Switch */
/** @typedef {{node: Api.Node, name: string, home: Switch, links: Api.Link[]}} Host */
/** @typedef {{a: Switch, b: Switch, links: Api.Link[]}} Trunk */

export class Graph {
  /** In the order of their names. @type {Switch[]} */
  switches;
  /** @type {Trunk[]} */
  trunks = [];
  /** By node GUID: a switch itself, or the switch that another node is cabled to. @type {Map<string, Switch>} */
  homes = new Map();

  /** @param {Api.Node[]} nodes @param {Api.Link[]} links */
  constructor(nodes, links) {
    this.nodes = new Map(nodes.map((node) => [node.guid, node]));
    this.switches = nodes
      .filter((node) => node.type === "SWITCH")
      .map((node) => ({ node, name: nodeName(node) }))
      .sort((a, b) => naturalOrder(a.name, b.name))
      .map((named, index) => ({ ...named, index, hosts: [], trunks: [], neighbours: new Set() }));
    const byGuid = new Map(this.switches.map((each) => [each.node.guid, each]));
    this.homes = new Map(byGuid);
    for (const link of links) {
      const [a, b] = [byGuid.get(link.a.nodeGuid), byGuid.get(link.b.nodeGuid)];
      if (a && b) {
        this.#addCable(a, b, link);
      } else {
        this.#addHost(a ?? b, this.nodes.get((a ? link.b : link.a).nodeGuid), link);
      }
    }
    for (const each of this.switches) {
      each.hosts.sort((a, b) => naturalOrder(a.name, b.name));
    }
  }

  /** @param {Switch} a @param {Switch} b @param {Api.Link} link */
  #addCable(a, b, link) {
    if (a.neighbours.has(b)) {
      trunkBetween(a, b)?.links.push(link);
    } else if (a !== b) {
      const trunk = { a, b, links: [link] };
      this.trunks.push(trunk);
      a.trunks.push(trunk);
      b.trunks.push(trunk);
      a.neighbours.add(b);
      b.neighbours.add(a);
    }
  }

  /** An aggregation node sits on every switch, and is no host. @param {Switch | undefined} home @param {Api.Node | undefined} node @param {Api.Link} link */
  #addHost(home, node, link) {
    if (home && node) {
      this.homes.set(node.guid, home);
      if (!node.aggregationNode) {
        home.hosts.push({ node, name: nodeName(node), home, links: [link] });
      }
    }
  }
}

/** @param {Trunk} trunk @param {Switch} end */
export const otherEnd = (trunk, end) => (trunk.a === end ? trunk.b : trunk.a);

/** @param {Switch} a @param {Switch} b */
export const trunkBetween = (a, b) => a.trunks.find((trunk) => otherEnd(trunk, a) === b);
