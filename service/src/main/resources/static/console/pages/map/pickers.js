// Lists of what can be laid over the map.
import { list } from "../../api/client.js";
import { useLive } from "../../api/live.js";
import { useGet, useReading } from "../../api/reading.js";
import { h } from "../../components/h.js";
import { partitionName } from "../../components/names.js";
import { failure, link, loaded } from "../../components/widgets.js";
import { counted, idOf, percent, words } from "../../ui/format.js";
import { amend, amended } from "../../ui/route.js";
import { NO_OVERLAY } from "./overlays.js";

/** @import { Route } from "../../ui/route.js" */
/** @typedef {{value: string, text: string, heading?: string}} Choice */

/** A list of thousands is of no use. The pages of jobs, partitions and groups lead here from every one. */
const MAX_CHOICES = 200;
const GROUP_KINDS = { BROADCAST: "Broadcast", IPV4: "IPv4", IPV6: "IPv6", OTHER: "Other" };

/** @param {{query: Route["query"]}} props */
export function Pickers({ query }) {
  const { path } = useLive();
  const jobs = async () =>
    (await list(`${path}/jobs`, "jobs")).map(({ name, speed }) => ({
      value: idOf(name),
      text: idOf(name) + (speed === undefined ? "" : ` · ${percent(speed)}`),
    }));
  const partitions = async () =>
    (await list(`${path}/partitions`, "partitions")).map((each) => ({
      value: idOf(each.name),
      text: partitionName(each),
    }));
  const groups = async () => groupChoices(await list(`${path}/multicastGroups`, "multicastGroups"));
  return [
    h(Picker, { name: "job", label: "Job", chosen: query.job, load: jobs }),
    h(Picker, { name: "partition", label: "Partition", chosen: query.partition, load: partitions }),
    h(Picker, { name: "group", label: "Multicast", chosen: query.group, load: groups }),
  ];
}

/** @param {Api.MulticastGroup[]} groups @returns {Choice[]} */
function groupChoices(groups) {
  return Object.entries(GROUP_KINDS).flatMap(([kind, heading]) =>
    groups
      .filter((group) => group.kind === kind)
      .map(({ mgid, memberCount, partitionDisplayName, pkey }) => {
        const name = kind === "BROADCAST" ? `Broadcast group of ${partitionDisplayName || pkey}` : mgid;
        return { value: mgid, text: `${name} · ${counted(memberCount, "member")}`, heading };
      }),
  );
}

/** @param {{name: string, label: string, chosen?: string, load: () => Promise<Choice[]>}} props */
function Picker({ name, label, chosen = "", load }) {
  const { data, error } = useReading(`map ${name} choices`, load, "revision");
  const all = [...Map.groupBy(data ?? [], ({ heading }) => heading)].map(([heading, choices]) => {
    const options = choices
      .filter(({ value }, i) => i < MAX_CHOICES || value === chosen)
      .map(({ value, text }) => h("option", { key: value, value }, text));
    return heading ? h("optgroup", { label: heading }, options) : options;
  });
  const select = h(
    "select",
    { name, value: chosen, onChange: (event) => amend({ ...NO_OVERLAY, [name]: event.currentTarget.value }) },
    h("option", { value: "" }, data?.length === 0 ? "There are none" : "Choose one"),
    chosen && !data?.some(({ value }) => value === chosen) && h("option", { value: chosen }, chosen),
    all,
  );
  return [h("label", "picker", label, select), !data && error !== undefined && failure(error)];
}

export function Findings() {
  const { path } = useLive();
  return loaded(useGet(`${path}/routing`, {}, "revision"), (routing) => {
    const links = [{ engine: "", verdict: routing.verdict }, ...routing.refusals].flatMap(({ engine, verdict }) =>
      (verdict?.findings ?? []).map(({ kind }, finding) => {
        const text = `${words(kind)} ${finding + 1}${engine && `, in the refused ${engine}`}`;
        return h("div", {}, link(amended({ ...NO_OVERLAY, refused: engine, finding }), text));
      }),
    );
    const ifNone = routing.verdict ? "The verifier has found nothing." : "There are no routes to verify.";
    return links.length ? links : h("p", "muted", ifNone);
  });
}
