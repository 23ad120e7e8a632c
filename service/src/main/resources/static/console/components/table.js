// Tables. A paged one keeps its page in the address.
import { ApiError, page, withQuery } from "../api/client.js";
import { numberedPage, ROWS } from "../api/paging.js";
import { useReading } from "../api/reading.js";
import { number } from "../ui/format.js";
import { amend, amended, currentRoute } from "../ui/route.js";
import { h } from "./h.js";
import { button, empty, link, loaded } from "./widgets.js";

/** @import { Answer, Item, Page, QueryOf } from "../api/client.js" */
/** @import { Load } from "../api/paging.js" */
/** @import { Topic } from "../api/reading.js" */
/** @import { Child } from "./h.js" */
/** @template T @typedef {{title: string, cell: (row: T) => Child, kind?: "number" | "wide" | "actions"}} Column */

/** On a narrow screen each row becomes a block, whose cells show their `data-title`. @template T @param {Column<T>[]} columns @param {T[]} rows @param {string} ifEmpty */
export function table(columns, rows, ifEmpty) {
  if (!rows.length) {
    return empty(ifEmpty);
  }
  const head = columns.map(({ title, kind }) => h("th", { scope: "col", class: kind }, title));
  const cells = (/** @type {T} */ row) =>
    columns.map(({ title, kind, cell }) => h("td", { class: kind, ...{ "data-title": title } }, cell(row)));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  return h("div", "scroller", h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/**
 * One page at a time of a collection, which may be far too long to fetch whole.
 * @template {string} Path @template {keyof Answer<Path> & string} Field
 * @param {Path} path @param {Field} field
 * @param {object} options
 * @param {Column<Item<Path, Field>>[]} options.columns
 * @param {string} options.ifEmpty
 * @param {QueryOf<Api.Get<Path>["request"]>} [options.filter]
 * @param {Topic} [options.topic] at which it is read again
 * @param {string} [options.pageKey] its page's name in the address, which ends in `page`
 */
export function pagedTable(path, field, { columns, ifEmpty, filter = {}, topic, pageKey = "page" }) {
  const source = withQuery(path, filter);
  return h(PagedTable, {
    source,
    pageKey,
    topic,
    load: (paging) => page(path, field, { ...filter, ...paging }),
    render: (rows) => table(columns, /** @type {Item<Path, Field>[]} */ (rows), ifEmpty),
  });
}

/** @param {{source: string, pageKey: string, topic?: Topic, load: Load<unknown>, render: (rows: unknown[]) => Child}} props */
function PagedTable({ source, pageKey, topic, load, render }) {
  const wanted = Math.max(1, Number.parseInt(currentRoute().query[pageKey] ?? "", 10) || 1);
  const reading = useReading(`${source}#${wanted}`, () => numberedPage(load, wanted), topic);
  return [
    loaded(reading, (answer) => [render(answer.items), pageButtons(answer, pageKey)]),
    reading.error instanceof ApiError && candidates(reading.error, pageKey),
  ];
}

/** @param {Page<unknown> & {number: number}} answer @param {string} pageKey */
function pageButtons({ number: current, items, nextPageToken, totalSize }, pageKey) {
  const first = (current - 1) * ROWS;
  const turnTo = (/** @type {number} */ next) => amend({ [pageKey]: next > 1 ? next : "" });
  return (
    (current > 1 || nextPageToken) &&
    h(
      "footer",
      "pager",
      h("span", "muted", `${number(first + 1)}–${number(first + items.length)} of ${number(totalSize)}`),
      button("Previous", () => turnTo(current - 1), { disabled: current === 1 }),
      button("Next", () => turnTo(current + 1), { disabled: !nextPageToken }),
    )
  );
}

/** What an ambiguous filter may mean, to click. The filter has the same name in the address. @param {ApiError} error @param {string} pageKey */
function candidates({ field, candidates: names }, pageKey) {
  const choice = (/** @type {string} */ name) =>
    h("span", "chip", link(amended({ [field ?? ""]: name, [pageKey]: "" }), name));
  return (
    names.length > 0 && h("div", { class: "padded", role: "group", "aria-label": "Choose one" }, names.map(choice))
  );
}
