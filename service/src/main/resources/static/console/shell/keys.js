// Keys that work on every page, and the help that lists them.
import { useLifetime } from "../api/observable.js";
import { Dialog, openDialog } from "../components/dialog.js";
import { h } from "../components/h.js";
import { button } from "../components/widgets.js";
import { toggleTheme } from "./theme.js";

const HELP = [
  ["/", "Find a node or a link"],
  ["o m j l", "Overview, map, jobs, links"],
  ["e s", "Events, sweeps"],
  ["t", "Light or dark"],
  ["← ↑ → ↓", "On the map: pan"],
  ["+ - 0", "On the map: zoom in, zoom out, fit"],
  ["n p", "On the map: next and previous switch"],
  ["Esc", "On the map: select nothing"],
];

const SECTIONS = ["overview", "map", "jobs", "links", "events", "sweeps"];

export function showKeys() {
  const caps = (/** @type {string} */ keys) => keys.split(" ").map((key) => h("kbd", {}, key));
  const rows = HELP.map(([keys, effect]) => [h("dt", {}, caps(keys)), h("dd", {}, effect)]);
  openDialog((close) =>
    h(Dialog, { title: "Keys", onCancel: close }, h("dl", "keys", rows), h("div", "buttons", button("Close", close))),
  );
}

/** @param {(section: string) => string} address */
export function useKeys(address) {
  /** @type {Map<string, () => void>} */
  const actions = new Map([
    ["/", () => document.getElementById("search")?.focus()],
    ["?", showKeys],
    ["t", toggleTheme],
  ]);
  for (const section of SECTIONS) {
    actions.set(section[0], () => location.assign(address(section)));
  }
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    const action = actions.get(event.key);
    if (action && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  };
  useLifetime((signal) => addEventListener("keydown", press, { signal }), [address]);
}
