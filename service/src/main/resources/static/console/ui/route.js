// The address holds all that a page shows, so that it can be sent to a colleague: #/SUBNET/PAGE/ID?QUERY.
import { withQuery } from "../api/client.js";

/** @import { Query } from "../api/client.js" */
/** @import { Live } from "../api/live.js" */

/** @typedef {{subnet: string, page: string, id: string, query: Record<string, string | undefined>}} Route */
/** @typedef {{live: Live, id: string, signal: AbortSignal}} Context the signal aborts when the page is left */
/** @typedef {{element: HTMLElement, focus?: HTMLElement, onQuery?: (query: Route["query"]) => void}} Screen */

/** @returns {Route} */
export function currentRoute() {
  const [path, ...query] = location.hash.split("?");
  const [, subnet, page, id] = path.split("/");
  return {
    subnet: subnet || "default",
    page: page || "overview",
    id: id ?? "",
    query: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

/** The address of a page of the current subnet. @param {string} page @param {Query} query */
export const href = (page, query = {}) => withQuery(`#/${currentRoute().subnet}/${page}`, query);

/** @param {string} page @param {Query} query */
export function go(page, query = {}) {
  location.hash = href(page, query);
}

/** Changes some of the current page's query. @param {Query} changes */
export function amend(changes) {
  const { page, id, query } = currentRoute();
  go(id ? `${page}/${id}` : page, { ...query, ...changes });
}
