// The sweeps, and the one that is chosen or runs.
import { useLayoutEffect, useRef } from "preact/hooks";
import { SweepButtons } from "../actions/sweeps.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { pagedTable } from "../components/table.js";
import { card, heading, link, loaded, time } from "../components/widgets.js";
import { duration, number, words } from "../ui/format.js";
import { amended } from "../ui/route.js";
import { changeSummary, isUnderWay, stateBadge, sweepDetail } from "./sweep-detail.js";

/** @import { Column } from "../components/table.js" */
/** @import { Route } from "../ui/route.js" */

/** @type {Column<Api.Sweep>[]} */
const COLUMNS = [
  { title: "Sweep", cell: (sweep) => link(amended({ sweep: sweep.id }), `${words(sweep.kind)} ${sweep.id}`) },
  { title: "State", cell: stateBadge },
  { title: "Started", cell: (sweep) => time(sweep.startTime) },
  { title: "Took", kind: "number", cell: (sweep) => duration(sweep.seconds) },
  { title: "Gets", kind: "number", cell: (sweep) => number(sweep.getCount) },
  { title: "Sets", kind: "number", cell: (sweep) => number(sweep.setCount) },
  { title: "Cause", kind: "wide", cell: (sweep) => sweep.causes.join("; ") },
  { title: "Changes", kind: "wide", cell: changeSummary },
];

/** @param {{route: Route}} props */
export function SweepsPage({ route }) {
  const live = useLive();
  const chosen = route.query.sweep;
  const top = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => top.current?.scrollIntoView(), [chosen]);
  const history = pagedTable(`${live.path}/sweeps`, "sweeps", {
    columns: COLUMNS,
    ifEmpty: "There has been no sweep yet.",
  });
  return h(
    "div",
    { class: "page stack", ref: top },
    heading("Sweeps", h(SweepButtons, {})),
    chosen ? h(Chosen, { id: chosen }) : h(Latest, {}),
    card("History", history),
  );
}

/** @param {{id: string}} props */
const Chosen = ({ id }) =>
  loaded(useGet(`${useLive().path}/sweeps/${encodeURIComponent(id)}`), (sweep) => h(Progress, { sweep }));

const Latest = () =>
  loaded(useGet(`${useLive().path}/sweeps`, { pageSize: 3 }), ({ sweeps }) => {
    const sweep = sweeps.find((each) => each.state === "RUNNING") ?? sweeps.at(0);
    return sweep && h(Progress, { sweep });
  });

/** A sweep's progress makes no event, so each reading of one that runs asks for the next. @param {{sweep: Api.Sweep}} props */
function Progress({ sweep }) {
  const live = useLive();
  useLayoutEffect(() => {
    if (isUnderWay(sweep)) {
      live.changed();
    }
  }, [sweep]);
  return sweepDetail(sweep);
}
