// A switch's forwarding, hop and multicast tables.
import { get } from "../api/client.js";
import { coalesced } from "../api/pacing.js";
import { form, h, show } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { PagedTable } from "../ui/paged-table.js";
import { href } from "../ui/route.js";
import { badge, link, portLink } from "../ui/widgets.js";

/** @import { Context } from "../ui/route.js" */
/** @import { Column } from "../ui/widgets.js" */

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

/**
 * @template T
 * @param {Context} context @param {string} name @param {Column<T>[]} columns
 * @param {HTMLInputElement[]} inputs each named as the filter that it sets
 * @param {Element} [note]
 */
function tablePanel({ live, id, signal }, name, columns, inputs, note) {
  const entries = new PagedTable({
    path: `${live.path}/switches/${id}/${name}`,
    field: "entries",
    columns,
    ifEmpty: "There are no such entries.",
  });
  const filter = () => entries.load(Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()])));
  live.follow(
    "revision",
    coalesced(() => entries.load(), signal),
    signal,
  );
  return h(
    "div",
    {},
    inputs.length > 0 && form("row padded", filter, inputs, h("button", {}, "Filter"), note),
    entries.element,
  );
}

const destinationInput = () =>
  h("input", {
    name: "destination",
    placeholder: "Destination: name, GUID or LID",
    "aria-label": "Destination",
    size: 30,
  });

/** Whether the switch holds what it should. @param {Context} context */
function agreement({ live, id, signal }) {
  const note = h("span");
  const load = async () => {
    /** @type {Api.ListLftEntriesResponse | undefined} */
    const lft = await get(`${live.path}/switches/${id}/lft`, { pageSize: 1 }).catch(() => undefined);
    const differing = lft?.differingCount
      ? badge("warn", `${counted(lft.differingCount, "entry differs", "entries differ")} from the plan`)
      : undefined;
    show(
      note,
      lft &&
        (differing ??
          (lft.certain ? badge("good", "Acknowledged by the switch") : badge("warn", "Not confirmed by the switch"))),
    );
  };
  live.follow("revision", coalesced(load, signal), signal);
  return note;
}

/** @param {Context} context */
export function lftPanel(context) {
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
      cell: (entry) => entry.destination && link(href("map", { from: context.id, to: entry.lid }), "Trace"),
    },
  ];
  const port = h("input", {
    name: "port",
    type: "number",
    min: 0,
    max: NO_ROUTE,
    placeholder: "Out port",
    "aria-label": "Out port",
  });
  return tablePanel(context, "lft", columns, [destinationInput(), port], agreement(context));
}

/** @param {Context} context */
export function hopsPanel(context) {
  /** @type {Column<Api.HopEntry>[]} */
  const columns = [
    { title: "LID", kind: "number", cell: (entry) => entry.lid },
    { title: "Destination", cell: (entry) => portLink(entry.destination) },
    { title: "Least hops", kind: "number", cell: (entry) => entry.leastHops ?? "no way" },
    { title: "Routed hops", kind: "number", cell: (entry) => entry.routeHops ?? badge("bad", "Does not arrive") },
    { title: "By port", kind: "wide", cell: hopsByPort },
  ];
  return tablePanel(context, "hops", columns, [destinationInput()]);
}

/** @param {Context} context */
export function mftPanel(context) {
  /** @type {Column<Api.MftEntry>[]} */
  const columns = [
    { title: "MLID", cell: (entry) => link(href("map", { group: entry.mlid }), entry.mlid) },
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
  return tablePanel(context, "mft", columns, []);
}
