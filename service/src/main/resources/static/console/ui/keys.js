// Keys that work on every page, and the help that lists them.
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { go } from "./route.js";
import { toggleTheme } from "./theme.js";

const HELP = [
  ["/", "Find a node"],
  ["o m s e", "Overview, map, sweeps, events"],
  ["t", "Light or dark"],
  ["← ↑ → ↓", "On the map: pan"],
  ["+ - 0", "On the map: zoom in, zoom out, fit"],
  ["n p", "On the map: next and previous switch"],
  ["Esc", "On the map: select nothing"],
];

export function showKeys() {
  const rows = HELP.map(([keys, effect]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, effect),
  ]);
  ask({ title: "Keys", body: h("dl", "keys", rows), action: "Close", optional: true, cancel: false });
}

/** @param {HTMLInputElement} search */
export function listenForKeys(search) {
  const actions = new Map([
    ["/", () => search.focus()],
    ["?", showKeys],
    ["t", toggleTheme],
    ["o", () => go("overview")],
    ["m", () => go("map")],
    ["s", () => go("sweeps")],
    ["e", () => go("events")],
  ]);
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    const action = actions.get(event.key);
    if (action && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}
