// What the colour of a link means.
import { list } from "../api/client.js";
import { counted, number, percent } from "../ui/format.js";

/** @import { Cable } from "./graph.js" */
/** @typedef {{least: number, colour: string, label: string}} Step `colour` names a custom property of the theme */
/**
 * @typedef {object} Colouring
 * @property {string} title
 * @property {Step[]} steps by rising value; the first is for links without one
 * @property {Map<string, number | undefined>} values by link name
 * @property {(value: number) => string} describe
 */

export const COLOURINGS = { load: "Route load", traffic: "Traffic", errors: "Errors" };

/** @param {string} label @returns {Step} */
const blank = (label) => ({ least: Number.NEGATIVE_INFINITY, colour: "--link", label });

/** @type {Colouring} */
export const UNCOLOURED = { title: "", steps: [blank("")], values: new Map(), describe: String };

/** @param {`subnets/${string}`} subnet @param {string} by a key of COLOURINGS @returns {Promise<Colouring>} */
export async function readColouring(subnet, by) {
  if (by === "load") {
    return byLoad(await list(`${subnet}/linkLoads`, "linkLoads"));
  }
  return (by === "errors" ? byErrors : byTraffic)(await list(`${subnet}/linkTraffic`, "linkTraffic"));
}

/** One hue, since the most loaded link of a balanced fabric is no cause for alarm. @param {Api.LinkLoad[]} loads @returns {Colouring} */
function byLoad(loads) {
  const values = new Map(loads.map((load) => [load.link, Math.max(load.aToBPathCount, load.bToAPathCount)]));
  const worst = [...values.values()].reduce((a, b) => Math.max(a, b), 0);
  const bands = [0, 1, 2, 3, 4].map((i) => ({
    least: Math.floor((worst * i) / 5) + 1,
    most: Math.floor((worst * (i + 1)) / 5),
    colour: `--load-${i}`,
  }));
  const steps = bands
    .filter(({ least, most }) => least <= most)
    .map((band) => ({ ...band, label: band.least === band.most ? number(band.most) : `≤ ${number(band.most)}` }));
  return {
    title: "Paths, busier direction",
    steps: [blank("none, or to a host"), ...steps],
    values,
    describe: (paths) => counted(paths, "path"),
  };
}

/** @param {Api.LinkTraffic[]} traffic @returns {Colouring} */
function byTraffic(traffic) {
  const steps = [0, 0.05, 0.25, 0.5, 0.8].map((least, i) => ({
    least,
    colour: `--heat-${i}`,
    label: least ? `≥ ${percent(least)}` : "< 5%",
  }));
  const values = new Map(traffic.map((each) => [each.link, each.utilization]));
  return {
    title: "Rate in use",
    steps: [blank("not measured"), ...steps],
    values,
    describe: (share) => `${percent(share)} in use`,
  };
}

/** @param {Api.LinkTraffic[]} traffic @returns {Colouring} */
function byErrors(traffic) {
  const steps = [1, 10, 100].map((least, i) => ({ least, colour: `--fault-${i}`, label: `≥ ${least}` }));
  const values = new Map(traffic.map((each) => [each.link, each.recentErrorCount]));
  return {
    title: "Errors in the last 5–10 minutes",
    steps: [blank("none"), ...steps],
    values,
    describe: (errors) => counted(errors, "recent error"),
  };
}

/** Parallel cables show as their worst. @param {Colouring} colouring @param {Cable[]} cables */
export function stepOf({ steps, values }, cables) {
  const worst = Math.max(...cables.map(({ link }) => values.get(link?.name ?? "") ?? Number.NEGATIVE_INFINITY));
  return steps.findLast((step) => worst >= step.least) ?? steps[0];
}
