// Overlays that follow links: a traced path, a multicast tree, and the witness of a finding.
import { get } from "../../api/client.js";
import { h } from "../../components/h.js";
import { nodeLink, portLink } from "../../components/names.js";
import { badge, facts, link, someOf } from "../../components/widgets.js";
import { counted, number, portName, words } from "../../ui/format.js";
import { href } from "../../ui/route.js";

/** @import { Live } from "../../api/live.js" */
/** @import { Mark } from "../../map/highlights.js" */
/** @import { Content } from "./overlays.js" */
/** @typedef {{from: Api.PortRef, to?: Api.PortRef, virtualLane?: number}} Step */

/** @param {Step[]} steps @param {string} colour @returns {Mark[]} */
const arrows = (steps, colour) => steps.map(({ from }) => ({ port: from, colour, arrow: true }));

/** @param {Step[]} steps */
function stepList(steps) {
  const items = steps.map(({ from, to, virtualLane }) =>
    h(
      "li",
      {},
      portLink(from),
      " → ",
      to ? portLink(to) : "no cable",
      virtualLane !== undefined && h("span", "muted", ` VL\u00a0${virtualLane}`),
    ),
  );
  return items.length > 0 && h("ol", "steps", items);
}

/** @param {Live} live @param {string} from @param {string} to @returns {Promise<Content>} */
export async function readPath(live, from, to) {
  const path = await get(`${live.path}/paths`, { from, to });
  const delivered = path.disposition === "DELIVERED";
  const colour = delivered ? "--route" : "--bad";
  const routed = delivered || path.disposition === "NO_SHARED_PARTITION";
  const outcome = words(path.disposition) + (!routed && path.end ? ` at ${portName(path.end)}` : "");
  const figures = {
    Hops: path.hops.length,
    SL: path.serviceLevel,
    MTU: path.mtu,
    Rate: `${number(path.rateGbps)} Gb/s`,
    P_Keys: path.pkeys.join(", "),
  };
  return {
    title: "Path",
    marks: [
      ...arrows(path.hops, colour),
      { port: path.destination, text: `to ${portName(path.destination)}`, colour },
      { port: path.source, text: `from ${portName(path.source)}`, colour },
    ],
    report: () => [
      h("p", {}, badge(delivered ? "good" : "bad", outcome)),
      routed && facts(figures),
      stepList(path.hops),
    ],
  };
}

/** @param {Live} live @param {string} id an MGID or MLID @returns {Promise<Content>} */
export async function readTree(live, id) {
  /** @type {`subnets/${string}/multicastGroups/${string}`} */
  const path = `${live.path}/multicastGroups/${encodeURIComponent(id)}`;
  const [group, { mlid, root, edges, depth, explanation, unserved }] = await Promise.all([
    get(path),
    get(`${path}/tree`),
  ]);
  return {
    title: `${group.kind === "BROADCAST" ? "Broadcast" : "Multicast"} tree ${mlid}`,
    marks: [
      ...edges.map(({ parent }) => ({ port: parent, colour: "--route" })),
      ...unserved.map((port) => ({ port, colour: "--warn", crossed: true })),
      ...(root ? [{ node: root.guid, text: `root ${root.label}`, colour: "--route" }] : []),
    ],
    report: () => [
      facts({
        Group: link(href(`groups/${group.mgid}`), group.mgid),
        Partition: group.partitionDisplayName || group.pkey,
        Members: group.memberCount,
        ...(root && { Root: nodeLink(root), Depth: depth, Links: edges.length }),
      }),
      h("p", "muted", root ? explanation : "The group has no members, and so no tree."),
      unserved.length > 0 && h("p", {}, badge("warn", `${counted(unserved.length, "member")} not reached`)),
      someOf(unserved, unserved.length, portLink),
    ],
  };
}

/** @param {Live} live @param {number} index @param {string | undefined} refused an engine @returns {Promise<Content>} */
export async function readFinding(live, index, refused) {
  const routing = await get(`${live.path}/routing`);
  const verdict = refused ? routing.refusals.find(({ engine }) => engine === refused)?.verdict : routing.verdict;
  const finding = verdict?.findings[index];
  if (!finding) {
    throw new Error("The verifier no longer has this finding.");
  }
  const { kind, detail, path, cycle } = finding;
  const whose = refused
    ? `In the tables of ${refused}, which Heddle refused to install.`
    : "In the tables that the switches hold.";
  const why =
    kind === "CREDIT_LOOP" ? "Each link can wait for credits of the next, and the last for the first." : detail;
  return {
    title: words(kind),
    marks: [...arrows(path, cycle.length ? "--route" : "--bad"), ...arrows(cycle, "--bad")],
    report: () => [h("p", {}, whose), h("p", "muted", why), stepList([...path, ...cycle])],
  };
}
