// What is known of one subnet, kept current by its event stream.
import { get, list, page } from "./client.js";
import { coalesced, every } from "./pacing.js";
import { watchEvents } from "./stream.js";

/** Counters, and so the health of links, change without an event. */
const POLL_MS = 5000;
const KEPT_EVENTS = 200;
const KEPT_SWEEPS = 50;
const KEPT_LINKS = 100;

/** @typedef {"status" | "revision" | "events"} Topic */

/** @param {Api.Sweep} sweep */
export const isUnderWay = (sweep) => sweep.state === "RUNNING" || sweep.state === "QUEUED";

export class Live {
  /** @type {Api.Subnet | undefined} */
  subnet;
  /** @type {Api.Routing | undefined} */
  routing;
  /** @type {Api.Manager[]} */
  managers = [];
  /** The worst of them. @type {Api.UnhealthyLink[]} */
  badLinks = [];
  badLinkCount = 0;
  /** The first of them. @type {Api.LinkRef[]} */
  lostLinks = [];
  /** @type {Api.Drain[]} */
  drains = [];
  /** Newest first. @type {Api.Sweep[]} */
  sweeps = [];
  /** Newest first, without routine ones. @type {Api.Event[]} */
  events = [];
  /** Why the last refresh failed; undefined if it did not. @type {unknown} */
  failure;
  /** @type {Date | undefined} */
  lastAnswer;
  streaming = false;

  #topics = new EventTarget();
  #lifetime = new AbortController();
  #routedVersion = "";
  refresh = coalesced(() => this.#readStatus(), this.#lifetime.signal);
  #refreshRouting = coalesced(() => this.#readRouting(), this.#lifetime.signal);
  #refreshEvents = coalesced(() => this.#readEvents(), this.#lifetime.signal);

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.path = `subnets/${encodeURIComponent(id)}`;
    this.refresh();
    every(POLL_MS, this.refresh, this.#lifetime.signal);
    watchEvents(
      this.path,
      {
        opened: () => this.#connect(true),
        closed: () => this.#connect(false),
        received: (event) => this.#receive(event),
      },
      this.#lifetime.signal,
    );
  }

  /** Differs whenever the fabric or its plan does. The revision alone starts anew with the process. */
  get version() {
    return `${this.subnet?.revision} ${this.subnet?.updateTime}`;
  }

  /** Calls the listener now, and at each change. @param {Topic} topic @param {() => void} listener @param {AbortSignal} signal */
  follow(topic, listener, signal) {
    this.#topics.addEventListener(topic, listener, { signal });
    listener();
  }

  close() {
    this.#lifetime.abort();
  }

  /** @param {Topic} topic */
  #announce(topic) {
    this.#topics.dispatchEvent(new Event(topic));
  }

  /** Events are listed afresh on each connection, which covers a gap and a restart alike. @param {boolean} streaming */
  #connect(streaming) {
    this.streaming = streaming;
    this.refresh();
    if (streaming) {
      this.#refreshEvents();
    }
  }

  /** @param {Api.Event} event */
  #receive(event) {
    this.refresh();
    if (event.severity !== "DEBUG") {
      this.#refreshEvents();
    }
  }

  async #readStatus() {
    const before = this.version;
    try {
      const [subnet, managers, drains, health, lost, sweeps] = await Promise.all([
        get(this.path),
        list(`${this.path}/managers`, "managers"),
        list(`${this.path}/drains`, "drains"),
        page(`${this.path}/unhealthyLinks`, "unhealthyLinks", { pageSize: KEPT_LINKS }),
        page(`${this.path}/missing`, "missing", { pageSize: KEPT_LINKS, kind: "LINK", state: "LOST" }),
        page(`${this.path}/sweeps`, "sweeps", { pageSize: KEPT_SWEEPS }),
      ]);
      this.subnet = subnet;
      this.managers = managers;
      this.drains = drains;
      this.badLinks = health.items;
      this.badLinkCount = health.totalSize;
      this.lostLinks = lost.items.map((item) => item.link);
      this.sweeps = sweeps.items;
      this.lastAnswer = new Date();
      this.failure = undefined;
    } catch (error) {
      this.failure = error;
    }
    this.#announce("status");
    if (this.version !== before) {
      this.#announce("revision");
    }
    if (!this.failure && this.version !== this.#routedVersion) {
      this.#refreshRouting();
    }
    if (!this.failure && this.sweeps.some(isUnderWay)) {
      this.refresh();
    }
  }

  /** Apart from the status, because a large fabric's balance takes a while to work out. */
  async #readRouting() {
    const version = this.version;
    try {
      if (version !== this.#routedVersion) {
        this.routing = await get(`${this.path}/routing`);
        this.#routedVersion = version;
      }
    } catch (error) {
      this.failure = error;
    }
    this.#announce("status");
  }

  async #readEvents() {
    try {
      this.events = (await page(`${this.path}/events`, "events", { pageSize: KEPT_EVENTS, minSeverity: "INFO" })).items;
      this.#announce("events");
    } catch (error) {
      this.failure = error;
      this.#announce("status");
    }
  }
}
