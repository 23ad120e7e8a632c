// What is out of service or at fault, as the server tells it, and how each condition looks.

/** @import { Graph, Part } from "./graph.js" */
/** @typedef {keyof typeof LOOKS} Kind */
/** @typedef {{kind: Kind, detail: string, since?: string}} Condition */
/** @typedef {Map<Part, Condition>} Conditions worst first */
/**
 * @typedef {object} Reports
 * @property {Api.MissingItem[]} missing
 * @property {Api.Drain[]} drains
 * @property {Api.LinkHold[]} holds
 * @property {Api.UnhealthyLink[]} unhealthy
 */

/** Worst first. Each has a dash and a sign of its own, so that none is told by its colour alone. Signs are SVG paths. */
export const LOOKS = {
  lost: { colour: "--bad", dash: [6, 5], sign: "M-3-3L3 3M3-3L-3 3" },
  faulty: { colour: "--warn", dash: [], sign: "M0-4V1M0 3.6V4" },
  held: { colour: "--warn", dash: [10, 4, 2, 4], sign: "M-2.5-3.5V3.5M2.5-3.5V3.5M-2.5 0H2.5" },
  drained: { colour: "--text", dash: [14, 5], sign: "M-3.5 0H3.5" },
  acknowledged: { colour: "--muted", dash: [2, 4], sign: "M-3.5 0L-1 3L3.5-3" },
};

const ORDER = Object.keys(LOOKS);
const PARTS = ["switch", "cable", "host"];

/** @type {Record<string, Kind | undefined>} */
const MISSING_AS = { LOST: "lost", DRAINED: "drained", ACKNOWLEDGED: "acknowledged" };

/** A later report on a part takes the place of an earlier one. @param {Graph} graph @param {Reports} reports @returns {Conditions} */
export function conditionsOf(graph, { missing, drains, holds, unhealthy }) {
  /** @type {Conditions} */
  const found = new Map();
  /** @param {Part | undefined} part @param {Kind | undefined} kind @param {string} detail @param {string} [since] */
  const note = (part, kind, detail, since) => part && kind && found.set(part, { kind, detail, since });

  for (const { a, symptoms, acknowledged } of unhealthy) {
    const faults = symptoms.filter(({ kind, usual }) => kind !== "CONGESTED" && !usual).map(({ detail }) => detail);
    if (faults.length) {
      note(graph.cableAt(a), acknowledged ? "acknowledged" : "faulty", faults.join("; "));
    }
  }
  for (const { a, state, detail } of holds) {
    note(graph.cableAt(a), state === "HELD" ? "held" : "faulty", detail);
  }
  for (const { port, state, reason, avoidedLinks } of drains) {
    const detail = [DRAIN_STATES[state], reason].filter(Boolean).join(": ");
    note(port.port ? graph.cableAt(port) : graph.partOf(port.nodeGuid), "drained", detail);
    for (const { a } of avoidedLinks) {
      note(graph.cableAt(a), "drained", detail);
    }
  }
  for (const { node, link, lastLinks, state, sinceTime } of missing) {
    const cables = (link ? [link] : lastLinks).map(({ a }) => graph.cableAt(a)).filter((cable) => !cable?.link);
    for (const part of [node && graph.partOf(node.guid), ...cables]) {
      note(part, MISSING_AS[state], "Missing", sinceTime);
    }
  }
  const rank = (/** @type {[Part, Condition]} */ [part, { kind }]) =>
    ORDER.indexOf(kind) * PARTS.length + PARTS.indexOf(part.kind);
  const place = (/** @type {[Part, Condition]} */ [part]) => (part.kind === "switch" ? part.index : 0);
  return new Map([...found].sort((a, b) => rank(a) - rank(b) || place(a) - place(b)));
}

/** @type {Record<string, string | undefined>} */
const DRAIN_STATES = {
  DRAINING: "Some routes still use it",
  DRAINED: "No route uses it",
  NEEDED: "In use again, as the only way to some host",
};

/** A host is as its cable is. @param {Conditions} conditions @param {Part} part */
export const conditionOf = (conditions, part) =>
  conditions.get(part) ?? (part.kind === "host" ? conditions.get(part.cable) : undefined);

/**
 * Whether a part only shares the condition of a switch or host, and so needs no sign or name of its own.
 * @param {Graph} graph @param {Conditions} conditions @param {Part} part
 */
export function isImplied(graph, conditions, part) {
  const causes = part.kind === "switch" ? [] : [...graph.switchesOf(part), part.kind === "cable" && part.host];
  return causes.some((cause) => cause && conditions.get(cause)?.kind === conditions.get(part)?.kind);
}
