// The overlay of a supposed loss, and of who would be cut off by it.
import { offer } from "../../actions/change.js";
import { forecastReport } from "../../actions/forecast.js";
import { drain } from "../../actions/maintenance.js";
import { list, post } from "../../api/client.js";
import { h } from "../../components/h.js";
import { cableName } from "../../map/graph.js";
import { counted, portId } from "../../ui/format.js";
import { amended } from "../../ui/route.js";

/** @import { Target } from "../../actions/forecast.js" */
/** @import { Live } from "../../api/live.js" */
/** @import { Mark } from "../../map/highlights.js" */
/** @import { Content } from "./overlays.js" */

const LINK = /^0x\p{AHex}+-[1-9]\d*$|\[\d+\]$/u;

/** The names in an address's `whatif`. A comma within brackets belongs to a Slurm list. @param {string} text */
export const supposed = (text = "") =>
  [...new Set(text.split(/,(?![^[]*])/).map((name) => name.trim()))].filter(Boolean);

/** The server says what a name stands for. @param {Live} live @param {string} name @returns {Promise<(Target & {mark: Omit<Mark, "colour">})[]>} */
async function resolve({ path }, name) {
  if (LINK.test(name)) {
    const links = await list(`${path}/links`, "links", { node: name });
    return links.map((link) => ({ kind: "link", id: portId(link.a), name: cableName(link), mark: { port: link.a } }));
  }
  const nodes = await list(`${path}/nodes`, "nodes", { nodes: name });
  return nodes.map((node) => ({ kind: "switch", id: node.guid, name: node.label, mark: { node: node.guid } }));
}

/** @param {Live} live @param {string} text @returns {Promise<Content>} */
export async function readWhatIf(live, text) {
  const names = supposed(text);
  const [forecast, ...resolved] = await Promise.all([
    post(`${live.path}:whatIf`, {
      removeLinks: names.filter((name) => LINK.test(name)),
      removeSwitches: names.filter((name) => !LINK.test(name)),
    }),
    ...names.map((name) => resolve(live, name)),
  ]);
  const targets = resolved.flat();
  const { hosts, switches, hostCount } = forecast.cutOff;
  const cutOff = { colour: "--warn", crossed: true };
  const chip = (/** @type {string} */ name, /** @type {number} */ i) =>
    h(
      "a",
      { class: "chip name", title: "Leave it out", href: amended({ whatif: names.toSpliced(i, 1).join() }) },
      `${resolved[i].length === 1 ? resolved[i][0].name : name} ×`,
    );
  return {
    title: "What if this were lost",
    marks: [
      ...hosts.map((port) => ({ port, ...cutOff })),
      ...switches.map(({ guid, label }) => ({ node: guid, ...cutOff, text: `${label} cut off` })),
      ...hosts.slice(0, 1).map((port) => ({ port, ...cutOff, text: `${counted(hostCount, "host port")} cut off` })),
      ...targets.map(({ mark, name }) => ({
        ...mark,
        colour: "--route",
        bold: true,
        crossed: true,
        text: `without ${name}`,
      })),
    ],
    legend: { "--route": "supposed lost", "--warn": "cut off, crossed" },
    report: () => [
      h("div", "chips", names.map(chip)),
      forecastReport(forecast),
      hostCount > hosts.length && h("p", "muted", `The map marks the first ${counted(hosts.length, "host port")}.`),
      h("p", "muted", "Nothing has been changed. Select another link or switch to add it."),
      targets.length === 1 && h("div", "buttons", offer(drain(targets[0]), "Drain it")),
    ],
  };
}
