// The pieces that pages are made of.
import { ApiError } from "../api/client.js";
import { clock, reason } from "../ui/format.js";
import { h } from "./h.js";

/** @import { JSX } from "preact" */
/** @import { Reading } from "../api/reading.js" */
/** @import { Child } from "./h.js" */
/** @typedef {"good" | "warn" | "bad" | "busy" | "plain"} Tone */

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => h("span", `badge ${tone}`, text);

/** @param {string} title @param {Child} body @param {Child} [aside] */
export const card = (title, body, aside) =>
  h("section", { class: "card", "aria-label": title }, h("header", {}, h("h2", {}, title), aside), body);

/** A page's title, with what can be done there. @param {Child} title @param {Child[]} actions */
export const heading = (title, ...actions) =>
  h("div", "row spread", h("h1", "name", title), h("div", "buttons", ...actions));

/** @param {Child} text */
export const empty = (text) => h("p", "empty", text);

/** @param {unknown} error */
export const failure = (error) => h("p", { class: "failure", role: "alert" }, reason(error));

/** @param {string} address @param {Child} text */
export const link = (address, text) => h("a", { href: address }, text);

/** @param {string} address @param {string} text */
export const linkButton = (address, text) => h("a", { class: "button", href: address }, text);

/** @param {string} label @param {() => void} action @param {JSX.IntrinsicElements["button"]} attributes */
export const button = (label, action, attributes = {}) =>
  h("button", { type: "button", onClick: () => action(), ...attributes }, label);

/** @param {string | undefined} when */
export const time = (when) => when && h("time", { dateTime: when, title: when }, clock(when));

/** Leaves out the terms without a value. @param {Record<string, Child>} terms */
export function facts(terms) {
  const given = Object.entries(terms).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value || value === 0,
  );
  return h(
    "dl",
    "facts",
    given.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))),
  );
}

/** @param {Child[]} entries @param {string} [ifEmpty] */
export const items = (entries, ifEmpty) => (entries.length ? h("ul", "items", ...entries) : ifEmpty && empty(ifEmpty));

/** @param {Tone} tone @param {string} kind @param {Child} subject @param {Child} detail */
export const item = (tone, kind, subject, detail) =>
  h("li", {}, h("div", "row", badge(tone, kind), subject), h("p", "muted", detail));

/** The first few, and how many more there are. @template T @param {T[]} named @param {number} count @param {(each: T) => Child} render */
export function someOf(named, count, render, most = 8) {
  const shown = named.slice(0, most).map((each) => h("div", {}, render(each)));
  return count > 0 && [...shown, count > shown.length && h("div", "muted", `and ${count - shown.length} more`)];
}

/** Links of which one is current. @param {string} label @param {Record<string, string>} titles @param {string} current @param {(key: string) => string} address */
export function tabs(label, titles, current, address) {
  const links = Object.entries(titles).map(([key, title]) =>
    h("a", { key, href: address(key), "aria-current": key === current ? "true" : undefined }, title),
  );
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

/**
 * What a reading has. Data that could not be renewed stays, in grey. An outage is told once, above the page.
 * @template T @param {Reading<T>} reading @param {(data: T) => Child} render
 */
export function loaded({ data, error }, render) {
  const refusal = error !== undefined && !(error instanceof ApiError && error.status === 0) && failure(error);
  const content = data === undefined ? !refusal && empty("Loading…") : render(data);
  return h("div", "reading", refusal, h("div", { class: error === undefined ? "reading" : "reading stale" }, content));
}
