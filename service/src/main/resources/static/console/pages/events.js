// What happened on the subnet.
import { coalesced } from "../api/pacing.js";
import { h, show } from "../ui/dom.js";
import { words } from "../ui/format.js";
import { PagedTable } from "../ui/paged-table.js";
import { href } from "../ui/route.js";
import { badge, card, empty, portLink, tabs, time } from "../ui/widgets.js";

/** @import { Context, Screen } from "../ui/route.js" */
/** @import { Column, Tone } from "../ui/widgets.js" */

const SEVERITIES = { DEBUG: "Everything", INFO: "Notable", WARNING: "Warnings", ERROR: "Errors" };
const SHOWN_PORTS = 2;

/** @type {Record<string, Tone | undefined>} */
const TONES = { WARNING: "warn", ERROR: "bad" };

/** @param {Api.Event} event */
const kind = ({ type, severity }) => badge(TONES[severity] ?? (type.endsWith("_UP") ? "good" : "plain"), words(type));

/** @type {Column<Api.Event>[]} */
const COLUMNS = [
  { title: "Time", cell: (event) => time(event.time) },
  { title: "Event", cell: kind },
  { title: "What happened", kind: "wide", cell: (event) => event.message },
  { title: "Where", cell: (event) => event.ports.slice(0, SHOWN_PORTS).map((port) => h("div", {}, portLink(port))) },
  { title: "By", cell: (event) => event.actor },
];

/** @param {Api.Event[]} events */
export function eventList(events) {
  const items = events.map((event) =>
    h("li", {}, h("div", "row spread", kind(event), time(event.time)), h("p", "muted clamped", event.message)),
  );
  return items.length ? h("ul", "items", items) : empty("Nothing has happened yet.");
}

/** @param {Context} context @returns {Screen} */
export function eventsPage({ live, signal }) {
  const filter = h("div");
  const events = new PagedTable({
    path: `${live.path}/events`,
    field: "events",
    columns: COLUMNS,
    ifEmpty: "There are no such events.",
  });
  const refresh = coalesced(async () => (events.onFirstPage ? events.load() : undefined), signal, 1000);
  let following = false;
  return {
    element: h("div", "page", card("Events", events.element, filter)),
    onQuery({ least = "INFO" }) {
      show(
        filter,
        tabs("Severity", SEVERITIES, least, (key) => href("events", { least: key })),
      );
      events.load({ minSeverity: least });
      if (!following) {
        following = true;
        live.follow("status", refresh, signal);
      }
    },
  };
}
