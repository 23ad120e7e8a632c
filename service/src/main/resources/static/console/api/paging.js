// Pages by their number, which an address can hold. No page token is kept: it ends with the next change of the fabric,
// and in a log it stays with its row while new rows push that to a later page.
import { failedWith, LARGEST_PAGE } from "./client.js";

/** @import { Page } from "./client.js" */
/** @template T @typedef {(paging: {pageSize: number, pageToken: string}) => Promise<Page<T>>} Load */

export const ROWS = 100;

/**
 * The last page stands in for one beyond the end.
 * @template T @param {Load<T>} load @param {number} number from 1 @returns {Promise<Page<T> & {number: number}>}
 */
export const numberedPage = (load, number) =>
  walkTo(load, number).catch((error) =>
    failedWith(error, "STALE_PAGE_TOKEN") ? walkTo(load, number) : Promise.reject(error),
  );

/** @template T @param {Load<T>} load @param {number} number @returns {Promise<Page<T> & {number: number}>} */
async function walkTo(load, number) {
  const wanted = (number - 1) * ROWS;
  let offset = 0;
  let pageToken = "";
  while (offset < wanted) {
    const skipped = await load({ pageSize: Math.min(wanted - offset, LARGEST_PAGE), pageToken });
    offset += skipped.items.length;
    if (!skipped.nextPageToken) {
      return walkTo(load, Math.max(1, Math.ceil(offset / ROWS)));
    }
    pageToken = skipped.nextPageToken;
  }
  return { ...(await load({ pageSize: ROWS, pageToken })), number };
}
