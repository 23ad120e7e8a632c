import { page } from "../api/client.js";
import { turns } from "../api/pacing.js";
import { button, h, show } from "./dom.js";
import { number } from "./format.js";
import { empty, failure, table } from "./widgets.js";

/** @import { Page, Query } from "../api/client.js" */
/** @import { Column } from "./widgets.js" */

const ROWS = 100;

/** One page at a time of a collection, which may be far too long to fetch whole. @template T */
export class PagedTable {
  #rows = h("div", {}, empty("Loading…"));
  #range = h("span", "muted");
  #previous = button("Previous", () => this.#turnTo(this.#tokens.slice(0, -1)));
  #next = button("Next", () => this.#turnTo([...this.#tokens, this.#nextToken]));
  #pager = h("footer", { class: "pager", hidden: true }, this.#range, this.#previous, this.#next);
  element = h("div", {}, this.#rows, this.#pager);

  /** Of this page and those before it. */
  #tokens = [""];
  #nextToken = "";
  /** @type {Query} */
  #filter = {};
  #turn = turns();

  /** @param {{path: string, field: string, columns: Column<T>[], ifEmpty: string}} source */
  constructor(source) {
    this.source = source;
  }

  get onFirstPage() {
    return this.#tokens.length === 1;
  }

  /** Shows the first page. @param {Query} filter */
  load(filter = this.#filter) {
    this.#filter = filter;
    return this.#turnTo([""]);
  }

  /** @param {string[]} tokens */
  async #turnTo(tokens) {
    const isLatest = this.#turn();
    const { path, field } = this.source;
    try {
      /** @type {Page<T>} */
      const answer = await page(path, field, { ...this.#filter, pageSize: ROWS, pageToken: tokens.at(-1) });
      if (isLatest()) {
        this.#tokens = tokens;
        this.#show(answer);
      }
    } catch (error) {
      if (isLatest()) {
        this.#pager.hidden = true;
        show(this.#rows, failure(error));
      }
    }
  }

  /** @param {Page<T>} answer */
  #show({ items, nextPageToken, totalSize }) {
    const first = (this.#tokens.length - 1) * ROWS;
    this.#nextToken = nextPageToken;
    this.#previous.disabled = this.onFirstPage;
    this.#next.disabled = !nextPageToken;
    this.#pager.hidden = totalSize <= ROWS;
    show(this.#range, `${number(first + 1)}–${number(first + items.length)} of ${number(totalSize)}`);
    show(this.#rows, table(this.source.columns, items, this.source.ifEmpty));
  }
}
