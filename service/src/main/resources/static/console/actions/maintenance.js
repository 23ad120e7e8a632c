// Taking links and switches out of service and back, and marking their problems as known.
import { failedWith, post, remove } from "../api/client.js";
import { h } from "../components/h.js";
import { linkName } from "../components/names.js";
import { facts, failure, someOf } from "../components/widgets.js";
import { clock, counted, idOf, portName } from "../ui/format.js";
import { cutOffReport, forecastLoss, forecastReport, routeReport } from "./forecast.js";

/** @import { Change } from "./change.js" */
/** @import { Target } from "./forecast.js" */
/** @typedef {Target | {kind: "host", id: string, name: string}} Subject */

const DURATIONS = {
  "86400s": "A day",
  "3600s": "An hour",
  "28800s": "Eight hours",
  "604800s": "A week",
  "2592000s": "30 days",
};

/** @param {Target} target @returns {Change} */
export function drain(target) {
  /** It does not depend on what is typed, and takes seconds on a large fabric. @type {Promise<Api.Forecast | undefined> | undefined} */
  let forecast;
  let forecastVersion = "";
  return {
    method: "CreateDrain",
    verb: "Drain",
    title: `Drain ${target.name}`,
    fields: [
      { name: "reason", label: "Reason" },
      { name: "force", label: "Even if hosts are cut off", type: "checkbox" },
    ],
    async preview({ reason, force }, live) {
      const send = (/** @type {boolean} */ validateOnly) =>
        post(`${live.path}/drains`, { [target.kind]: target.id, reason, force: Boolean(force) }, { validateOnly });
      if (forecastVersion !== live.version) {
        forecastVersion = live.version;
        // A part that is absent can be drained too, and has no forecast.
        forecast = forecastLoss(live, target).catch(() => undefined);
      }
      const loss = await forecast;
      try {
        const { cutOff } = await send(true);
        return { effect: [cutOffReport(cutOff), loss && routeReport(loss)], apply: () => send(false) };
      } catch (error) {
        if (!loss || !failedWith(error, "NOT_ALLOWED")) {
          throw error;
        }
        return { effect: [cutOffReport(loss.cutOff), failure(error)] };
      }
    },
  };
}

/** @param {Api.Drain} drained @returns {Change} */
export const endDrain = (drained) => ({
  method: "DeleteDrain",
  verb: "End the drain",
  title: `End the drain of ${portName(drained.port)}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      remove(`${live.path}/drains/${idOf(drained.name)}`, { etag: drained.etag, validateOnly });
    await send(true);
    const { avoidedLinks } = drained;
    const effect = [
      h("p", {}, "Routes may use it again."),
      facts({ "Links that return": someOf(avoidedLinks, avoidedLinks.length, linkName) }),
    ];
    return { effect, apply: () => send(false) };
  },
});

/** @param {Target} link @returns {Change} */
export const disable = (link) => ({
  method: "DisablePort",
  verb: "Disable",
  title: `Disable ${link.name}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/ports/${link.id}:disable`, { validateOnly });
    const { port } = await send(true);
    const effect = [
      h(
        "p",
        {},
        `${portName(port)} stays down until it is enabled or its switch restarts. Packets on the link are lost, unless it is drained first.`,
      ),
      forecastReport(await forecastLoss(live, link)),
    ];
    return { effect, apply: () => send(false) };
  },
});

/** @param {string} id `GUID-PORT` of a disabled switch port @param {string} name @returns {Change} */
export const enable = (id, name) => ({
  method: "EnablePort",
  verb: "Enable",
  title: `Enable ${name}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) => post(`${live.path}/ports/${id}:enable`, { validateOnly });
    const { port } = await send(true);
    return {
      effect: h("p", {}, `${portName(port)} trains its link again, and routes may use it.`),
      apply: () => send(false),
    };
  },
});

/** @param {Subject} subject @returns {Change} */
export const acknowledge = (subject) => ({
  method: "CreateAcknowledgement",
  verb: "Acknowledge",
  title: `Acknowledge ${subject.name}`,
  fields: [
    { name: "reason", label: "Reason", required: true, placeholder: "A ticket, or what is being done" },
    { name: "ttl", label: "For", options: DURATIONS },
  ],
  async preview({ reason, ttl }, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/acknowledgements`, { [subject.kind]: subject.id, reason, ttl }, { validateOnly });
    const { expireTime = "", ports, coveredProblems, coveredProblemCount } = await send(true);
    const effect = [
      h("p", {}, `Its problems raise no alert until ${clock(expireTime)}. They stay listed, and no route changes.`),
      facts({
        Covers: someOf(ports, ports.length, portName),
        "Problems now": someOf(coveredProblems, coveredProblemCount, (each) => each.detail) || "None",
      }),
    ];
    return { effect, apply: () => send(false) };
  },
});

/** @param {Api.Acknowledgement} known @returns {Change} */
export const endAcknowledgement = (known) => ({
  method: "DeleteAcknowledgement",
  verb: "End the acknowledgement",
  title: "End the acknowledgement",
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      remove(`${live.path}/acknowledgements/${idOf(known.name)}`, { etag: known.etag, validateOnly });
    await send(true);
    const effect = facts({ "Problems count again for": someOf(known.ports, known.ports.length, portName) });
    return { effect, apply: () => send(false) };
  },
});

/** @param {Subject} subject what is missing @returns {Change} */
export const forget = (subject) => ({
  method: "ForgetMissing",
  verb: "Forget",
  title: `Forget ${subject.name}`,
  async preview(_, live) {
    const send = (/** @type {boolean} */ validateOnly) =>
      post(`${live.path}/missing:forget`, {
        [subject.kind === "link" ? "links" : "nodes"]: [subject.id],
        validateOnly,
      });
    const { nodeCount, linkCount } = await send(true);
    const gone = `${counted(nodeCount, "node")} and ${counted(linkCount, "link")}`;
    return {
      effect: h(
        "p",
        {},
        `Heddle stops missing ${gone}, and deletes those links' records. This is for what is gone for good.`,
      ),
      apply: () => send(false),
    };
  },
});
