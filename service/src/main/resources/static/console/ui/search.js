// The box that finds a node by name, GUID or LID.
import { get, page } from "../api/client.js";
import { sleep, turns } from "../api/pacing.js";
import { h, show } from "./dom.js";
import { nodeName, number, reason, words } from "./format.js";
import { amend, currentRoute, go } from "./route.js";

const SHOWN = 10;
const TYPING_PAUSE_MS = 120;

/** The node that the text names exactly comes first, or a LID would drown among the GUIDs that hold its digits. @param {string} q */
async function find(q) {
  const nodes = `subnets/${encodeURIComponent(currentRoute().subnet)}/nodes`;
  /** @type {[Api.Node | undefined, import("../api/client.js").Page<Api.Node>]} */
  const [exact, similar] = await Promise.all([
    get(`${nodes}:lookup`, { q }).catch(() => undefined),
    page(nodes, "nodes", { q, pageSize: SHOWN }),
  ]);
  const others = similar.items.filter((node) => node.guid !== exact?.guid);
  return { nodes: exact ? [exact, ...others] : others, more: similar.totalSize - similar.items.length };
}

export class Search {
  input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: "Name, GUID or LID",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": "Find a node",
    "aria-controls": "found",
    "aria-expanded": "false",
  });
  #list = h("div", { id: "found", role: "listbox", hidden: true });
  element = h("search", {}, this.input, h("kbd", {}, "/"), this.#list);

  /** @type {Api.Node[]} */
  #found = [];
  #active = 0;
  #turn = turns();
  #searching = Promise.resolve();

  constructor() {
    this.input.addEventListener("input", () => {
      this.#searching = this.#search(this.input.value.trim());
    });
    this.input.addEventListener("keydown", (event) => this.#press(event));
    this.input.addEventListener("blur", () => this.#close());
    // Keeps the focus in the box, so that the list is still there for the click.
    this.#list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {string} text */
  async #search(text) {
    const isLatest = this.#turn();
    await sleep(TYPING_PAUSE_MS);
    if (!isLatest()) {
      return;
    }
    if (!text) {
      this.#close();
      return;
    }
    try {
      const { nodes, more } = await find(text);
      if (isLatest()) {
        this.#offer(
          nodes,
          nodes.length ? more > 0 && `and ${number(more)} more` : "No node has that name, GUID or LID.",
        );
      }
    } catch (error) {
      this.#offer([], reason(error));
    }
  }

  /** @param {Api.Node[]} nodes @param {string | false} note */
  #offer(nodes, note) {
    this.#found = nodes;
    const options = nodes.map((node, i) => {
      const detail = h("small", {}, `${words(node.type)} · LID ${node.lid} · ${node.guid}`);
      const option = h("div", { id: `found-${i}`, role: "option" }, h("span", "name", nodeName(node)), detail);
      option.addEventListener("click", () => this.#choose(node));
      return option;
    });
    show(this.#list, options, note && h("p", "muted", note));
    this.#list.hidden = false;
    this.input.ariaExpanded = "true";
    this.#activate(0);
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = index;
    this.input.setAttribute("aria-activedescendant", `found-${index}`);
    for (const [i, option] of this.#list.querySelectorAll("[role=option]").entries()) {
      option.ariaSelected = String(i === index);
    }
  }

  /** @param {KeyboardEvent} event */
  async #press(event) {
    const count = this.#found.length;
    if ((event.key === "ArrowDown" || event.key === "ArrowUp") && count) {
      event.preventDefault();
      this.#activate((this.#active + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
    } else if (event.key === "Escape") {
      this.input.blur();
    } else if (event.key === "Enter") {
      await this.#searching;
      if (this.#found.length) {
        this.#choose(this.#found[this.#active]);
      }
    }
  }

  /** @param {Api.Node} node */
  #choose(node) {
    this.input.value = "";
    this.input.blur();
    if (currentRoute().page === "map") {
      amend({ node: node.guid });
    } else {
      go(`nodes/${node.guid}`);
    }
  }

  #close() {
    this.#turn();
    this.#found = [];
    this.#list.hidden = true;
    this.input.ariaExpanded = "false";
  }
}
