// The box that finds a node, present or missing, by name, GUID or LID, and a link by either end.
import { useMemo, useRef, useState } from "preact/hooks";
import { get, page } from "../api/client.js";
import { useLive } from "../api/live.js";
import { sleep, turns } from "../api/pacing.js";
import { h } from "../components/h.js";
import { nodeName, number, portId, portName, reason, words } from "../ui/format.js";
import { amend, currentRoute, go } from "../ui/route.js";

/** @import { Live } from "../api/live.js" */
/** @typedef {{kind: "node" | "link", id: string, name: string, detail: string}} Hit */
/** @typedef {{hits: Hit[], note: string}} Found */

const SHOWN = 10;
const TYPING_PAUSE_MS = 120;
const ONE_PORT = /\[\d+\]$/;

/** @param {Api.Node} node @returns {Hit} */
const nodeHit = (node) => ({
  kind: "node",
  id: node.guid,
  name: nodeName(node),
  detail: `${words(node.type)} · LID ${node.lid} · ${node.guid}`,
});

/** @param {Api.LinkRef} ends @param {string} detail @returns {Hit} */
const linkHit = ({ a, b }, detail) => ({
  kind: "link",
  id: portId(a),
  name: `${portName(a)} ↔ ${portName(b)}`,
  detail,
});

/** @param {Api.MissingItem} item @param {boolean} links whether links were asked for @returns {Hit[]} */
function missingHits({ kind, node, link }, links) {
  if (node) {
    return [
      { kind: "node", id: node.guid, name: nodeName(node), detail: `Missing ${kind.toLowerCase()} · ${node.guid}` },
    ];
  }
  return links && link ? [linkHit(link, "Missing link")] : [];
}

/** What the text names exactly comes first, or a LID would drown among the GUIDs that hold its digits. @param {Live} live @param {string} q @returns {Promise<Found>} */
async function find({ path }, q) {
  const isPort = ONE_PORT.test(q);
  const nothing = () => undefined;
  const [links, exact, missing, similar] = await Promise.all([
    isPort ? page(`${path}/links`, "links", { node: q, pageSize: SHOWN }).catch(nothing) : undefined,
    get(`${path}/nodes:lookup`, { q }).catch(nothing),
    page(`${path}/missing`, "missing", { nodes: q, pageSize: SHOWN }).catch(nothing),
    page(`${path}/nodes`, "nodes", { q, pageSize: SHOWN }),
  ]);
  const all = [
    ...(links?.items.map((link) => linkHit(link, `Link · ${number(link.rateGbps)} Gb/s`)) ?? []),
    ...(missing?.items.flatMap((item) => missingHits(item, isPort)) ?? []),
    ...[...(exact ? [exact] : []), ...similar.items].map(nodeHit),
  ];
  const hits = [...new Map(all.map((hit) => [hit.id, hit])).values()];
  const more = similar.totalSize - similar.items.length;
  return {
    hits,
    note: hits.length ? (more > 0 ? `and ${number(more)} more` : "") : "No node has that name, GUID or LID.",
  };
}

export function Search() {
  const live = useLive();
  const [found, setFound] = useState(/** @type {Found | undefined} */ (undefined));
  const [active, setActive] = useState(0);
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const searching = useRef(/** @type {Promise<Found | undefined> | undefined} */ (undefined));
  const turn = useMemo(turns, []);

  /** @param {string} text */
  async function search(text) {
    const isLatest = turn();
    await sleep(TYPING_PAUSE_MS);
    const result =
      isLatest() && text ? await find(live, text).catch((error) => ({ hits: [], note: reason(error) })) : undefined;
    if (isLatest()) {
      setFound(result);
      setActive(0);
    }
    return result;
  }

  /** @param {Hit | undefined} hit */
  function choose(hit) {
    if (hit && input.current) {
      input.current.value = "";
      input.current.blur();
      if (currentRoute().page === "map") {
        amend({ node: "", link: "", [hit.kind]: hit.id });
      } else {
        go(`${hit.kind}s/${hit.id}`);
      }
    }
  }

  /** @param {KeyboardEvent} event */
  async function press(event) {
    const count = found?.hits.length;
    if ((event.key === "ArrowDown" || event.key === "ArrowUp") && count) {
      event.preventDefault();
      setActive((active + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
    } else if (event.key === "Escape") {
      input.current?.blur();
    } else if (event.key === "Enter") {
      const result = await searching.current;
      choose(result?.hits[result === found ? active : 0]);
    }
  }

  const options = found?.hits.map((hit, i) =>
    h(
      "div",
      { id: `found-${i}`, role: "option", "aria-selected": i === active, onClick: () => choose(hit) },
      h("span", "name", hit.name),
      h("small", {}, hit.detail),
    ),
  );
  return h(
    "search",
    {},
    h("input", {
      id: "search",
      ref: input,
      type: "search",
      role: "combobox",
      placeholder: "Name, GUID or LID",
      autocomplete: "off",
      spellcheck: false,
      "aria-label": "Find a node or a link",
      "aria-controls": "found",
      "aria-expanded": Boolean(found),
      "aria-activedescendant": `found-${active}`,
      onInput: (event) => {
        searching.current = search(event.currentTarget.value.trim());
      },
      onKeyDown: press,
      onBlur: () => {
        searching.current = search("");
        setFound(undefined);
      },
    }),
    h("kbd", {}, "/"),
    // The focus stays in the box, so that the list is still there for the click.
    h(
      "div",
      { id: "found", role: "listbox", hidden: !found, onMouseDown: (event) => event.preventDefault() },
      options,
      found?.note && h("p", "muted", found.note),
    ),
  );
}
