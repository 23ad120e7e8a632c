// The latest sweeps, and the buttons that start one.
import { post } from "../api/client.js";
import { ask } from "../ui/dialog.js";
import { button, h, show } from "../ui/dom.js";
import { duration, number, words } from "../ui/format.js";
import { go, href } from "../ui/route.js";
import { card, empty, failure, link, table, time } from "../ui/widgets.js";
import { changeSummary, stateBadge, sweepDetail } from "./sweep-detail.js";

/** @import { Live } from "../api/live.js" */
/** @import { Context, Screen } from "../ui/route.js" */
/** @import { Column } from "../ui/widgets.js" */

const KINDS = [
  {
    kind: "LIGHT",
    label: "Light sweep",
    effect: "Asks every switch whether a port has changed, and repairs what has.",
  },
  {
    kind: "HEAVY",
    label: "Heavy sweep",
    effect: "Reads every node, port and table, and keeps the routes that still work.",
  },
  {
    kind: "REROUTE",
    label: "Reroute…",
    effect: "Routes the whole fabric afresh. That restores balance, and may move any route.",
  },
];

/** @type {Column<Api.Sweep>[]} */
const COLUMNS = [
  { title: "Sweep", cell: (sweep) => link(href("sweeps", { sweep: sweep.id }), `${words(sweep.kind)} ${sweep.id}`) },
  { title: "State", cell: stateBadge },
  { title: "Started", cell: (sweep) => sweep.startTime && time(sweep.startTime) },
  { title: "Took", kind: "number", cell: (sweep) => duration(sweep.seconds) },
  { title: "Gets", kind: "number", cell: (sweep) => number(sweep.getCount) },
  { title: "Sets", kind: "number", cell: (sweep) => number(sweep.setCount) },
  { title: "Cause", kind: "wide", cell: (sweep) => sweep.causes.join("; ") },
  { title: "Changes", kind: "wide", cell: changeSummary },
];

/** @param {Context} context @returns {Screen} */
export function sweepsPage({ live, signal }) {
  const [refusal, detail, history] = [h("div"), h("div"), h("div")];
  /** @type {string | undefined} */
  let chosen;
  const render = () => {
    const sweep = chosen
      ? live.sweeps.find((each) => each.id === chosen)
      : (live.sweeps.find((each) => each.state === "RUNNING") ?? live.sweeps.at(0));
    show(
      detail,
      sweep ? sweepDetail(sweep) : chosen && live.subnet && empty(`Sweep ${chosen} is not among the latest.`),
    );
    show(history, table(COLUMNS, live.sweeps, live.subnet ? "There has been no sweep yet." : "Loading…"));
  };
  live.follow("status", render, signal);
  const buttons = KINDS.map((each) => button(each.label, () => start(live, each, refusal), { title: each.effect }));
  const heading = h("div", "row spread", h("h1", {}, "Sweeps"), h("div", "buttons", buttons));
  return {
    element: h("div", "page stack", heading, refusal, detail, card("History", history)),
    onQuery({ sweep }) {
      chosen = sweep;
      render();
    },
  };
}

/** @param {Live} live @param {(typeof KINDS)[number]} choice @param {Element} refusal */
async function start(live, { kind, effect }, refusal) {
  show(refusal);
  if (
    kind === "REROUTE" &&
    !(await ask({ title: `Reroute ${live.id}?`, body: h("p", {}, effect), action: "Reroute", optional: true }))
  ) {
    return;
  }
  try {
    /** @type {Api.Sweep} */
    const sweep = await post(`${live.path}/sweeps`, { kind });
    live.sweeps = [sweep, ...live.sweeps.filter((each) => each.id !== sweep.id)];
    go("sweeps", { sweep: sweep.id });
    live.refresh();
  } catch (error) {
    show(refusal, failure(error));
  }
}
