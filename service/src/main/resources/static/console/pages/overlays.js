// What can be laid over the map: a traced path, a multicast tree, or the witness of a finding.
import { get } from "../api/client.js";
import { h } from "../ui/dom.js";
import { counted, nodeName, nodeOf, number, portName, words } from "../ui/format.js";
import { badge, facts, nodeLink, portLink } from "../ui/widgets.js";

/** @import { Live } from "../api/live.js" */
/** @import { Route } from "../map/highlights.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {{title: string, route: Route, report: Child[]}} Overlay */

const MAX_NAMED_MEMBERS = 20;

/** @param {Live} live @param {Record<string, string | undefined>} query @returns {Promise<Overlay | undefined>} */
export async function readOverlay(live, { from, to, group, finding, refused }) {
  if (from && to) {
    return pathOverlay(await get(`${live.path}/paths`, { from, to }));
  }
  if (group) {
    return treeOverlay(await get(`${live.path}/multicastGroups/${encodeURIComponent(group)}/tree`));
  }
  if (finding) {
    /** @type {Api.Routing} */
    const routing = await get(`${live.path}/routing`);
    const verdict = refused ? routing.refusals.find((refusal) => refusal.engine === refused)?.verdict : routing.verdict;
    const found = verdict?.findings[Number(finding)];
    if (!found) {
      throw new Error("The verifier no longer has this finding.");
    }
    return findingOverlay(found, refused);
  }
  return undefined;
}

/** @param {Api.Step[]} steps @param {string} colour */
const drawn = (steps, colour) =>
  steps.map(({ from, to }) => ({ from: from.nodeGuid, to: (to ?? from).nodeGuid, colour }));

/** @param {Api.Step[]} steps */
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

/** @param {Api.Path} path @returns {Overlay} */
function pathOverlay(path) {
  const delivered = path.disposition === "DELIVERED";
  const colour = delivered ? "--route" : "--bad";
  const marks = [
    { node: path.source.nodeGuid, text: `from ${nodeName(nodeOf(path.source))}`, colour },
    { node: path.destination.nodeGuid, text: `to ${nodeName(nodeOf(path.destination))}`, colour },
  ];
  const routed = delivered || path.disposition === "NO_SHARED_PARTITION";
  const outcome = words(path.disposition) + (!routed && path.end ? ` at ${portName(path.end)}` : "");
  const figures =
    routed &&
    facts({
      Hops: path.hops.length,
      SL: path.serviceLevel,
      MTU: path.mtu,
      Rate: `${number(path.rateGbps)} Gb/s`,
      P_Keys: path.pkeys.join(", "),
    });
  return {
    title: "Path",
    route: { steps: drawn(path.hops, colour), directed: true, marks },
    report: [h("p", {}, badge(delivered ? "good" : "bad", outcome)), figures, stepList(path.hops)],
  };
}

/** @param {Api.MulticastTree} tree @returns {Overlay} */
function treeOverlay({ mlid, root, edges, depth, explanation, unserved }) {
  const steps = drawn(
    edges.map(({ parent, child }) => ({ from: parent, to: child })),
    "--route",
  );
  const missed = unserved.slice(0, MAX_NAMED_MEMBERS).map((port) => h("div", {}, portLink(port)));
  return {
    title: `Multicast tree ${mlid}`,
    route: { steps, directed: false, marks: root ? [{ node: root.guid, text: "root", colour: "--route" }] : [] },
    report: root
      ? [
          facts({ Root: nodeLink(root), Depth: depth, Links: edges.length }),
          h("p", "muted", explanation),
          missed.length > 0 && [badge("warn", `${counted(unserved.length, "member")} not reached`), ...missed],
        ]
      : [h("p", "muted", "The group has no members, and so no tree.")],
  };
}

/** @param {Api.Finding} finding @param {string | undefined} refused @returns {Overlay} */
function findingOverlay({ kind, detail, path, cycle }, refused) {
  const whose = refused
    ? `In the tables of ${refused}, which Heddle refused to install.`
    : "In the tables that the switches hold.";
  return {
    title: words(kind),
    route: {
      steps: [...drawn(path, cycle.length ? "--route" : "--bad"), ...drawn(cycle, "--bad")],
      directed: true,
      marks: [],
    },
    report: [
      h("p", {}, whose),
      kind === "CREDIT_LOOP"
        ? h("p", "muted", "Each link can wait for credits of the next, and the last for the first.")
        : h("p", "muted", detail),
      stepList([...path, ...cycle]),
    ],
  };
}
