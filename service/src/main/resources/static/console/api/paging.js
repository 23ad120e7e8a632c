// Pages by their number, which an address can hold. A page token cannot be kept there, as it ends with the next change.
import { failedWith, LARGEST_PAGE } from "./client.js";

/** @import { Page } from "./client.js" */

export const ROWS = 100;

/** @template T */
export class Pager {
  /** By the number of rows before them. */
  #tokens = new Map([[0, ""]]);

  /** @param {(paging: {pageSize: number, pageToken: string}) => Promise<Page<T>>} load */
  constructor(load) {
    this.load = load;
  }

  /** The last page stands in for one beyond the end. @param {number} number from 1 @returns {Promise<Page<T> & {number: number}>} */
  async read(number) {
    try {
      return await this.#walkTo(number);
    } catch (error) {
      if (this.#tokens.size === 1 || !failedWith(error, "STALE_PAGE_TOKEN")) {
        throw error;
      }
      this.#tokens = new Map([[0, ""]]);
      return this.#walkTo(number);
    }
  }

  /** @param {number} number @returns {Promise<Page<T> & {number: number}>} */
  async #walkTo(number) {
    const wanted = (number - 1) * ROWS;
    let offset = Math.max(...[...this.#tokens.keys()].filter((each) => each <= wanted));
    while (true) {
      const pageSize = Math.min(wanted - offset, LARGEST_PAGE) || ROWS;
      const answer = await this.load({ pageSize, pageToken: this.#tokens.get(offset) ?? "" });
      if (answer.nextPageToken) {
        this.#tokens.set(offset + answer.items.length, answer.nextPageToken);
      }
      if (offset === wanted) {
        return { ...answer, number };
      }
      if (!answer.nextPageToken) {
        return this.#walkTo(Math.max(1, Math.ceil((offset + answer.items.length) / ROWS)));
      }
      offset += answer.items.length;
    }
  }
}
