// The pieces that pages are made of.
import { h } from "./dom.js";
import { clock, nodeName, nodeOf, portName, reason } from "./format.js";
import { href } from "./route.js";

/** @import { Child } from "./dom.js" */
/** @typedef {"good" | "warn" | "bad" | "busy" | "plain"} Tone */
/** @template T @typedef {{title: string, cell: (row: T) => Child, kind?: "number" | "wide"}} Column */

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => h("span", `badge ${tone}`, text);

/** @param {string} title @param {Child} body @param {Child} [aside] */
export const card = (title, body, aside) =>
  h("section", { class: "card", "aria-label": title }, h("header", {}, h("h2", {}, title), aside), body);

/** @param {string} text */
export const empty = (text) => h("p", "empty", text);

/** @param {unknown} error */
export const failure = (error) => h("p", { class: "failure", role: "alert" }, reason(error));

/** @param {string} address @param {Child} text */
export const link = (address, text) => h("a", { href: address }, text);

/** @param {string} when */
export const time = (when) => h("time", { datetime: when, title: when }, clock(when));

/** @param {Api.NodeRef} node @param {string} text */
export function nodeLink(node, text = nodeName(node)) {
  return h("a", { class: "name", href: href(`nodes/${node.guid}`), title: node.guid }, text);
}

/** @param {Api.PortRef} port */
export const portLink = (port) => nodeLink(nodeOf(port), portName(port));

/** @param {Api.LinkRef} ends */
export const linkEnds = ({ a, b }) => h("span", {}, portLink(a), h("span", "muted", " ↔ "), portLink(b));

/** Leaves out the terms without a value. @param {Record<string, Child>} terms */
export function facts(terms) {
  const given = Object.entries(terms).filter(([, value]) => value || value === 0);
  return h(
    "dl",
    "facts",
    given.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))),
  );
}

/** @template T @param {Column<T>[]} columns @param {T[]} rows @param {string} ifEmpty */
export function table(columns, rows, ifEmpty) {
  if (!rows.length) {
    return empty(ifEmpty);
  }
  const head = h(
    "tr",
    {},
    columns.map((column) => h("th", { scope: "col", class: column.kind }, column.title)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      columns.map((column) => h("td", { class: column.kind }, column.cell(row))),
    ),
  );
  return h("div", "scroller", h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** Links of which one is current. @param {string} label @param {Record<string, string>} titles @param {string} current @param {(key: string) => string} address */
export function tabs(label, titles, current, address) {
  const links = Object.entries(titles).map(([key, title]) =>
    h("a", { href: address(key), "aria-current": key === current && "true" }, title),
  );
  return h("nav", { class: "tabs", "aria-label": label }, links);
}
