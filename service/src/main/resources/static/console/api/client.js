// Calls to the REST API. A call that lacks a token asks for one, and tries again.
import { askForToken, token } from "./token.js";

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

const PATIENCE_MS = 60_000;
const LARGEST_PAGE = 10_000;
const MAX_RESTARTS = 3;

export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** Leaves out what is empty. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : path;
}

/** @param {string} path under /v1 @param {RequestInit} request @returns {Promise<Response>} */
export async function send(path, request = {}) {
  const used = token();
  const headers = { "Content-Type": "application/json", ...(used && { Authorization: `Bearer ${used}` }) };
  const response = await fetch(`v1/${path}`, { signal: AbortSignal.timeout(PATIENCE_MS), ...request, headers }).catch(
    () => {
      throw new ApiError(0, "Heddle does not answer.");
    },
  );
  if (response.ok) {
    return response;
  }
  // A proxy's error page is no problem body.
  /** @type {{detail?: string}} */
  const problem = await response.json().catch(() => ({}));
  if (await signsIn(response.status, used, request.method === "POST")) {
    return send(path, request);
  }
  throw new ApiError(response.status, problem.detail ?? `The answer was HTTP ${response.status}.`);
}

/** @param {number} status @param {string | null} used @param {boolean} isChange */
async function signsIn(status, used, isChange) {
  if (status === 401) {
    return (
      token() !== used || askForToken(used ? "Heddle does not know that token." : "This Heddle needs a token.", false)
    );
  }
  return status === 403 && isChange && askForToken("This needs a token with the operator role.", true);
}

/** @template T @param {string} path @param {Query} query @returns {Promise<T>} */
export async function get(path, query = {}) {
  return (await send(withQuery(path, query))).json();
}

/** @template T @param {string} path @param {object} body @returns {Promise<T>} */
export async function post(path, body) {
  return (await send(path, { method: "POST", body: JSON.stringify(body) })).json();
}

/** @template T @typedef {{items: T[], nextPageToken: string, totalSize: number}} Page */

/** @template T @param {string} path @param {string} field @param {Query} query @returns {Promise<Page<T>>} */
export async function page(path, field, query) {
  /** @type {Omit<Page<T>, "items"> & Record<string, T[] | undefined>} */
  const answer = await get(path, query);
  return { items: answer[field] ?? [], nextPageToken: answer.nextPageToken, totalSize: answer.totalSize };
}

/**
 * A whole collection. If it changes between two pages, the walk starts again.
 * @template T @param {string} path @param {string} field @param {Query} query @returns {Promise<T[]>}
 */
export async function list(path, field, query = {}, restarts = MAX_RESTARTS) {
  /** @type {T[][]} */
  const pages = [];
  let pageToken = "";
  try {
    do {
      /** @type {Page<T>} */
      const next = await page(path, field, { ...query, pageSize: LARGEST_PAGE, pageToken });
      pages.push(next.items);
      pageToken = next.nextPageToken;
    } while (pageToken);
  } catch (error) {
    if (error instanceof ApiError && error.status === 409 && restarts > 0) {
      return list(path, field, query, restarts - 1);
    }
    throw error;
  }
  return pages.flat();
}
