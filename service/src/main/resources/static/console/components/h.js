// Builds Preact's elements. Text is always made printable, because whoever owns a node writes its description.
import { createElement } from "preact";
import { printable } from "../ui/format.js";

/** @import { Attributes, FunctionComponent, JSX, VNode } from "preact" */
/** @typedef {VNode<any> | string | number | false | null | undefined | Child[]} Child */
/** A string for the attributes is the class. @typedef {<Tag extends keyof JSX.IntrinsicElements>(tag: Tag, attributes?: string | JSX.IntrinsicElements[Tag], ...children: Child[]) => VNode<any>} BuildsElement */
/** @typedef {<Props>(component: FunctionComponent<Props>, props: Omit<NoInfer<Props>, "children"> & Attributes, ...children: Child[]) => VNode<any>} BuildsComponent */

export const h = /** @type {BuildsElement & BuildsComponent} */ (build);

/** @param {string | FunctionComponent<any>} type @param {string | object} props @param {Child[]} children */
function build(type, props = {}, ...children) {
  return createElement(
    /** @type {FunctionComponent} */ (type),
    typeof props === "string" ? { class: props } : props,
    ...children.map(safe),
  );
}

/** @param {Child} child @returns {import("preact").ComponentChildren} */
function safe(child) {
  return Array.isArray(child) ? child.map(safe) : typeof child === "string" ? printable(child) : child;
}
