// Forms, whose values are all text.
import { useState } from "preact/hooks";
import { amend, currentRoute } from "../ui/route.js";
import { h } from "./h.js";
import { button } from "./widgets.js";

/** @import { JSX } from "preact" */
/** @import { Child } from "./h.js" */
/** @typedef {Record<string, string>} Values a ticked box is "true", and any other is "" */
/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [initial]
 * @property {string} [placeholder]
 * @property {boolean} [required]
 * @property {"checkbox" | "number" | "datetime-local"} [type]
 * @property {Record<string, string>} [options] their titles by value
 */

/** @param {string} className @param {() => void} submit @param {Child[]} children */
export function form(className, submit, ...children) {
  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { class: className, onSubmit }, ...children);
}

/** @param {Field[]} fields @param {Record<string, string | undefined>} given @returns {Values} */
export const initialValues = (fields, given = {}) =>
  Object.fromEntries(
    fields.map(({ name, initial, options }) => [name, given[name] ?? initial ?? Object.keys(options ?? {})[0] ?? ""]),
  );

/** @param {Values} values @returns {Values} */
export const trimmed = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.trim()]));

/** @param {Field[]} fields @param {Values} values @param {(values: Values) => void} change */
export const inputs = (fields, values, change) =>
  fields.map((field) => input(field, values[field.name], (value) => change({ ...values, [field.name]: value })));

/** @param {Field} field @param {string} value @param {(value: string) => void} change */
function input({ name, label, placeholder, required, type, options }, value, change) {
  /** @param {JSX.TargetedEvent<HTMLInputElement | HTMLSelectElement>} event */
  const typed = (event) => change(event.currentTarget.value);
  if (type === "checkbox") {
    const box = h("input", { name, type, checked: Boolean(value), onChange: () => change(value ? "" : "true") });
    return h("label", "tick", box, label);
  }
  const choices = Object.entries(options ?? {}).map(([key, title]) => h("option", { value: key }, title));
  const control = options
    ? h("select", { name, value, onChange: typed }, choices)
    : h("input", { name, type, value, placeholder, required, autocomplete: "off", onInput: typed, onChange: typed });
  return h("label", "field", label, control);
}

/** Fields that stand in the address. A change goes back to the first page. @param {Field[]} fields @param {string} verb @param {Child} [note] */
export function filters(fields, verb = "Filter", note = undefined) {
  const applied = initialValues(fields, currentRoute().query);
  return h(Filters, { key: JSON.stringify(Object.keys(applied)), fields, applied, verb, note });
}

/** @param {{fields: Field[], applied: Values, verb: string, note: Child}} props */
function Filters({ fields, applied, verb, note }) {
  const base = JSON.stringify(applied);
  const [draft, setDraft] = useState({ base, values: applied });
  if (draft.base !== base) {
    setDraft({ base, values: applied });
  }
  /** @param {Values} values */
  const apply = (values) => {
    const pages = Object.keys(currentRoute().query).filter((key) => /page$/i.test(key));
    amend({ ...trimmed(values), ...Object.fromEntries(pages.map((key) => [key, ""])) });
  };
  const blank = initialValues(fields);
  return form(
    "filters padded",
    () => apply(draft.values),
    inputs(fields, draft.values, (values) => setDraft({ base, values })),
    h("button", {}, verb),
    base !== JSON.stringify(blank) && button("Clear", () => apply(blank), { class: "quiet" }),
    note,
  );
}
