// One subnet's status, kept current by polls and its event stream. This alone decides whether there is an outage.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { ApiError, get, NO_ANSWER } from "./client.js";
import { credentials } from "./credentials.js";
import { Observable, useFollowing } from "./observable.js";
import { coalesced, every } from "./pacing.js";
import { watchEvents } from "./stream.js";

/** Counters, and so the health of links, change without an event. */
const POLL_MS = 3000;

/** A stopped process still accepts connections, so only silence shows it. */
const SILENCE_MS = 4000;

/** `status` follows every poll. @extends {Observable<"status">} */
export class Live extends Observable {
  /** @type {Api.Subnet | undefined} */
  subnet;
  /** @type {Api.SubnetHealth | undefined} */
  health;
  /** @type {Api.Caller | undefined} */
  caller;
  /** Why the status cannot be read now; undefined while it can. @type {unknown} */
  failure;
  /** @type {Date | undefined} */
  lastAnswer;

  #changes = 0;
  #lifetime = new AbortController();
  refresh = coalesced(() => this.#readStatus(), this.#lifetime.signal);

  /** @param {string} id */
  constructor(id) {
    super();
    this.id = id;
    /** @type {`subnets/${string}`} */
    this.path = `subnets/${encodeURIComponent(id)}`;
    const { signal } = this.#lifetime;
    credentials.follow("change", this.refresh, signal);
    credentials.follow("change", () => this.#reportRefusedToken(), signal);
    every(POLL_MS, this.refresh, signal);
    watchEvents(this.path, () => this.changed(), signal);
  }

  /** Differs whenever the fabric or its plan does. The revision alone starts anew with the process. */
  get version() {
    return `${this.subnet?.revision} ${this.subnet?.updateTime}`;
  }

  /** Differs after every event, change of health and outage too. Only counters change without it. */
  get news() {
    return `${this.version} ${this.#changes} ${this.health?.detail} ${Boolean(this.failure)}`;
  }

  /** Has every page read again now. */
  changed() {
    this.#changes++;
    this.refresh();
  }

  /** Whether the caller may make this change. @param {Api.Method} method */
  may(method) {
    return this.caller?.allowedMethods.includes(method) ?? false;
  }

  close() {
    this.#lifetime.abort();
  }

  async #readStatus() {
    const watchdog = setTimeout(() => this.#reportSilence(), SILENCE_MS);
    try {
      [this.caller, this.subnet, this.health] = await Promise.all([
        get("caller"),
        get(this.path),
        get(`${this.path}/health`),
      ]);
      this.lastAnswer = new Date();
      this.failure = undefined;
    } catch (error) {
      this.failure = error;
    }
    clearTimeout(watchdog);
    this.announce("status");
  }

  /** Every call now waits for another token, so what the page shows grows old. */
  #reportRefusedToken() {
    if (credentials.wanted && this.lastAnswer) {
      this.failure = new ApiError(0, { detail: "Heddle wants another token." });
      this.announce("status");
    }
  }

  #reportSilence() {
    if (!credentials.wanted) {
      this.failure = new ApiError(0, { detail: NO_ANSWER });
      this.announce("status");
    }
  }
}

export const LiveContext = createContext(/** @type {Live | undefined} */ (undefined));

/** The subnet that the page shows. The component renders anew with each status. */
export function useLive() {
  const live = useContext(LiveContext);
  if (!live) {
    throw new Error("There is no subnet around this component.");
  }
  useFollowing(live, "status");
  return live;
}
