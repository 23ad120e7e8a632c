// Things to try on a simulated fabric.
import { offer } from "../actions/change.js";
import { startJob } from "../actions/jobs.js";
import { cutCable, restoreCable, slowCable, twinPath } from "../actions/simulator.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { linkLink } from "../components/names.js";
import { badge, card, items } from "../components/widgets.js";
import { naturalOrder, portName } from "../ui/format.js";

const MAX_PAIRS = 16;

/** Hosts of the commonest kind, of which neighbours in rank are far apart, as on a fragmented cluster. @param {Api.Node[]} nodes */
function scatteredHosts(nodes) {
  const names = [...new Set(nodes.map((node) => node.host).filter(Boolean))].sort(naturalOrder);
  const kinds = Map.groupBy(names, (name) => name.replace(/\d+/g, ""));
  const [hosts = []] = [...kinds.values()].sort((a, b) => b.length - a.length);
  const half = Math.floor(hosts.length / 2);
  const pairs = Math.min(half, MAX_PAIRS, Math.max(3, Math.round(half / 4)));
  const firsts = Array.from({ length: pairs }, (_, i) => Math.floor((i * half) / pairs));
  return firsts.flatMap((i) => [hosts[i], hosts[half + i]]).join(",");
}

/** @param {string} state @param {Api.LinkRef} ends */
const damage = (state, ends) =>
  h(
    "li",
    {},
    h(
      "div",
      "row spread",
      h("span", {}, badge("warn", state), " ", linkLink(ends)),
      offer(restoreCable(portName(ends.a))),
    ),
  );

/** @param {{busiest?: Api.LinkRef}} props */
export function Simulator({ busiest }) {
  const live = useLive();
  const twin = useGet(twinPath(live)).data;
  const nodes = useGet(`${live.path}/nodes`, { type: "ADAPTER" }, "once").data?.nodes;
  const jobs = useGet(`${live.path}/jobs`, { pageSize: 1 }).data?.totalSize ?? 0;
  if (!live.may("CutLink") || !twin || !nodes) {
    return undefined;
  }
  const cable = busiest ? portName(busiest.a) : "";
  const buttons = h(
    "div",
    "row",
    offer(cutCable(cable), "Cut a cable"),
    offer(slowCable(cable), "Slow a cable"),
    offer(startJob({ jobId: `training-${jobs + 1}`, hosts: scatteredHosts(nodes) }), "Start a job"),
  );
  return card("Try it", [
    h(
      "div",
      "padded stack",
      h("p", "muted", "This fabric is simulated. Break it, and watch Heddle repair the routes."),
      buttons,
    ),
    items([
      ...twin.cutLinks.map((each) => damage("Cut", each)),
      ...twin.slowLinks.map((each) => damage("Slowed", each)),
    ]),
  ]);
}
