// What surrounds every page: navigation, the subnet picker, search, and the state of the connection.
import { list } from "../api/client.js";
import { signOut, token } from "../api/token.js";
import { judge } from "../pages/health.js";
import { button, h, show } from "./dom.js";
import { clock, reason } from "./format.js";
import { listenForKeys, showKeys } from "./keys.js";
import { currentRoute, href } from "./route.js";
import { Search } from "./search.js";
import { themeButton } from "./theme.js";
import { badge, tabs } from "./widgets.js";

/** @import { Live } from "../api/live.js" */

const SECTIONS = { overview: "Overview", map: "Map", sweeps: "Sweeps", events: "Events" };

export class Shell {
  main = h("main", { tabindex: -1 });
  #sections = h("div");
  #picker = h("select", { "aria-label": "Subnet" });
  #connection = h("span", { id: "connection", role: "status" });
  #outage = h("div", { id: "outage", role: "alert" });
  #signOut = button("Sign out", signOut, { class: "quiet", hidden: true });

  constructor() {
    const search = new Search();
    const brand = h("span", "brand", h("img", { src: "favicon.svg", alt: "" }), "Heddle");
    const help = button("?", showKeys, { class: "quiet", "aria-label": "Keys", title: "Keys (?)" });
    const api = h("a", { class: "quiet", href: "docs" }, "API");
    const tools = h("div", "tools", this.#connection, api, themeButton(), help, this.#signOut);
    document.body.append(
      h("header", "bar", brand, this.#picker, this.#sections, search.element, tools),
      this.#outage,
      this.main,
    );
    listenForKeys(search.input);
    this.#picker.addEventListener("focus", () => this.listSubnets());
    this.#picker.addEventListener("change", () => {
      const { page } = currentRoute();
      location.hash = `#/${this.#picker.value}/${Object.hasOwn(SECTIONS, page) ? page : "overview"}`;
    });
  }

  /** Twins come and go, so the list is read whenever somebody reaches for it. */
  async listSubnets() {
    /** @type {Api.Subnet[]} */
    const subnets = await list("subnets", "subnets").catch(() => []);
    const current = currentRoute().subnet;
    const ids = new Set([...subnets.map((subnet) => subnet.name.replace("subnets/", "")), current]);
    show(
      this.#picker,
      [...ids].map((id) => h("option", {}, id)),
    );
    this.#picker.value = current;
  }

  /** @param {Live} live */
  update(live) {
    document.title = `${judge(live).headline} · ${live.id} · Heddle`;
    this.#signOut.hidden = !token();
    this.main.classList.toggle("stale", Boolean(live.failure));
    show(this.#sections, tabs("Pages", SECTIONS, currentRoute().page, href));
    show(this.#connection, live.streaming && !live.failure ? badge("good", "Live") : badge("warn", "Connecting"));
    const since = live.lastAnswer ? ` What you see is from ${clock(live.lastAnswer)}.` : "";
    show(this.#outage, Boolean(live.failure) && `${reason(live.failure).replace(/\.?$/, ".")}${since} Trying again…`);
  }
}
