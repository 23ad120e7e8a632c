// The multicast groups, and one group with its members and tree.
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { filters } from "../components/form.js";
import { h } from "../components/h.js";
import { groupKind, nodeLink, partitionLink, portLink } from "../components/names.js";
import { pagedTable } from "../components/table.js";
import { badge, card, facts, heading, link, linkButton, loaded, someOf } from "../components/widgets.js";
import { counted, idOf, number, words } from "../ui/format.js";
import { href } from "../ui/route.js";

/** @import { Column } from "../components/table.js" */
/** @import { Route } from "../ui/route.js" */

/** @type {Record<string, string | undefined>} */
const ORIGINS = { PERMANENT: "Its partition", OPERATOR: "An operator", HOST: "A host" };

/** @param {Api.MulticastGroup} group */
const kind = (group) => badge(group.kind === "BROADCAST" ? "busy" : "plain", groupKind(group));

/** @param {Api.MulticastGroup} group */
const partitionOf = ({ partition, partitionDisplayName, pkey }) =>
  partition ? partitionLink(idOf(partition), partitionDisplayName || pkey) : pkey;

/** @type {Column<Api.MulticastGroup>[]} */
const COLUMNS = [
  { title: "MGID", cell: (group) => link(href(`groups/${group.mgid}`), group.mgid) },
  { title: "Kind", cell: kind },
  { title: "Partition", cell: partitionOf },
  { title: "MLID", cell: (group) => h("code", {}, group.mlid) },
  { title: "Members", kind: "number", cell: (group) => number(group.memberCount) },
  { title: "Made by", kind: "wide", cell: (group) => ORIGINS[group.origin] },
  { title: "", cell: (group) => link(href("map", { group: group.mgid }), "On the map") },
];

/** @type {Column<Api.MulticastMember>[]} */
const MEMBERS = [
  { title: "Port", cell: (member) => portLink(member.port) },
  { title: "Belongs as", cell: (member) => member.joinStates.map(words).join(", ") },
  {
    title: "Joined by",
    kind: "wide",
    cell: (member) =>
      [member.joinedByHost && "the host", member.joinedByOperator && "an operator"].filter(Boolean).join(" and "),
  },
];

/** @param {{route: Route}} props */
export function GroupsPage({ route }) {
  const groups = pagedTable(`${useLive().path}/multicastGroups`, "multicastGroups", {
    columns: COLUMNS,
    filter: { member: route.query.member },
    ifEmpty: "There is no such group.",
  });
  const member = { name: "member", label: "With the host or port", placeholder: "gpu01" };
  return h("div", "page stack", heading("Multicast groups"), h("section", "card", filters([member]), groups));
}

/** @param {Api.MulticastTree} tree */
const treeReport = ({ root, depth, edges, explanation, unserved }) =>
  h(
    "div",
    "padded stack",
    h("p", {}, explanation || "The group has no members, and so no tree."),
    facts({
      Root: root && nodeLink(root),
      Depth: root && counted(depth, "hop"),
      "Links between switches": root && edges.length,
      "Not reached": someOf(unserved, unserved.length, portLink),
    }),
  );

/** @param {{route: Route}} props */
export function GroupPage({ route }) {
  const path = /** @type {const} */ (`${useLive().path}/multicastGroups/${route.id}`);
  const tree = useGet(`${path}/tree`);
  const content = loaded(useGet(path), (group) =>
    h(
      "div",
      "stack",
      heading([group.mgid, " ", kind(group)], linkButton(href("map", { group: group.mgid }), "Show on the map")),
      facts({
        Partition: partitionOf(group),
        MLID: group.mlid,
        Q_Key: group.qkey,
        MTU: group.mtu,
        Rate: `${number(group.rateGbps)} Gb/s`,
        SL: group.serviceLevel,
        "Made by": ORIGINS[group.origin],
      }),
      card("Tree", loaded(tree, treeReport)),
      card("Members", pagedTable(`${path}/members`, "members", { columns: MEMBERS, ifEmpty: "It has no members." })),
    ),
  );
  return h("div", "page", content);
}
