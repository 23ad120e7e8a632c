// Builds elements. A string always becomes a text node, because whoever owns a node writes its description.
import { printable } from "./format.js";

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */

const FOCUSABLE = "a, button, input, select";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | boolean | undefined>} attributes a string is the class
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .flat(2)
    .filter((child) => child === 0 || Boolean(child))
    .map((child) => (child instanceof Node ? child : document.createTextNode(printable(String(child)))));
}

/**
 * Replaces what a live region holds, without disturbing its reader: equal content stays, and so does the focus.
 * @param {Element} region @param {Child[]} children
 */
export function show(region, ...children) {
  const next = nodes(children);
  if (next.length === region.childNodes.length && next.every((node, i) => node.isEqualNode(region.childNodes[i]))) {
    return;
  }
  const focused = [...region.querySelectorAll(FOCUSABLE)].find((each) => each === document.activeElement);
  region.replaceChildren(...next);
  const successor = focused && [...region.querySelectorAll(FOCUSABLE)].find((each) => isSameControl(each, focused));
  if (successor instanceof HTMLElement) {
    successor.focus({ preventScroll: true });
  }
}

/** @param {Element} a @param {Element} b */
const isSameControl = (a, b) => a.textContent === b.textContent && a.getAttribute("href") === b.getAttribute("href");

/** @param {string} label @param {() => void} action @param {Parameters<typeof h>[1]} attributes */
export function button(label, action, attributes = {}) {
  const element = h("button", attributes, label);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** @param {string} className @param {() => void} submit @param {Child[]} children */
export function form(className, submit, ...children) {
  const element = h("form", className, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}
