// Starting sweeps.
import { useState } from "preact/hooks";
import { get, post } from "../api/client.js";
import { useLive } from "../api/live.js";
import { sleep } from "../api/pacing.js";
import { h } from "../components/h.js";
import { button, failure } from "../components/widgets.js";
import { go } from "../ui/route.js";
import { offer } from "./change.js";
import { routeReport } from "./forecast.js";

/** @import { Live } from "../api/live.js" */
/** @import { Change } from "./change.js" */

/** @type {[Api.Sweep.Kind, string, string][]} */
const KINDS = [
  ["LIGHT", "Light sweep", "Asks every switch whether a port has changed, and repairs what has."],
  ["HEAVY", "Heavy sweep", "Reads every node, port and table, and keeps the routes that still work."],
];

/** A small fabric's sweep can end between the two clicks of a double click. */
const LEAST_PENDING_MS = 700;

/** @param {Live} live @param {Api.Sweep.Kind} kind */
async function start(live, kind) {
  const sweep = await post(`${live.path}/sweeps`, { kind });
  go("sweeps", { sweep: sweep.id });
  live.changed();
  return sweep;
}

/** @type {Change} */
const reroute = {
  method: "StartSweep",
  verb: "Reroute",
  title: "Route the whole fabric afresh",
  async preview(_, live) {
    const forecast = await post(`${live.path}:whatIf`, { reroute: true });
    const effect = [
      h("p", {}, "This restores balance. A route that moves can reorder packets."),
      routeReport(forecast),
    ];
    return { effect, apply: () => start(live, "REROUTE") };
  },
};

/** The buttons wait until the sweep that one of them started has ended. */
export function SweepButtons() {
  const live = useLive();
  const [pending, setPending] = useState(/** @type {Api.Sweep.Kind | undefined} */ (undefined));
  const [refusal, setRefusal] = useState(/** @type {unknown} */ (undefined));
  /** @param {Api.Sweep.Kind} kind */
  async function run(kind) {
    setPending(kind);
    setRefusal(undefined);
    const pause = sleep(LEAST_PENDING_MS);
    try {
      const { id } = await start(live, kind);
      // The page shows how the sweep ends, so a wait that fails has nothing to tell.
      await get(`${live.path}/sweeps/${id}`, { wait: true }).catch(() => undefined);
    } catch (error) {
      setRefusal(error);
    }
    await pause;
    setPending(undefined);
  }
  const disabled = pending !== undefined || Boolean(live.failure);
  const buttons = KINDS.map(([kind, label, title]) =>
    button(label, () => run(kind), { title, disabled, "aria-busy": pending === kind }),
  );
  return live.may("StartSweep") && [refusal !== undefined && failure(refusal), buttons, offer(reroute)];
}
