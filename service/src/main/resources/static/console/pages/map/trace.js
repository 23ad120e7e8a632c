// The form that asks for a path.
import { useLayoutEffect, useState } from "preact/hooks";
import { form } from "../../components/form.js";
import { h } from "../../components/h.js";
import { naturalOrder } from "../../ui/format.js";
import { amend } from "../../ui/route.js";
import { NO_OVERLAY } from "./overlays.js";

/** @import { Graph } from "../../map/graph.js" */

const SUGGESTIONS = 12;

/** What is typed stays until the address gives that end another value. @param {string} given */
function useDraft(given) {
  const [draft, setDraft] = useState(given);
  useLayoutEffect(() => setDraft(given), [given]);
  return { draft, setDraft };
}

/** @param {{from: string, to: string, graph: Graph | undefined}} props */
export function TraceForm({ from, to, graph }) {
  const ends = { from: useDraft(from), to: useDraft(to) };
  const [suggestions, setSuggestions] = useState(/** @type {string[]} */ ([]));
  const field = (/** @type {"from" | "to"} */ name, /** @type {string} */ label) =>
    h(
      "label",
      {},
      label,
      h("input", {
        name,
        value: ends[name].draft,
        required: true,
        list: "nodes",
        autocomplete: "off",
        spellcheck: false,
        placeholder: "Name, GUID or LID",
        onInput: ({ currentTarget: { value } }) => {
          ends[name].setDraft(value);
          setSuggestions(namesWith(graph, value));
        },
      }),
    );
  return form(
    "trace",
    () => amend({ ...NO_OVERLAY, from: ends.from.draft.trim(), to: ends.to.draft.trim() }),
    field("from", "From"),
    field("to", "To"),
    h("button", {}, "Trace"),
    h(
      "datalist",
      { id: "nodes" },
      suggestions.map((value) => h("option", { value })),
    ),
  );
}

/** @param {Graph | undefined} graph @param {string} typed */
function namesWith(graph, typed) {
  const part = typed.trim().toLowerCase();
  return [...(graph?.devices.values() ?? [])]
    .filter(({ node, name }) => node && !node.aggregationNode && name.toLowerCase().includes(part))
    .map(({ name }) => name)
    .sort(naturalOrder)
    .slice(0, SUGGESTIONS);
}
