// What can be done to a simulated fabric: the demo, or a twin.
import { post, remove } from "../api/client.js";
import { h } from "../components/h.js";
import { counted } from "../ui/format.js";
import { forecastLoss, forecastReport } from "./forecast.js";

/** @import { Live } from "../api/live.js" */
/** @import { Field } from "../components/form.js" */
/** @import { Change } from "./change.js" */

/** @param {Live} live @returns {`twins/${string}`} */
export const twinPath = ({ id }) => `twins/${encodeURIComponent(id)}`;

/** @param {string} initial @returns {Field[]} */
const cable = (initial) => [{ name: "link", label: "Cable, by either end", initial, required: true }];

/** @param {string} end a port's label @returns {Change} */
export const cutCable = (end) => ({
  method: "CutLink",
  verb: "Cut",
  title: "Cut a simulated cable",
  fields: cable(end),
  async preview({ link }, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${twinPath(live)}:cutLink`, { link, validateOnly });
    await send(true);
    const forecast = await forecastLoss(live, { kind: "link", id: link, name: link });
    return { effect: forecastReport(forecast), apply: () => send(false) };
  },
});

/** @param {string} end a port's label @returns {Change} */
export const slowCable = (end) => ({
  method: "SlowLink",
  verb: "Slow",
  title: "Slow a simulated cable",
  fields: cable(end),
  async preview({ link }, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${twinPath(live)}:slowLink`, { link, validateOnly });
    await send(true);
    return {
      effect: h(
        "p",
        {},
        "The link retrains at a quarter of its rate. Between switches, Heddle then gives it fewer routes.",
      ),
      apply: () => send(false),
    };
  },
});

/** @param {string} link a port's label @returns {Change} */
export const restoreCable = (link) => ({
  method: "RestoreLink",
  verb: "Restore",
  title: `Restore the cable at ${link}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${twinPath(live)}:restoreLink`, { link, validateOnly });
    await send(true);
    return {
      effect: h("p", {}, "The link comes back at its full rate, and routes may use it."),
      apply: () => send(false),
    };
  },
});

/** @type {Change} */
export const copyToTwin = {
  method: "CreateTwin",
  verb: "Make a twin",
  title: "Copy this subnet to a twin",
  fields: [{ name: "twinId", label: "Name", initial: "twin", required: true }],
  async preview({ twinId }, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      post("twins", { copyOf: live.path }, { twinId, validateOnly });
    await send(true);
    const size = counted(live.subnet?.counts.switches ?? 0, "switch", "switches");
    return {
      effect: h(
        "p",
        {},
        `A simulated copy of these ${size} gets a manager of its own. Nothing that you do there touches this subnet.`,
      ),
      apply: () => send(false),
      leave() {
        location.hash = `#/${twinId}/overview`;
      },
    };
  },
};

/** @param {string} id @returns {Change} */
export const deleteTwin = (id) => ({
  method: "DeleteTwin",
  verb: "Delete the twin",
  title: `Delete the twin ${id}`,
  async preview(_, live) {
    await remove(twinPath(live), { validateOnly: true });
    return {
      effect: h("p", {}, "The twin ends, with its jobs, partitions and history."),
      apply: () => remove(twinPath(live)),
      leave() {
        location.hash = "#/default/overview";
      },
    };
  },
});
