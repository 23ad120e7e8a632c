// The answer to "is my fabric healthy?".
import { isUnderWay } from "../api/live.js";
import { counted, reason, words } from "../ui/format.js";

/** @import { Live } from "../api/live.js" */
/** @import { Tone } from "../ui/widgets.js" */
/** @typedef {{tone: Tone, headline: string, detail: string}} Health */

/** A congested link is busy, and needs no mending. @param {Api.UnhealthyLink} link */
export const isFaulty = (link) => link.symptoms.some((symptom) => symptom.kind !== "CONGESTED");

/** @param {Live} live @returns {Health} */
export function judge(live) {
  const { subnet } = live;
  if (live.failure) {
    return { tone: "plain", headline: "The fabric's health is not known", detail: reason(live.failure) };
  }
  if (!subnet) {
    return { tone: "busy", headline: "Asking Heddle", detail: "" };
  }
  const trouble = breakdown(live, subnet);
  if (trouble) {
    return trouble;
  }
  const concerns = listConcerns(live, subnet);
  if (concerns.length) {
    return { tone: "warn", headline: "The fabric needs attention", detail: `${concerns.join(", ")}.` };
  }
  if (subnet.verdict !== "SOUND") {
    return {
      tone: "plain",
      headline: subnet.verdict === "UNSOUND" ? "The routes between hosts work" : "The routes are not proved",
      detail: live.routing?.verdict?.summary ?? "There are no tables to judge.",
    };
  }
  return {
    tone: "good",
    headline: "The fabric is healthy",
    detail: "Every link is active, every path arrives, and there is no credit loop.",
  };
}

/** @param {Live} live @param {Api.Subnet} subnet @returns {Health | undefined} */
function breakdown(live, subnet) {
  const last = live.sweeps.find((sweep) => !isUnderWay(sweep));
  const running = live.sweeps.find((sweep) => sweep.state === "RUNNING");
  if (last?.state === "FAILED") {
    return { tone: "bad", headline: "The last sweep failed", detail: last.failure };
  }
  if (subnet.state === "DISCOVERING" || (subnet.state === "MASTER" && !subnet.up && running)) {
    const detail = running?.phases.length ? `Sweep ${running.id}: ${words(running.phase).toLowerCase()}.` : "";
    return {
      tone: "busy",
      headline: subnet.state === "MASTER" ? "Bringing the fabric up" : "Discovering the fabric",
      detail,
    };
  }
  if (subnet.verdict !== "SOUND" && (live.routing?.verdict?.hostsAffected ?? subnet.verdict === "UNSOUND")) {
    return { tone: "bad", headline: "The routes are unsound", detail: live.routing?.verdict?.summary ?? "" };
  }
  if (subnet.state === "MASTER" && !subnet.up) {
    return {
      tone: "bad",
      headline: "The fabric is not up",
      detail: "Part of the plan is not installed, or a link is not active.",
    };
  }
  if (!live.managers.some((manager) => manager.state === "MASTER")) {
    return {
      tone: "bad",
      headline: "The subnet has no master",
      detail: "No manager will react when the fabric changes.",
    };
  }
  return undefined;
}

/** @param {Live} live @param {Api.Subnet} subnet */
function listConcerns(live, subnet) {
  const faulty = live.badLinks.filter(isFaulty).length;
  const unlisted = faulty === live.badLinks.length && live.badLinkCount > faulty;
  /** @type {[number, string, string][]} */
  const concerns = [
    [faulty, "bad link", unlisted ? "or more bad links" : "bad links"],
    [live.drains.filter((drain) => drain.state === "NEEDED").length, "drain back in use", "drains back in use"],
    [subnet.heldLinks.length, "link held out of routing", "links held out of routing"],
    [(subnet.counts?.links ?? 0) - (subnet.counts?.activeLinks ?? 0), "link not active", "links not active"],
    [subnet.problems.length, "problem", "problems"],
    [subnet.keptSettings.length, "setting kept from another manager", "settings kept from another manager"],
  ];
  return concerns.filter(([count]) => count > 0).map((concern) => counted(...concern));
}
