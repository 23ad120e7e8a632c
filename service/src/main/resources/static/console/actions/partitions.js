// Making and deleting partitions, and changing their members.
import { get, post, remove } from "../api/client.js";
import { h } from "../components/h.js";
import { partitionName } from "../components/names.js";
import { facts, someOf } from "../components/widgets.js";
import { counted, portName } from "../ui/format.js";
import { go } from "../ui/route.js";

/** @import { Live } from "../api/live.js" */
/** @import { Field, Values } from "../components/form.js" */
/** @import { Change } from "./change.js" */

/** @param {string} initial @param {boolean} required @returns {Field} */
const hosts = (initial = "", required = true) => ({
  name: "ports",
  label: "Hosts or ports",
  placeholder: "gpu[01-08],gpu12",
  initial,
  required,
});

/** @type {Field[]} */
const MEMBERSHIP = [
  { name: "membership", label: "Membership", options: { FULL: "Full", LIMITED: "Limited", BOTH: "Both" } },
  { name: "index0", label: "Put the key at index 0", type: "checkbox" },
];

/** @param {Values} values */
const members = ({ ports, membership, index0 }) =>
  ports
    ? [{ ports, membership: /** @type {Api.PartitionMember.Membership} */ (membership), index0: Boolean(index0) }]
    : [];

/** A confined caller may change only the partitions of its ranges. @param {Live} live @param {string} pkey */
export function inScope({ caller }, pkey) {
  const key = Number(pkey) & 0x7fff;
  const ranges = caller?.partitionKeys.map((range) => range.split("-").map(Number)) ?? [];
  return !caller?.confined || ranges.some(([first, last = first]) => first <= key && key <= last);
}

/** @param {Api.Partition} partition as a change would leave it */
function keyReport(partition) {
  const { keyChanges: keys } = partition;
  const name = partitionName(partition);
  if (!keys || !(keys.gainingPortCount || keys.losingPortCount || keys.changingPortCount)) {
    return h(
      "p",
      {},
      `No port in the fabric gains or loses the key of ${name}. It will have ${counted(partition.memberCount, "member")}.`,
    );
  }
  return facts({
    [`Gain the key of ${name}`]: someOf(keys.gainingPorts, keys.gainingPortCount, portName),
    [`Lose the key of ${name}`]: someOf(keys.losingPorts, keys.losingPortCount, portName),
    "Change their membership": someOf(keys.changingPorts, keys.changingPortCount, portName),
  });
}

/** The change is refused if the partition is no longer the one that was previewed. @param {Live} live @param {string} pkey */
const currentEtag = async ({ path }, pkey) => (await get(`${path}/partitions/${pkey}`)).etag;

/** @type {Change} */
export const createPartition = {
  method: "CreatePartition",
  verb: "Create",
  title: "Create a partition",
  fields: [
    { name: "displayName", label: "Name", required: true },
    { name: "pkey", label: "P_Key", placeholder: "Heddle picks one" },
    hosts("", false),
    ...MEMBERSHIP,
    { name: "exclusive", label: "A tenant's: its hosts are in no other tenant's partition", type: "checkbox" },
    { name: "ipoib", label: "With an IPoIB broadcast group", type: "checkbox", initial: "true" },
  ],
  async preview(values, live) {
    const { displayName, exclusive, ipoib } = values;
    const send = (/** @type {string} */ pkey, /** @type {boolean} */ validateOnly) =>
      post(
        `${live.path}/partitions`,
        { displayName, pkey, members: members(values), exclusive: Boolean(exclusive), ipoib: Boolean(ipoib) },
        { validateOnly },
      );
    const planned = await send(values.pkey, true);
    return {
      effect: [facts({ P_Key: planned.pkey }), keyReport(planned)],
      apply: () => send(planned.pkey, false),
      leave: () => go(`partitions/${planned.pkey}`),
    };
  },
};

/** @param {Api.Partition} partition @returns {Change} */
export const addMembers = (partition) => ({
  method: "AddPartitionMembers",
  verb: "Add",
  title: `Add members to ${partitionName(partition)}`,
  fields: [hosts(), ...MEMBERSHIP],
  async preview(values, live) {
    const etag = await currentEtag(live, partition.pkey);
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/partitions/${partition.pkey}:addMembers`, { members: members(values), etag, validateOnly });
    return { effect: keyReport(await send(true)), apply: () => send(false) };
  },
});

/** @param {Api.Partition} partition @param {string} [proposal] @returns {Change} */
export const removeMembers = (partition, proposal) => ({
  method: "RemovePartitionMembers",
  verb: "Remove",
  title: `Remove members from ${partitionName(partition)}`,
  fields: [hosts(proposal)],
  async preview({ ports }, live) {
    const etag = await currentEtag(live, partition.pkey);
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/partitions/${partition.pkey}:removeMembers`, { ports: [ports], etag, validateOnly });
    return { effect: keyReport(await send(true)), apply: () => send(false) };
  },
});

/** @param {Api.Partition} partition @param {Api.Partition[]} others @param {string} [proposal] @returns {Change} */
export const moveMembers = (partition, others, proposal) => ({
  method: "MovePartitionMembers",
  verb: "Move",
  title: `Move members out of ${partitionName(partition)}`,
  fields: [
    hosts(proposal),
    {
      name: "destination",
      label: "To",
      required: true,
      options: { "": "", ...Object.fromEntries(others.map((each) => [each.pkey, partitionName(each)])) },
    },
  ],
  async preview({ ports, destination }, live) {
    const [etag, destinationEtag] = await Promise.all(
      [partition.pkey, destination].map((key) => currentEtag(live, key)),
    );
    const move = { ports: [ports], destination, etag, destinationEtag };
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/partitions/${partition.pkey}:moveMembers`, { ...move, validateOnly });
    const planned = await send(true);
    return { effect: [keyReport(planned.source), keyReport(planned.destination)], apply: () => send(false) };
  },
});

/** @param {Api.Partition} partition @returns {Change} */
export const deletePartition = (partition) => ({
  method: "DeletePartition",
  verb: "Delete",
  title: `Delete ${partitionName(partition)}`,
  async preview(_, live) {
    const { etag, memberCount } = await get(`${live.path}/partitions/${partition.pkey}`);
    const send = (/** @type {boolean} */ validateOnly) =>
      remove(`${live.path}/partitions/${partition.pkey}`, { etag, validateOnly });
    await send(true);
    const { members: first } = await get(`${live.path}/partitions/${partition.pkey}/members`, { pageSize: 8 });
    const names = someOf(first, memberCount, ({ port, host, ports }) => port?.label || host || ports);
    const loss = `The key ${partition.pkey} is taken from ${counted(memberCount, "member")}. Their connections in it break, and its multicast groups end.`;
    return {
      effect: [h("p", "verdict bad", loss), facts({ Members: names })],
      apply: () => send(false),
      leave: () => go("partitions"),
    };
  },
});
