// A switch's forwarding, hop and multicast tables.
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { portLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, link } from "../components/widgets.js";
import { counted } from "../ui/format.js";
import { href } from "../ui/route.js";

/** @import { Field } from "../components/form.js" */
/** @import { Column } from "../components/table.js" */
/** @import { Route } from "../ui/route.js" */
/** @typedef {{guid: string, route: Route}} Props */

/** @type {Field} */
const DESTINATION = { name: "destination", label: "Destination", placeholder: "Name, GUID or LID" };

const TABLE = /** @type {const} */ ({ ifEmpty: "There are no such entries.", topic: "revision" });
const NO_ROUTE = 255;

/** @param {number} port */
const outPort = (port) => (port === NO_ROUTE ? "no route" : port);

/** `1, 2, 3, 7` becomes "1–3, 7". @param {number[]} ports in rising order */
function ranges(ports) {
  const starts = ports.filter((port, i) => ports[i - 1] !== port - 1);
  const ends = ports.filter((port, i) => ports[i + 1] !== port + 1);
  return starts.map((start, i) => (start === ends[i] ? start : `${start}–${ends[i]}`)).join(", ");
}

/** @param {Api.HopEntry} entry */
function hopsByPort({ ports }) {
  const lengths = [...new Set(ports.map((each) => each.hops))].sort((a, b) => a - b);
  return lengths.map((hops) => {
    const through = ranges(ports.filter((each) => each.hops === hops).map((each) => each.port));
    return h("span", "chip", h("strong", {}, counted(hops, "hop")), ` by ${through}`);
  });
}

/** Whether the switch holds what it should. @param {Api.ListLftEntriesResponse} lft */
function agreement({ differingCount, certain }) {
  if (differingCount) {
    return badge("warn", `${counted(differingCount, "entry differs", "entries differ")} from the plan`);
  }
  return certain ? badge("good", "Acknowledged by the switch") : badge("warn", "Not confirmed by the switch");
}

/** @param {Props} props */
export function Lft({ guid, route }) {
  const path = /** @type {const} */ (`${useLive().path}/switches/${guid}/lft`);
  const { destination, port } = route.query;
  const head = useGet(path, { pageSize: 1 }, "revision").data;
  /** @type {Column<Api.LftEntry>[]} */
  const columns = [
    { title: "LID", kind: "number", cell: (entry) => entry.lid },
    { title: "Destination", cell: (entry) => entry.destination && portLink(entry.destination) },
    {
      title: "Out port",
      kind: "number",
      cell: (entry) => [
        outPort(entry.port),
        entry.intendedPort !== undefined && badge("warn", `should be ${outPort(entry.intendedPort)}`),
      ],
    },
    {
      title: "Route",
      kind: "wide",
      cell: (entry) => entry.destination && link(href("map", { from: guid, to: entry.lid }), "Trace"),
    },
  ];
  return [
    filters([DESTINATION, { name: "port", label: "Out port", type: "number" }], "Filter", head && agreement(head)),
    pagedTable(path, "entries", { ...TABLE, columns, filter: { destination, port }, pageKey: "lftPage" }),
  ];
}

/** @param {Props} props */
export function Hops({ guid, route }) {
  /** @type {Column<Api.HopEntry>[]} */
  const columns = [
    { title: "LID", kind: "number", cell: (entry) => entry.lid },
    { title: "Destination", cell: (entry) => portLink(entry.destination) },
    { title: "Least hops", kind: "number", cell: (entry) => entry.leastHops ?? "no way" },
    { title: "Routed hops", kind: "number", cell: (entry) => entry.routeHops ?? badge("bad", "Does not arrive") },
    { title: "By port", kind: "wide", cell: hopsByPort },
  ];
  const filter = { destination: route.query.destination };
  return [
    filters([DESTINATION]),
    pagedTable(`${useLive().path}/switches/${guid}/hops`, "entries", {
      ...TABLE,
      columns,
      filter,
      pageKey: "hopsPage",
    }),
  ];
}

/** @param {Props} props */
export function Mft({ guid }) {
  /** @type {Column<Api.MftEntry>[]} */
  const columns = [
    { title: "MLID", cell: (entry) => link(href(`groups/${entry.mlid}`), entry.mlid) },
    {
      title: "Out ports",
      kind: "wide",
      cell: (entry) => [
        ranges(entry.ports),
        ranges(entry.ports) !== ranges(entry.intendedPorts) &&
          badge("warn", `should be ${ranges(entry.intendedPorts) || "none"}`),
      ],
    },
  ];
  return pagedTable(`${useLive().path}/switches/${guid}/mft`, "entries", { ...TABLE, columns, pageKey: "mftPage" });
}
