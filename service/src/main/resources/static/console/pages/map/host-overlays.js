// Overlays of some hosts: a job's, with the links of its flows, and a partition's.
import { get, list } from "../../api/client.js";
import { jobLink, linkLink, partitionLink, partitionName, portLink } from "../../components/names.js";
import { facts, link, someOf } from "../../components/widgets.js";
import { counted, percent, portName, words } from "../../ui/format.js";
import { href } from "../../ui/route.js";

/** @import { Live } from "../../api/live.js" */
/** @import { Mark } from "../../map/highlights.js" */
/** @import { Content } from "./overlays.js" */

/** Loads are sums of fractions, so a link that is just full may come out a hair above 1. */
const OVERLOAD = 1.001;

/** @param {Live} live @param {string} id @returns {Promise<Content>} */
export async function readJob(live, id) {
  /** @type {`subnets/${string}/jobs/${string}`} */
  const path = `${live.path}/jobs/${encodeURIComponent(id)}`;
  const [job, links] = await Promise.all([get(path), list(`${path}/links`, "links")]);
  const { speed, speedWithoutRoutes, bottleneck, absentPorts } = job;
  const ports = [
    ...job.rails.flatMap((rail) => rail.ports.map(({ portGuid }) => portGuid)),
    ...new Set(job.flows.flatMap(({ from, to }) => [from, to])),
  ];
  const colourAt = (/** @type {number} */ load) => (load > OVERLOAD ? "--warn" : "--route");
  const role = bottleneck && bottleneck.load > OVERLOAD ? "Bottleneck" : "Busiest link";
  /** @type {Mark[]} */
  const marks = [
    ...links.toReversed().map(({ from, load }) => ({ port: from, colour: colourAt(load), bold: load > OVERLOAD })),
    ...ports.map((node) => ({ node, colour: "--route" })),
  ];
  if (speed !== undefined && ports.length) {
    marks.push({ node: ports[0], colour: "--route", text: `job ${id}: ${percent(speed)} of line rate` });
  }
  if (bottleneck) {
    const text = `${role.toLowerCase()} ${portName(bottleneck.from)}: ${percent(bottleneck.load)} load`;
    marks.push({
      port: bottleneck.from,
      colour: colourAt(bottleneck.load),
      text,
      bold: bottleneck.load > OVERLOAD,
      arrow: true,
    });
  }
  return {
    title: `Job ${id}`,
    marks,
    legend: { "--route": "its hosts and links", "--warn": "overloaded, drawn thick" },
    report: () => [
      facts({
        Speed: speed !== undefined && `${percent(speed)} of line rate`,
        "Without its routes": speedWithoutRoutes !== undefined && percent(speedWithoutRoutes),
        State: words(job.state),
        Hosts: job.hosts.length > 0 && `${job.hosts.length}, on ${counted(job.rails.length, "rail")}`,
        [role]: bottleneck && [linkLink({ a: bottleneck.from, b: bottleneck.to }), ` at ${percent(bottleneck.load)}`],
        "Shared with": bottleneck && someOf(bottleneck.otherJobs, bottleneck.otherJobCount, jobLink),
        "Not in the fabric": someOf(absentPorts, absentPorts.length, portLink),
      }),
      link(href(`jobs/${id}`), "The job's page"),
    ],
  };
}

/** @param {Live} live @param {string} id @returns {Promise<Content>} */
export async function readPartition(live, id) {
  /** @type {`subnets/${string}/partitions/${string}`} */
  const path = `${live.path}/partitions/${encodeURIComponent(id)}`;
  const [partition, members] = await Promise.all([get(path), list(`${path}/members`, "members")]);
  const keywords = members.filter(({ ports }) => !ports.startsWith("0x"));
  const named = members.filter((member) => !keywords.includes(member));
  const unapplied = named.filter(({ state }) => state !== "APPLIED");
  const ports = [
    ...(await portsOf(
      live,
      keywords.map(({ ports }) => ports),
    )),
    ...named.flatMap(({ port }) => port ?? []),
  ];
  return {
    title: `Partition ${partitionName(partition)}`,
    marks: [
      ...ports.map((port) => ({ port, colour: "--route" })),
      ...unapplied.map(({ port }) => ({ port, colour: "--warn", crossed: true })),
    ],
    legend: { "--route": "a member", "--warn": "not in effect, crossed" },
    report: () => [
      facts({
        P_Key: partition.pkey,
        Members: [
          ...keywords.map(({ ports, membership }) => `${ports} (${membership.toLowerCase()})`),
          ...(named.length || !keywords.length ? [counted(named.length, "port")] : []),
        ].join(", "),
        "Not in effect": someOf(unapplied, unapplied.length, ({ port, host, ports, state }) => [
          port?.nodeGuid ? portLink(port) : host || ports,
          `: ${words(state).toLowerCase()}`,
        ]),
      }),
      partitionLink(partition.pkey, "The partition's page"),
    ],
  };
}

/** The ports of hosts and routers that these keywords stand for. @param {Live} live @param {string[]} keywords */
async function portsOf(live, keywords) {
  const types = Object.entries({ ALL_CAS: "ADAPTER", ALL_ROUTERS: "ROUTER" })
    .filter(([keyword]) => keywords.includes(keyword) || keywords.includes("ALL"))
    .map(([, type]) => list(`${live.path}/nodes`, "nodes", { type }));
  const nodes = (await Promise.all(types)).flat().filter((node) => !node.aggregationNode);
  const own = keywords.includes("SELF") && live.subnet?.localPort;
  return [...nodes.flatMap((node) => node.endPorts), ...(own ? [own] : [])];
}
