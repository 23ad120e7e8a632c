// What can be done with a selection. Each change is offered only to a caller who may make it.
import { offer } from "../../actions/change.js";
import { acknowledge, drain, endDrain } from "../../actions/maintenance.js";
import { cutCable, restoreCable, slowCable, twinPath } from "../../actions/simulator.js";
import { list } from "../../api/client.js";
import { useLive } from "../../api/live.js";
import { useGet, useReading } from "../../api/reading.js";
import { h } from "../../components/h.js";
import { linkButton } from "../../components/widgets.js";
import { nameOf, ownEnd } from "../../map/graph.js";
import { portId } from "../../ui/format.js";
import { amended, currentRoute } from "../../ui/route.js";
import { NO_OVERLAY } from "./overlays.js";
import { supposed } from "./what-if.js";

/** @import { Target } from "../../actions/forecast.js" */
/** @import { Condition } from "../../map/conditions.js" */
/** @import { Cable, Host, Part, Switch } from "../../map/graph.js" */

/** A host is drained, lost or cut by its cable. @param {{part: Part, condition?: Condition}} props */
export function SelectionActions({ part, condition }) {
  const live = useLive();
  const { data: drains } = useReading("all drains", () => list(`${live.path}/drains`, "drains"));
  const subject = part.kind === "host" ? part.cable : part;
  const isCable = subject.kind === "cable";
  /** @type {Target} */
  const target = { kind: isCable ? "link" : "switch", id: isCable ? subject.id : subject.guid, name: nameOf(subject) };
  const ports = isCable ? [subject.a, subject.b].map(portId) : [`${subject.guid}-0`];
  const drained = drains?.find(({ port }) => ports.includes(portId(port)));
  const present = Boolean(isCable ? subject.link : subject.node);
  const alerts = condition && ["lost", "faulty", "held"].includes(condition.kind);
  return h(
    "div",
    "map-actions",
    present && part.kind !== "cable" && traceButtons(part),
    present && whatIfButton(target),
    drained ? offer(endDrain(drained)) : drains && offer(drain(target)),
    alerts &&
      offer(
        acknowledge(part.kind === "host" && !part.node ? { kind: "host", id: part.guid, name: part.name } : target),
      ),
    isCable && live.subnet?.simulated && h(CableControls, { cable: subject }),
  );
}

/** @param {Switch | Host} part */
function traceButtons(part) {
  const { from, to } = currentRoute().query;
  const hasSeveralPorts = part.kind === "host" && (part.node?.endPorts.length ?? 0) > 1;
  const name = hasSeveralPorts ? ownEnd(part).label : part.name;
  return ["from", "to"].map((end) =>
    linkButton(amended({ ...NO_OVERLAY, from, to, [end]: name }), `Trace ${end} here`),
  );
}

/** @param {Target} target */
function whatIfButton({ id }) {
  const others = supposed(currentRoute().query.whatif);
  const address = amended({ ...NO_OVERLAY, whatif: [...others, id].join() });
  return !others.includes(id) && linkButton(address, others.length ? "Add to the what-if" : "What if it is lost?");
}

/** @param {{cable: Cable}} props */
function CableControls({ cable }) {
  const { data: twin } = useGet(twinPath(useLive()));
  if (!twin) {
    return null;
  }
  const [cut, slow] = [twin.cutLinks, twin.slowLinks].map((links) => links.some(({ a }) => portId(a) === cable.id));
  const end = cable.a.label;
  return [
    cable.link && offer(cutCable(end)),
    cable.link && !slow && offer(slowCable(end)),
    (cut || slow) && offer(restoreCable(end)),
  ];
}
