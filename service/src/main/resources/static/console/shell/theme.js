// Light or dark: as the system has it, until the operator chooses.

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

export function followTheme() {
  systemIsDark.addEventListener("change", apply);
  apply();
}
