// One link, present or missing: its ends, what it carries and for whom, its past, and what can be done about it.
import { offer } from "../actions/change.js";
import { acknowledge, disable, drain, enable, endAcknowledgement, endDrain, forget } from "../actions/maintenance.js";
import { cutCable, restoreCable, slowCable, twinPath } from "../actions/simulator.js";
import { failedWith, get, list } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet, useReading } from "../api/reading.js";
import { h } from "../components/h.js";
import { jobLink, linkName, missingBadge, portLink } from "../components/names.js";
import { pagedTable, table } from "../components/table.js";
import { badge, card, facts, heading, item, items, link, linkButton, loaded, time } from "../components/widgets.js";
import { number, portId, portName, rate, words } from "../ui/format.js";
import { href } from "../ui/route.js";
import { eventTable } from "./events.js";
import { TrafficCharts } from "./link-charts.js";
import { recentErrors } from "./ports.js";

/** @import { Live } from "../api/live.js" */
/** @import { Column } from "../components/table.js" */
/** @import { Route } from "../ui/route.js" */
/** @typedef {Awaited<ReturnType<typeof readLink>>} Standing */

/** Something that need not exist. @template T @param {Promise<T>} reading */
const ifAny = (reading) =>
  reading.catch((error) => (failedWith(error, "NOT_FOUND") ? undefined : Promise.reject(error)));

/** @param {Live} live @param {string} id */
async function readLink({ path }, id) {
  const present = await ifAny(get(`${path}/links/${id}`));
  const missing = present ? undefined : (await get(`${path}/missing`, { nodes: id, kind: "LINK" })).missing.at(0);
  // For what is neither, the server's refusal says why.
  const ends = present ?? missing?.link ?? (await get(`${path}/links/${id}`));
  const ids = [ends.a, ends.b].map(portId);
  const isThis = (/** @type {Api.PortRef} */ port) => ids.includes(portId(port));
  const [ports, counters, drains, acknowledgements, unhealthy] = await Promise.all([
    Promise.all(ids.map((end) => ifAny(get(`${path}/ports/${end}`)))),
    Promise.all(ids.map((end) => present && ifAny(get(`${path}/portCounters/${end}`)))),
    list(`${path}/drains`, "drains"),
    list(`${path}/acknowledgements`, "acknowledgements"),
    present && get(`${path}/unhealthyLinks`, { nodes: ends.a.nodeGuid }),
  ]);
  return {
    ends,
    present,
    missing,
    ports,
    counters,
    drained: drains.find((each) => isThis(each.port)),
    known: acknowledgements.find((each) => each.ports.some(isThis)),
    trouble: unhealthy?.unhealthyLinks.find((each) => isThis(each.a)),
  };
}

/** @type {Column<Api.LinkUser>[]} */
const USERS = [
  { title: "From", cell: (user) => portLink(user.source) },
  { title: "To", cell: (user) => portLink(user.destination) },
  { title: "Enters at", cell: (user) => portName(user.entry) },
  {
    title: "Route",
    kind: "wide",
    cell: (user) => link(href("map", { from: portName(user.source), to: portName(user.destination) }), "Trace"),
  },
];

/** @type {Column<Api.LinkRecord.Episode>[]} */
const EPISODES = [
  { title: "From", cell: (episode) => time(episode.startTime) },
  { title: "Until", cell: (episode) => time(episode.endTime) ?? "now" },
  { title: "What", cell: (episode) => badge(episode.endTime ? "plain" : "warn", words(episode.kind)) },
  { title: "Detail", kind: "wide", cell: (episode) => episode.detail },
  { title: "Jobs hit", cell: (episode) => episode.jobs.map((job) => h("div", {}, jobLink(job))) },
];

/** @param {{route: Route}} props */
export function LinkPage({ route }) {
  const live = useLive();
  const reading = useReading(`link ${route.id}`, () => readLink(live, route.id));
  return h(
    "div",
    "page",
    loaded(reading, (standing) => h(Link, { standing })),
  );
}

/** @param {{standing: Standing}} props */
function Link({ standing }) {
  const live = useLive();
  const { ends, present, missing } = standing;
  const id = portId(ends.a);
  const state = present
    ? badge(present.state === "ACTIVE" ? "good" : "warn", words(present.state))
    : missing && missingBadge(missing);
  const records = useGet(`${live.path}/linkRecords`, { links: id });
  const episodes = loaded(records, ({ linkRecords: [record] }) =>
    table(EPISODES, record?.episodes.toReversed() ?? [], "Nothing has gone wrong with it."),
  );
  const users = pagedTable(`${live.path}/links/${id}/users`, "users", {
    columns: USERS,
    ifEmpty: "No route between adapters crosses it.",
    topic: "revision",
    pageKey: "usersPage",
  });
  return h(
    "div",
    "stack",
    heading([linkName(ends), " ", state], linkButton(href("map", { link: id }), "Show on the map"), actions(standing)),
    facts({
      Rate: present && rate(present),
      MTU: present?.mtu,
      VLs: present?.virtualLanes,
      "Missing since": time(missing?.sinceTime),
      "Times down": records.data && number(records.data.linkRecords.at(0)?.downCount ?? 0),
    }),
    live.subnet?.simulated && live.may("CutLink") && h(SimulatedCable, { ends }),
    remarks(standing),
    card("Ends", endsTable(standing)),
    present && card("Traffic", h(TrafficCharts, { link: present })),
    card("History", episodes),
    card("Events", eventTable(live, { links: id })),
    present && card("Who uses it", users),
  );
}

/** @param {Standing} standing */
function actions({ ends, present, ports, drained, known }) {
  const target = /** @type {const} */ ({
    kind: "link",
    id: portId(ends.a),
    name: `${portName(ends.a)} ↔ ${portName(ends.b)}`,
  });
  const disabled = ports.find((port) => port?.physicalState === "DISABLED");
  return [
    present && linkButton(href("map", { whatif: target.id }), "What if it fails?"),
    offer(drained ? endDrain(drained) : drain(target)),
    present ? offer(disable(target)) : disabled && offer(enable(portId(disabled), target.name)),
    offer(known ? endAcknowledgement(known) : acknowledge(target)),
    !present && offer(forget(target)),
  ];
}

/** @param {{ends: Api.LinkRef}} props */
function SimulatedCable({ ends }) {
  const twin = useGet(twinPath(useLive())).data;
  const end = portName(ends.a);
  const damaged = twin && [...twin.cutLinks, ...twin.slowLinks].some((each) => portId(each.a) === portId(ends.a));
  const changes = damaged ? [restoreCable(end)] : [cutCable(end), slowCable(end)];
  return (
    twin &&
    h(
      "div",
      "row",
      h("span", "muted", "This cable is simulated."),
      changes.map((change) => offer(change)),
    )
  );
}

/** @param {Standing} standing */
function remarks({ trouble, drained, known }) {
  const hold = trouble?.hold;
  const entries = [
    ...(trouble?.symptoms ?? []).map(({ kind, usual, port, detail }) =>
      item(usual || kind === "CONGESTED" ? "plain" : "warn", words(kind), portName(port), detail),
    ),
    hold &&
      item("warn", hold.state === "HELD" ? "Held out of routing" : "Still in use", time(hold.startTime), hold.detail),
    drained &&
      item(
        drained.state === "NEEDED" ? "warn" : "plain",
        words(drained.state),
        `by ${drained.creator}`,
        drained.reason,
      ),
    known && item("plain", "Acknowledged", [`by ${known.creator}, until `, time(known.expireTime)], known.reason),
  ].filter(Boolean);
  return entries.length > 0 && card("Condition", items(entries));
}

/** @param {Standing} standing */
function endsTable({ ends, ports, counters }) {
  const rows = [ends.a, ends.b].map((end, i) => ({ end, port: ports[i], counters: counters[i]?.counters ?? {} }));
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    { title: "Port", cell: ({ end }) => portLink(end) },
    { title: "Node GUID", cell: ({ end }) => h("code", {}, end.nodeGuid) },
    { title: "LID", kind: "number", cell: ({ end }) => end.lid || "" },
    {
      title: "State",
      cell: ({ port }) => (port ? `${words(port.state)}, ${words(port.physicalState).toLowerCase()}` : "Missing"),
    },
    { title: "Recent errors", kind: "wide", cell: (row) => recentErrors(row.counters) },
  ];
  return table(columns, rows, "");
}
