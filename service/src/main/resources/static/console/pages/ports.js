// A node's ports, with what they carry.
import { offer } from "../actions/change.js";
import { enable } from "../actions/maintenance.js";
import { list } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useReading } from "../api/reading.js";
import { portLink } from "../components/names.js";
import { table } from "../components/table.js";
import { badge, link, loaded } from "../components/widgets.js";
import { number, portId, rate, words } from "../ui/format.js";
import { href } from "../ui/route.js";

/** @import { Live } from "../api/live.js" */
/** @import { Column } from "../components/table.js" */
/** @typedef {Api.Port & {counters: Api.PortCounters["counters"], lostPeer?: Api.PortRef}} Row */

/** @param {Api.PortCounters.Counter | undefined} bytes */
const gbps = (bytes) => (bytes?.perSecond === undefined ? "" : ((bytes.perSecond * 8) / 1e9).toFixed(1));

/** @param {Api.PortCounters["counters"]} counters */
export function recentErrors(counters) {
  const risen = Object.entries(counters).filter(([, counter]) => Number(counter?.recent) > 0);
  return risen.map(([name, counter]) => badge("warn", `${words(name)}: ${number(counter?.recent ?? 0)}`));
}

/** @param {Row} port */
function state({ state, physicalState, lostPeer }) {
  return state === "DOWN"
    ? badge(lostPeer ? "bad" : "plain", `Down, ${words(physicalState).toLowerCase()}`)
    : badge(state === "ACTIVE" ? "good" : "warn", words(state));
}

/** @param {Row} port */
function cable(port) {
  const text = port.peer ? rate(port) : port.lostPeer && "Missing";
  return [
    text && link(href(`links/${portId(port)}`), text),
    port.physicalState === "DISABLED" && [" ", offer(enable(portId(port), `port ${port.port}`))],
  ];
}

/** @type {Column<Row>[]} */
const COLUMNS = [
  { title: "Port", kind: "number", cell: (port) => port.port },
  { title: "State", cell: state },
  {
    title: "Neighbour",
    cell: ({ peer, lostPeer }) => (peer ? portLink(peer) : lostPeer && ["was ", portLink(lostPeer)]),
  },
  { title: "Link", cell: cable },
  { title: "MTU", kind: "number", cell: (port) => port.width > 0 && port.mtu },
  { title: "VLs", kind: "number", cell: (port) => port.width > 0 && port.virtualLanes },
  { title: "Out, Gb/s", kind: "number", cell: (port) => gbps(port.counters.transmit_data_bytes) },
  { title: "In, Gb/s", kind: "number", cell: (port) => gbps(port.counters.receive_data_bytes) },
  { title: "Recent errors", kind: "wide", cell: (port) => recentErrors(port.counters) },
];

/** @param {Live} live @param {string} node @returns {Promise<Row[]>} */
async function readPorts({ path }, node) {
  const [ports, polled, missing] = await Promise.all([
    list(`${path}/ports`, "ports", { node }),
    list(`${path}/portCounters`, "portCounters", { node }),
    list(`${path}/missing`, "missing", { nodes: node, kind: "LINK" }),
  ]);
  const counters = new Map(polled.map((each) => [each.port.port, each.counters]));
  const ends = missing.flatMap(({ link: gone }) => (gone ? [gone, { a: gone.b, b: gone.a }] : []));
  const lostPeers = new Map(ends.map(({ a, b }) => [portId(a), b]));
  return ports
    .filter((port) => port.port > 0)
    .map((port) => ({ ...port, counters: counters.get(port.port) ?? {}, lostPeer: lostPeers.get(portId(port)) }));
}

/** @param {{guid: string}} props */
export function Ports({ guid }) {
  const live = useLive();
  const ports = useReading(`ports ${guid}`, () => readPorts(live, guid));
  return loaded(ports, (rows) => table(COLUMNS, rows, "No port of this node has answered."));
}
