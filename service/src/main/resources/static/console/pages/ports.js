// A node's ports, with what they carry.
import { list } from "../api/client.js";
import { coalesced } from "../api/pacing.js";
import { h, show } from "../ui/dom.js";
import { number, words } from "../ui/format.js";
import { badge, empty, failure, portLink, table } from "../ui/widgets.js";

/** @import { Context } from "../ui/route.js" */
/** @import { Column } from "../ui/widgets.js" */
/** @typedef {Api.Port & {counters: Record<string, Api.Counter | undefined>}} Row */

/** @param {Api.Counter | undefined} bytes */
const gbps = (bytes) => (bytes?.perSecond === undefined ? "" : ((bytes.perSecond * 8) / 1e9).toFixed(1));

/** @param {Row} port */
function recentErrors({ counters }) {
  const risen = Object.entries(counters).filter(([, counter]) => Number(counter?.recent) > 0);
  return risen.map(([name, counter]) => badge("warn", `${words(name)}: ${number(counter?.recent ?? 0)}`));
}

/** @param {Row} port */
function state({ state, physicalState }) {
  return state === "DOWN"
    ? badge("plain", `Down, ${words(physicalState).toLowerCase()}`)
    : badge(state === "ACTIVE" ? "good" : "warn", words(state));
}

/** @type {Column<Row>[]} */
const COLUMNS = [
  { title: "Port", kind: "number", cell: (port) => port.port },
  { title: "State", cell: state },
  { title: "Neighbour", cell: (port) => port.peer && portLink(port.peer) },
  { title: "Link", cell: (port) => port.width > 0 && `${port.width}x ${port.speed}, ${number(port.rateGbps)} Gb/s` },
  { title: "MTU", kind: "number", cell: (port) => port.width > 0 && port.mtu },
  { title: "VLs", kind: "number", cell: (port) => port.width > 0 && port.virtualLanes },
  { title: "Out, Gb/s", kind: "number", cell: (port) => gbps(port.counters.transmit_data_bytes) },
  { title: "In, Gb/s", kind: "number", cell: (port) => gbps(port.counters.receive_data_bytes) },
  { title: "Recent errors", kind: "wide", cell: recentErrors },
];

/** @param {Context} context */
export function portsPanel({ live, id, signal }) {
  const panel = h("div", {}, empty("Loading…"));
  const load = async () => {
    try {
      /** @type {[Api.Port[], Api.PortCounters[]]} */
      const [ports, polled] = await Promise.all([
        list(`${live.path}/ports`, "ports", { node: id }),
        list(`${live.path}/portCounters`, "portCounters", { node: id }),
      ]);
      const counters = new Map(polled.map((each) => [each.port.port, each.counters]));
      const rows = ports
        .filter((port) => port.port > 0)
        .map((port) => ({ ...port, counters: counters.get(port.port) ?? {} }));
      show(panel, table(COLUMNS, rows, "No port of this node has answered."));
    } catch (error) {
      show(panel, failure(error));
    }
  };
  live.follow("status", coalesced(load, signal, 1000), signal);
  return panel;
}
