// The address holds all that a page shows, so that it can be sent to a colleague: #/SUBNET/PAGE/ID?QUERY.
import { withQuery } from "../api/client.js";

/** @import { Query } from "../api/client.js" */

/** @typedef {{subnet: string, page: string, id: string, query: Record<string, string | undefined>}} Route */

/** The id stays as the address spells it, so that it can go into a path of the API. @returns {Route} */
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

/** The current address, with some of its query changed. @param {Query} changes */
export function amended(changes) {
  const { page, id, query } = currentRoute();
  return href(id ? `${page}/${id}` : page, { ...query, ...changes });
}

/** @param {Query} changes */
export function amend(changes) {
  location.hash = amended(changes);
}
