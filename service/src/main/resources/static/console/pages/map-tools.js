// The forms and panels beside the map.
import { page } from "../api/client.js";
import { form, h, show } from "../ui/dom.js";
import { counted, nodeName, words } from "../ui/format.js";
import { amend, href } from "../ui/route.js";
import { facts, failure, link } from "../ui/widgets.js";

/** @import { Live } from "../api/live.js" */
/** @import { Graph } from "../map/graph.js" */

const SUGGESTIONS = 12;

/** Only one thing lies over the map at a time. */
export const NO_OVERLAY = { from: "", to: "", group: "", finding: "", refused: "" };

/** @param {() => Graph | undefined} graph */
export function pathForm(graph) {
  const suggestions = h("datalist", { id: "nodes" });
  const [from, to] = ["from", "to"].map((name) => {
    const input = h("input", {
      name,
      required: true,
      list: "nodes",
      autocomplete: "off",
      spellcheck: "false",
      placeholder: "Name, GUID or LID",
    });
    input.addEventListener("input", () => {
      const typed = input.value.toLowerCase();
      const fitting = [...(graph()?.nodes.values() ?? [])].filter(
        (node) => !node.aggregationNode && node.description.toLowerCase().includes(typed),
      );
      show(
        suggestions,
        fitting.slice(0, SUGGESTIONS).map((node) => h("option", { value: node.description })),
      );
    });
    return input;
  });
  const trace = () => amend({ ...NO_OVERLAY, from: from.value.trim(), to: to.value.trim() });
  const element = form(
    "trace",
    trace,
    h("label", {}, "From", from),
    h("label", {}, "To", to),
    h("button", {}, "Trace"),
    suggestions,
  );
  return { element, from, to };
}

/** @param {Live} live */
export function groupPicker(live) {
  const picker = h("select", { "aria-label": "Multicast group" });
  const trouble = h("div");
  let chosen = "";
  /** @type {Api.MulticastGroup[]} */
  let groups = [];
  const showChosen = () => {
    picker.value = groups.find(({ mgid, mlid }) => chosen === mgid || chosen === mlid)?.mgid ?? "";
  };
  picker.addEventListener("change", () => amend({ ...NO_OVERLAY, group: picker.value }));
  return {
    element: h("div", "stack", picker, trouble),
    /** @param {string} group */
    choose(group) {
      chosen = group;
      showChosen();
    },
    async load() {
      try {
        groups = (await page(`${live.path}/multicastGroups`, "multicastGroups", {})).items;
        const options = groups.map(({ mgid, mlid, memberCount }) =>
          h("option", { value: mgid }, `${mlid} · ${counted(memberCount, "member")} · ${mgid}`),
        );
        show(picker, h("option", { value: "" }, groups.length ? "Choose a group" : "There are no groups"), options);
        showChosen();
        show(trouble);
      } catch (error) {
        show(trouble, failure(error));
      }
    },
  };
}

/** @param {Api.Routing | undefined} routing */
export function findingLinks(routing) {
  const verdicts = routing ? [{ engine: "", verdict: routing.verdict }, ...routing.refusals] : [];
  const links = verdicts.flatMap(({ engine, verdict }) =>
    (verdict?.findings ?? []).map(({ kind }, finding) => {
      const text = `${words(kind)} ${finding + 1}${engine && `, in the refused ${engine}`}`;
      return h("div", {}, link(href("map", { refused: engine, finding }), text));
    }),
  );
  return links.length ? links : h("p", "muted", "The verifier has found nothing.");
}

/** @param {Graph} graph @param {Api.Node} node */
export function selectionPanel(graph, node) {
  const home = graph.homes.get(node.guid);
  const isSwitch = node.type === "SWITCH";
  const hosts =
    (isSwitch &&
      home?.hosts.map((host) =>
        h("a", { class: "chip name", href: href("map", { node: host.node.guid }) }, host.name),
      )) ||
    [];
  return [
    h("h2", "name", nodeName(node)),
    facts({
      GUID: h("code", {}, node.guid),
      LID: node.lid,
      "Cabled to": !isSwitch && home && link(href("map", { node: home.node.guid }), home.name),
    }),
    link(href(`nodes/${node.guid}`), isSwitch ? "Ports and tables" : "Ports"),
    hosts.length > 0 && h("div", "hosts", hosts),
  ];
}
