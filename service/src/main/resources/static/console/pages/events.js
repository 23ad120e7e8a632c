// What happened on the subnet.
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { jobLink, portLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, card, items, loaded, tabs, time } from "../components/widgets.js";
import { instant, words } from "../ui/format.js";
import { amended } from "../ui/route.js";

/** @import { QueryOf } from "../api/client.js" */
/** @import { Live } from "../api/live.js" */
/** @import { Field } from "../components/form.js" */
/** @import { Column } from "../components/table.js" */
/** @import { Tone } from "../components/widgets.js" */
/** @import { Route } from "../ui/route.js" */

const SEVERITIES = { DEBUG: "Everything", INFO: "Notable", WARNING: "Warnings", ERROR: "Errors" };
const SHOWN_PORTS = 2;
const RECENT = 12;

/** @type {Record<string, Tone | undefined>} */
const TONES = { WARNING: "warn", ERROR: "bad" };

/** @type {Field[]} */
const FILTERS = [
  { name: "since", label: "From", type: "datetime-local" },
  { name: "until", label: "Until", type: "datetime-local" },
  { name: "nodes", label: "Node or hosts", placeholder: "leaf01, or gpu[01-08]" },
  { name: "actors", label: "By", placeholder: "A token's name" },
];

/** @param {Api.Event} event */
const kind = ({ type, severity }) => badge(TONES[severity] ?? (type.endsWith("_UP") ? "good" : "plain"), words(type));

/** @param {Api.Event} event */
const where = ({ ports, job }) =>
  [job && jobLink(job), ...ports.slice(0, SHOWN_PORTS).map(portLink)].map((each) => each && h("div", {}, each));

/** @type {Column<Api.Event>[]} */
const COLUMNS = [
  { title: "Time", cell: (event) => time(event.time) },
  { title: "Event", cell: kind },
  { title: "What happened", kind: "wide", cell: (event) => event.message },
  { title: "Where", cell: where },
  { title: "By", cell: (event) => event.actor },
];

/** @param {Live} live @param {QueryOf<Api.ListEventsRequest>} filter */
export const eventTable = ({ path }, filter) =>
  pagedTable(`${path}/events`, "events", {
    columns: COLUMNS,
    filter: { minSeverity: "INFO", ...filter },
    ifEmpty: "There are no such events.",
    pageKey: "eventsPage",
  });

export function RecentEvents() {
  /** @param {Api.Event} event */
  const entry = (event) =>
    h(
      "li",
      { key: event.id },
      h("div", "row spread", kind(event), time(event.time)),
      h("p", "muted clamped", event.message),
    );
  return loaded(useGet(`${useLive().path}/events`, { pageSize: RECENT, minSeverity: "INFO" }), ({ events }) =>
    items(events.map(entry), "Nothing has happened yet."),
  );
}

/** @param {{route: Route}} props */
export function EventsPage({ route }) {
  const live = useLive();
  const { least = "INFO", since, until, nodes, actors } = route.query;
  const filter = { minSeverity: least, startTime: instant(since), endTime: instant(until), nodes, actors };
  const partial = useGet(`${live.path}/events`, { pageSize: 1 }).data?.partial;
  const note = partial && badge("warn", "The database has not been read, so earlier events are lacking");
  const severities = tabs("Severity", SEVERITIES, least, (key) => amended({ least: key, eventsPage: "" }));
  return h("div", "page", card("Events", [filters(FILTERS, "Filter", note), eventTable(live, filter)], severities));
}
