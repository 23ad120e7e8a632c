// Calls to the REST API, typed by the contract. A call that lacks a token waits for one, and tries again.
import { credentials } from "./credentials.js";

/** @typedef {string | number | boolean | string[] | undefined} Value */
/** @typedef {Record<string, Value>} Query */
/** @template Request @typedef {{[Field in keyof Request]?: Value}} QueryOf */
/** @template T @typedef {T extends object ? {[Field in keyof T]?: Some<T[Field]>} : T} Some */
/** @typedef {{detail?: string, reason?: Api.ErrorReason, violations?: {field: string, description: string}[], candidates?: string[]}} ProblemBody */

export const NO_ANSWER = "Heddle does not answer.";
export const LARGEST_PAGE = 10_000;
const MAX_RESTARTS = 3;

/** A change answers when its sweep has ended, which takes minutes on the largest fabrics. */
const PATIENCE_MS = { GET: 60_000, POST: 600_000, DELETE: 600_000 };

export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {ProblemBody} problem */
  constructor(status, { detail, reason, violations = [], candidates = [] }) {
    super(violations.at(0)?.description ?? detail ?? `The answer was HTTP ${status}.`);
    this.status = status;
    this.reason = reason;
    /** The request's field that is at fault. */
    this.field = violations.at(0)?.field.replace(/\[\d+\]$/, "");
    /** What an ambiguous name may mean. */
    this.candidates = candidates;
  }

  /** Whether the same call may succeed later, so that what it gave before is still the best that is known. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {unknown} error @param {Api.ErrorReason} reason */
export const failedWith = (error, reason) => error instanceof ApiError && error.reason === reason;

/** Leaves out what is empty. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const given = Object.entries(query)
    .flatMap(([key, values]) => [values ?? ""].flat().map((value) => [key, String(value)]))
    .filter(([, value]) => value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** @typedef {RequestInit & {method?: keyof typeof PATIENCE_MS}} Request */

/** One call with this token, and no second try. @param {string} path under /v1 @param {string | null} token @param {Request} request */
export async function sendAs(path, token, request = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const signal = AbortSignal.timeout(PATIENCE_MS[request.method ?? "GET"]);
  const response = await fetch(`v1/${path}`, { signal, ...request, headers }).catch(() => noAnswer(request));
  if (!response.ok) {
    // An error page that is no problem body comes from a proxy that could not reach Heddle.
    throw new ApiError(response.status, await response.json().catch(() => noAnswer(request)));
  }
  return response;
}

/** @param {Request} request @returns {never} */
function noAnswer({ method = "GET" }) {
  throw new ApiError(0, { detail: method === "GET" ? NO_ANSWER : `${NO_ANSWER} It may have got the request.` });
}

/** @param {string} path under /v1 @param {Request} request @returns {Promise<Response>} */
export async function send(path, request = {}) {
  const used = credentials.token;
  try {
    return await sendAs(path, used, request);
  } catch (error) {
    if (!failedWith(error, "UNAUTHENTICATED")) {
      throw error;
    }
    await credentials.replacement(used);
    return send(path, request);
  }
}

/** @param {string} path @param {Query} query @param {Request} request */
async function call(path, query, request = {}) {
  return (await send(withQuery(path, query), request)).json().catch(() => noAnswer(request));
}

/**
 * @template {string} Path @param {Path} path @param {QueryOf<Api.Get<Path>["request"]>} query
 * @returns {Promise<Api.Get<Path>["answer"]>}
 */
export const get = (path, query = {}) => call(path, query);

/**
 * @template {string} Path @param {Path} path @param {Some<Api.Post<Path>["body"]>} body
 * @param {QueryOf<Api.Post<Path>["request"]>} query @returns {Promise<Api.Post<Path>["answer"]>}
 */
export const post = (path, body, query = {}) => call(path, query, { method: "POST", body: JSON.stringify(body) });

/** @template {string} Path @param {Path} path @param {QueryOf<Api.Delete<Path>["request"]>} query @returns {Promise<unknown>} */
export const remove = (path, query = {}) => call(path, query, { method: "DELETE" });

/** @template T @typedef {{items: T[], nextPageToken: string, totalSize: number}} Page */
/** @template {string} Path @typedef {Api.Get<Path>["answer"]} Answer */
/** @template {string} Path @template Field @typedef {Answer<Path>[Field & keyof Answer<Path>] extends (infer T)[] ? T : never} Item */

/**
 * @template {string} Path @template {keyof Answer<Path> & string} Field
 * @param {Path} path @param {Field} field @param {QueryOf<Api.Get<Path>["request"]>} query
 * @returns {Promise<Page<Item<Path, Field>>>}
 */
export async function page(path, field, query = {}) {
  const answer = await call(path, query);
  return { items: answer[field], nextPageToken: answer.nextPageToken, totalSize: answer.totalSize };
}

/**
 * A whole collection. If it changes between two pages, the walk starts again.
 * @template {string} Path @template {keyof Answer<Path> & string} Field
 * @param {Path} path @param {Field} field @param {QueryOf<Api.Get<Path>["request"]>} query
 * @returns {Promise<Item<Path, Field>[]>}
 */
export async function list(path, field, query = {}, restarts = MAX_RESTARTS) {
  /** @type {Item<Path, Field>[][]} */
  const pages = [];
  let pageToken = "";
  try {
    do {
      const next = await page(path, field, { ...query, pageSize: LARGEST_PAGE, pageToken });
      pages.push(next.items);
      pageToken = next.nextPageToken;
    } while (pageToken);
  } catch (error) {
    if (failedWith(error, "STALE_PAGE_TOKEN") && restarts > 0) {
      return list(path, field, query, restarts - 1);
    }
    throw error;
  }
  return pages.flat();
}
