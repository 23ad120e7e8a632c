// How every page reads the API: it keeps what it has through an outage, and catches up afterwards.
import { useReducer } from "preact/hooks";
import { ApiError, get, withQuery } from "./client.js";
import { useLive } from "./live.js";
import { useLifetime } from "./observable.js";
import { coalesced, sparing } from "./pacing.js";

/** @import { Answer, QueryOf } from "./client.js" */
/** @import { Live } from "./live.js" */

/** When to read again: at every poll, or when the fabric or its plan has changed. @typedef {"status" | "revision"} Topic */
/** With both, the data is from before the error. With neither, the answer is awaited. @template T @typedef {{data?: T, error?: unknown}} Reading */

/** So that a page that is opened again shows at once, and during an outage too. */
const KEPT_READINGS = 60;
const LEAST_REST_MS = 500;

/** @type {WeakMap<Live, Map<string, Reading<unknown>>>} */
const readings = new WeakMap();

/** The least recently read comes first. @param {Live} live */
function keptFor(live) {
  const kept = readings.get(live) ?? new Map();
  readings.set(live, kept);
  return kept;
}

/** @param {Live} live @param {string} key @param {Reading<unknown>} reading */
function keep(live, key, reading) {
  const kept = keptFor(live);
  kept.delete(key);
  kept.set(key, reading);
  if (kept.size > KEPT_READINGS) {
    kept.delete(kept.keys().next().value);
  }
}

/**
 * Loads now and at each change of the topic, and after a failure at each status until it succeeds.
 * @template T
 * @param {string} key differs whenever what is loaded does
 * @param {() => Promise<T>} load
 * @param {Topic | "once"} topic
 * @returns {Reading<T>}
 */
export function useReading(key, load, topic = "status") {
  const live = useLive();
  const [, rerender] = useReducer((count) => count + 1, 0);
  useLifetime(
    (signal) => {
      /** @type {string | undefined} */
      let loadedVersion;
      const attempt = async () => {
        const version = topic === "once" ? "any" : live.version;
        if (live.failure || (topic !== "status" && version === loadedVersion)) {
          return;
        }
        const reading = await load().then(
          (data) => ({ data, error: undefined }),
          (error) => ({ data: isTransient(error) ? keptFor(live).get(key)?.data : undefined, error }),
        );
        loadedVersion = isTransient(reading.error) ? undefined : version;
        if (!signal.aborted) {
          keep(live, key, reading);
          rerender(undefined);
        }
      };
      live.follow(
        "status",
        coalesced(
          sparing(attempt, () => live.news),
          signal,
          LEAST_REST_MS,
        ),
        signal,
      );
    },
    [live, key, topic],
  );
  return keptFor(live).get(key) ?? {};
}

/** @param {unknown} error */
const isTransient = (error) => error instanceof ApiError && error.transient;

/**
 * @template {string} Path @param {Path} path @param {QueryOf<Api.Get<Path>["request"]>} query
 * @param {Topic | "once"} [topic] @returns {Reading<Answer<Path>>}
 */
export const useGet = (path, query = {}, topic) => useReading(withQuery(path, query), () => get(path, query), topic);
