// Which overlay the address asks for, and its report beside the map.
import { ApiError } from "../../api/client.js";
import { useLive } from "../../api/live.js";
import { useReading } from "../../api/reading.js";
import { h } from "../../components/h.js";
import { button, failure, loaded } from "../../components/widgets.js";
import { Swatch } from "../../map/annotations.js";
import { amend, amended } from "../../ui/route.js";
import { readJob, readPartition } from "./host-overlays.js";
import { readFinding, readPath, readTree } from "./route-overlays.js";
import { readWhatIf } from "./what-if.js";

/** @import { Live } from "../../api/live.js" */
/** @import { Reading } from "../../api/reading.js" */
/** @import { Child } from "../../components/h.js" */
/** @import { Mark, Overlay } from "../../map/highlights.js" */
/** @import { Route } from "../../ui/route.js" */
/** `report` is a function, since its links keep the rest of the address as it is by then. @typedef {{title: string, marks: Mark[], legend?: Record<string, string>, report: () => Child}} Content */

/** Only one thing lies over the map at a time. */
export const NO_OVERLAY = { from: "", to: "", group: "", finding: "", refused: "", job: "", partition: "", whatif: "" };

/** @param {Live} live @param {Route["query"]} query @returns {(() => Promise<Content>) | undefined} */
function readerOf(live, { from, to, group, finding, refused, job, partition, whatif }) {
  const readers = [
    from && to && (() => readPath(live, from, to)),
    group && (() => readTree(live, group)),
    (finding || refused) && (() => readFinding(live, Number(finding ?? 0), refused)),
    job && (() => readJob(live, job)),
    partition && (() => readPartition(live, partition)),
    whatif && (() => readWhatIf(live, whatif)),
  ];
  return readers.find((reader) => typeof reader === "function");
}

/** @param {Route["query"]} query @returns {Reading<(Content & Overlay) | undefined>} */
export function useOverlay(query) {
  const read = readerOf(useLive(), query);
  const key = `overlay ${JSON.stringify(Object.keys(NO_OVERLAY).map((name) => query[name]))}`;
  return useReading(key, async () => read && { ...(await read()), key }, "revision");
}

/** @param {{reading: Reading<Content | undefined>, query: Route["query"]}} props */
export function OverlayReport({ reading, query }) {
  if (!readerOf(useLive(), query)) {
    return null;
  }
  const { data, error } = reading;
  const legend = Object.entries(data?.legend ?? {}).map(([colour, label]) => h(Swatch, { colour, label }));
  return [
    h(
      "div",
      "row spread",
      h("h2", "name", data?.title ?? (error ? "Nothing to show" : "")),
      button("Clear", () => amend(NO_OVERLAY), { class: "quiet" }),
    ),
    h(
      "div",
      { "aria-live": "polite" },
      choice(error, query) || loaded(reading, (content) => h("div", "stack", content?.report())),
    ),
    legend.length > 0 && h("div", "overlay-legend", legend),
  ];
}

/** What an ambiguous end of a path may mean, to click. @param {unknown} error @param {Route["query"]} query */
function choice(error, query) {
  if (!(error instanceof ApiError && error.candidates.length && (error.field === "from" || error.field === "to"))) {
    return undefined;
  }
  const end = error.field;
  const chips = error.candidates.map((name) => h("a", { class: "chip name", href: amended({ [end]: name }) }, name));
  return h(
    "div",
    "stack",
    failure(`“${query[end]}” fits several ports. Trace ${end} which?`),
    h("div", "chips", chips),
  );
}
