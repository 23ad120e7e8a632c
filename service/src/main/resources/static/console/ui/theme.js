// Light or dark: as the system has it, until the operator chooses.
import { button } from "./dom.js";

const KEY = "heddle.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const current = () => localStorage.getItem(KEY) ?? (systemIsDark.matches ? "dark" : "light");

function apply() {
  document.documentElement.dataset.theme = current();
  dispatchEvent(new Event("themechange"));
}

export function toggleTheme() {
  localStorage.setItem(KEY, current() === "dark" ? "light" : "dark");
  apply();
}

export function themeButton() {
  systemIsDark.addEventListener("change", apply);
  apply();
  return button("◐", toggleTheme, { class: "quiet", "aria-label": "Light or dark", title: "Light or dark (t)" });
}
