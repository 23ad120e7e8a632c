// The partitions, and one partition with its members.
import { offer } from "../actions/change.js";
import {
  addMembers,
  createPartition,
  deletePartition,
  inScope,
  moveMembers,
  removeMembers,
} from "../actions/partitions.js";
import { list } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet, useReading } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { partitionLink, partitionName, portLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, card, facts, heading, link, linkButton, loaded, someOf } from "../components/widgets.js";
import { counted, number, words } from "../ui/format.js";
import { href } from "../ui/route.js";
import { eventTable } from "./events.js";

/** @import { Column } from "../components/table.js" */
/** @import { Route } from "../ui/route.js" */

const DEFAULT_PKEY = "0x7fff";

/** @type {Record<string, string | undefined>} */
const STATES = {
  ABSENT: "It gets the key when it is in the fabric.",
  PENDING: "The tables are not written yet.",
  INDEX0_TAKEN: "It has the key, but another is at index 0.",
  KEPT: "Another manager's keys stand until they are imported or confirmed.",
  TABLE_FULL: "Its table has no free slot.",
  REPLACED: "Another adapter is cabled where it was:",
};

/** @param {Api.Partition} partition */
const standing = ({ unappliedMemberCount: count }) =>
  count ? badge("warn", `${number(count)} not applied`) : badge("good", "Applied");

/** @type {Column<Api.Partition>[]} */
const COLUMNS = [
  { title: "Partition", cell: (each) => partitionLink(each.pkey, partitionName(each)) },
  { title: "P_Key", cell: (each) => h("code", {}, each.pkey) },
  { title: "Members", kind: "number", cell: (each) => number(each.memberCount) },
  { title: "State", cell: standing },
  {
    title: "Kind",
    kind: "wide",
    cell: (each) => [each.exclusive && badge("plain", "Tenant"), each.ipoib && badge("plain", "IPoIB")],
  },
  { title: "", cell: (each) => link(href("map", { partition: each.pkey }), "On the map") },
];

/** @param {{route: Route}} props */
export function PartitionsPage({ route }) {
  const partitions = pagedTable(`${useLive().path}/partitions`, "partitions", {
    columns: COLUMNS,
    filter: { member: route.query.member },
    ifEmpty: "There is no such partition.",
  });
  return h(
    "div",
    "page stack",
    heading("Partitions", offer(createPartition, "Create a partition")),
    h(
      "section",
      "card",
      filters([{ name: "member", label: "With the host or port", placeholder: "gpu01" }]),
      partitions,
    ),
  );
}

/** @param {Api.PartitionMember} member */
const memberState = ({ state, replacement, unenforcedPortCount }) => [
  badge(state === "APPLIED" ? "good" : state === "ABSENT" ? "plain" : "warn", words(state)),
  " ",
  STATES[state],
  replacement && [" ", portLink(replacement)],
  unenforcedPortCount > 0 && ` No switch checks the packets of ${counted(unenforcedPortCount, "port")}.`,
];

/** @param {{route: Route}} props */
export function PartitionPage({ route }) {
  const partition = useGet(`${useLive().path}/partitions/${route.id}`);
  return h(
    "div",
    "page",
    loaded(partition, (each) => h(Partition, { partition: each })),
  );
}

/** @param {{partition: Api.Partition}} props */
function Partition({ partition }) {
  const live = useLive();
  const { pkey } = partition;
  const all = useReading("all partitions", () => list(`${live.path}/partitions`, "partitions")).data ?? [];
  const others = all.filter((each) => each.pkey !== pkey && inScope(live, each.pkey));
  const mine = inScope(live, pkey);
  const exits = (/** @type {string} */ proposal) =>
    mine && [
      others.length > 0 && offer(moveMembers(partition, others, proposal)),
      offer(removeMembers(partition, proposal)),
    ];
  const members = pagedTable(`${live.path}/partitions/${pkey}/members`, "members", {
    ifEmpty: "It has no members.",
    columns: [
      { title: "Member", cell: ({ port, host, ports }) => (port?.nodeGuid ? portLink(port) : host || ports) },
      { title: "Port GUID", cell: ({ ports }) => ports.startsWith("0x") && h("code", {}, ports) },
      { title: "Membership", cell: ({ membership, index0 }) => words(membership) + (index0 ? ", at index 0" : "") },
      {
        title: "Ports with the key",
        kind: "number",
        cell: (each) => `${number(each.appliedPortCount)} of ${number(each.portCount)}`,
      },
      { title: "State", kind: "wide", cell: memberState },
      { title: "", kind: "actions", cell: (each) => exits(each.host || each.ports) },
    ],
  });
  return h(
    "div",
    "stack",
    heading(
      [partitionName(partition), " ", standing(partition)],
      linkButton(href("map", { partition: pkey }), "Show on the map"),
      mine && pkey !== DEFAULT_PKEY && offer(deletePartition(partition)),
    ),
    facts({
      P_Key: h("code", {}, pkey),
      Kind: partition.exclusive ? "A tenant's: its hosts are in no other tenant's" : "Shared",
      IPoIB: partition.ipoib ? `MTU ${partition.mtu}, ${number(partition.rateGbps)} Gb/s` : "None",
      SL: partition.serviceLevel,
      "Multicast groups": partition.multicastGroups.map((mgid) => h("div", {}, link(href(`groups/${mgid}`), mgid))),
      "Still hold its key": someOf(partition.pendingRemovals, partition.pendingRemovalCount, portLink),
    }),
    card("Members", members, h("div", "buttons", mine && offer(addMembers(partition)), exits(""))),
    card("Events", eventTable(live, { partitions: pkey })),
  );
}
