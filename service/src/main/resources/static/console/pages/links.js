// Lists of the links, and of the nodes on them, that an operator asks about.
import { expectPresentCabling } from "../actions/cabling.js";
import { offer } from "../actions/change.js";
import { endAcknowledgement, endDrain } from "../actions/maintenance.js";
import { failedWith } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { linkLink, missingBadge, missingName, nodeLink, placeLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, empty, heading, link, loaded, someOf, tabs, time } from "../components/widgets.js";
import { counted, number, percent, portId, words } from "../ui/format.js";
import { amended, href } from "../ui/route.js";

/** @import { Field } from "../components/form.js" */
/** @import { Child } from "../components/h.js" */
/** @import { Route } from "../ui/route.js" */
/** @typedef {{query: Route["query"]}} Props */

/** @type {Field} */
const NODES = { name: "nodes", label: "Node or hosts", placeholder: "leaf01, or gpu[01-08]" };

const KINDS = { "": "Anything", SWITCH: "Switches", HOST: "Adapters", LINK: "Links" };
const SYMPTOMS = { "": "Any", FLAPPING: "Flapping", ERRORS: "Errors", DEGRADED: "Degraded", CONGESTED: "Congested" };
const ORDERS = { utilization: "Rate in use", wait_ticks_per_second: "Wait", recent_error_count: "Errors" };

/** @param {number | undefined} value */
const figure = (value) => value !== undefined && number(value);

/** @param {Props} props */
const Missing = ({ query: { nodes, kind } }) => [
  filters([NODES, { name: "kind", label: "Kind", options: KINDS }]),
  pagedTable(`${useLive().path}/missing`, "missing", {
    filter: { nodes, kind },
    pageKey: "missingPage",
    ifEmpty: "Nothing of the kind is missing.",
    columns: [
      { title: "Kind", cell: ({ kind: each }) => (each === "HOST" ? "Adapter" : words(each)) },
      { title: "Name", cell: missingName },
      { title: "State", cell: missingBadge },
      { title: "Since", cell: (each) => time(each.sinceTime) },
      { title: "Note", kind: "wide", cell: (each) => each.withNode && "A node at one end is missing too." },
    ],
  }),
];

/** @param {Api.UnhealthyLink} bad */
const handling = ({ held, drained, acknowledged }) => [
  held && badge("warn", "Held"),
  drained && badge("plain", "Drained"),
  acknowledged && badge("plain", "Acknowledged"),
];

/** @param {Api.UnhealthyLink.Symptom} symptom */
const symptomLine = ({ kind, usual, detail }) =>
  h("div", {}, badge(usual || kind === "CONGESTED" ? "plain" : "warn", words(kind)), " ", detail);

/** @param {Props} props */
const Bad = ({ query: { nodes, symptom } }) => [
  filters([NODES, { name: "symptom", label: "Symptom", options: SYMPTOMS }]),
  pagedTable(`${useLive().path}/unhealthyLinks`, "unhealthyLinks", {
    filter: { nodes, kind: symptom },
    pageKey: "badPage",
    ifEmpty: "No link has such a symptom.",
    columns: [
      { title: "Link", cell: linkLink },
      { title: "Symptoms", kind: "wide", cell: (bad) => bad.symptoms.map(symptomLine) },
      { title: "Since", cell: (bad) => time(bad.startTime) },
      { title: "Handled", cell: handling },
    ],
  }),
];

/** @param {Props} props */
const Busiest = ({ query: { nodes, order = "utilization" } }) => [
  filters([NODES, { name: "order", label: "Highest first by", options: ORDERS }]),
  pagedTable(`${useLive().path}/linkTraffic`, "linkTraffic", {
    filter: { nodes, orderBy: `${order} desc` },
    pageKey: "busiestPage",
    ifEmpty: "There are no such links.",
    columns: [
      { title: "Link", kind: "wide", cell: linkLink },
      {
        title: "Rate in use",
        kind: "number",
        cell: ({ utilization }) => utilization !== undefined && percent(utilization),
      },
      { title: "→ Gb/s", kind: "number", cell: (each) => figure(each.aToBGbps) },
      { title: "← Gb/s", kind: "number", cell: (each) => figure(each.bToAGbps) },
      { title: "Wait, ticks/s", kind: "number", cell: (each) => figure(each.waitTicksPerSecond) },
      { title: "Recent errors", kind: "number", cell: (each) => number(each.recentErrorCount) },
    ],
  }),
];

/** @type {Record<string, string | undefined>} */
const DRAIN_STATES = {
  DRAINING: "Some tables still use it.",
  DRAINED: "Work can begin.",
  NEEDED: "It carries traffic again, as the only way to some host.",
  ABSENT: "It is not in the fabric.",
};

const Drains = () =>
  pagedTable(`${useLive().path}/drains`, "drains", {
    pageKey: "drainsPage",
    ifEmpty: "Nothing is drained. Drain a link or a switch from its page, or from the map.",
    columns: [
      { title: "What", cell: (drain) => placeLink(drain.port) },
      {
        title: "State",
        cell: ({ state }) => [badge(state === "NEEDED" ? "warn" : "plain", words(state)), " ", DRAIN_STATES[state]],
      },
      { title: "Reason", kind: "wide", cell: (drain) => drain.reason },
      { title: "By", cell: (drain) => drain.creator },
      { title: "Since", cell: (drain) => time(drain.createTime) },
      { title: "", kind: "actions", cell: (drain) => offer(endDrain(drain)) },
    ],
  });

const Acknowledged = () =>
  pagedTable(`${useLive().path}/acknowledgements`, "acknowledgements", {
    pageKey: "knownPage",
    ifEmpty: "Nothing is acknowledged.",
    columns: [
      { title: "What", cell: ({ ports }) => someOf(ports, ports.length, placeLink, 4) },
      { title: "Reason", kind: "wide", cell: (known) => known.reason },
      { title: "By", cell: (known) => known.creator },
      { title: "Until", cell: (known) => time(known.expireTime) },
      { title: "", kind: "actions", cell: (known) => offer(endAcknowledgement(known), "End") },
    ],
  });

function Cabling() {
  const { path } = useLive();
  const expected = useGet(`${path}/expectedTopology`);
  const summary = (/** @type {string} */ text) =>
    h("div", "row spread padded", h("p", "muted", text), offer(expectPresentCabling));
  if (failedWith(expected.error, "NOT_FOUND")) {
    return [
      summary("No topology is expected."),
      empty("Once one is, cables that are missing, extra, moved or slow are listed here."),
    ];
  }
  const faults = pagedTable(`${path}/cablingFaults`, "cablingFaults", {
    pageKey: "cablingPage",
    ifEmpty: "Every cable is as expected.",
    columns: [
      { title: "Fault", cell: (fault) => badge("warn", words(fault.kind)) },
      { title: "Detail", kind: "wide", cell: (fault) => fault.detail },
      { title: "In the fabric", cell: (fault) => fault.actual && linkLink(fault.actual) },
    ],
  });
  return loaded(expected, ({ linkCount }) => [summary(`${counted(linkCount, "link")} are expected.`), faults]);
}

const WeakPoints = () =>
  pagedTable(`${useLive().path}/weakPoints`, "weakPoints", {
    filter: { indirectOnly: true },
    pageKey: "weakPage",
    topic: "revision",
    ifEmpty: "No single link or switch would cut off more than the hosts that are plugged into it.",
    columns: [
      {
        title: "The loss of",
        cell: (point) => (point.link ? linkLink(point.link) : point.switch && nodeLink(point.switch)),
      },
      { title: "Cuts off", cell: (point) => counted(point.hostCount, "host port") },
      {
        title: "",
        kind: "wide",
        cell: (point) =>
          link(href("map", { whatif: point.link ? portId(point.link.a) : point.switch?.guid }), "Show who"),
      },
    ],
  });

/** @type {Record<string, [string, (props: Props) => Child]>} */
const TABS = {
  busiest: ["Busiest", Busiest],
  bad: ["Bad", Bad],
  missing: ["Missing", Missing],
  drains: ["Drains", Drains],
  acknowledged: ["Acknowledged", Acknowledged],
  cabling: ["Cabling", Cabling],
  weak: ["Weak points", WeakPoints],
};

/** @param {{route: Route}} props */
export function LinksPage({ route: { query } }) {
  const tab = query.tab && Object.hasOwn(TABS, query.tab) ? query.tab : "busiest";
  const titles = Object.fromEntries(Object.entries(TABS).map(([key, [title]]) => [key, title]));
  const choices = tabs("Lists", titles, tab, (key) => amended({ tab: key }));
  return h(
    "div",
    "page stack",
    heading("Links"),
    h("section", "card", h("header", {}, choices), h(TABS[tab][1], { query })),
  );
}
