// Shows the page that the address names.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Live, LiveContext, useLive } from "../api/live.js";
import { useLifetime } from "../api/observable.js";
import { h } from "../components/h.js";
import { empty } from "../components/widgets.js";
import { EventsPage } from "../pages/events.js";
import { GroupPage, GroupsPage } from "../pages/groups.js";
import { JobPage, JobsPage } from "../pages/jobs.js";
import { LinkPage } from "../pages/link.js";
import { LinksPage } from "../pages/links.js";
import { ManagersPage } from "../pages/managers.js";
import { MapPage } from "../pages/map.js";
import { NodePage } from "../pages/node.js";
import { OverviewPage } from "../pages/overview.js";
import { PartitionPage, PartitionsPage } from "../pages/partitions.js";
import { SweepsPage } from "../pages/sweeps.js";
import { WhyPage } from "../pages/why.js";
import { clock, reason } from "../ui/format.js";
import { currentRoute } from "../ui/route.js";
import { Bar } from "./bar.js";
import { DemandedSignIn } from "./sign-in.js";

/** @import { Child } from "../components/h.js" */
/** @import { Route } from "../ui/route.js" */

/** A page that ends in a slash takes an id. @type {Map<string, (props: {route: Route}) => Child>} */
const PAGES = new Map(
  Object.entries({
    overview: OverviewPage,
    map: MapPage,
    jobs: JobsPage,
    "jobs/": JobPage,
    why: WhyPage,
    links: LinksPage,
    "links/": LinkPage,
    "nodes/": NodePage,
    partitions: PartitionsPage,
    "partitions/": PartitionPage,
    groups: GroupsPage,
    "groups/": GroupPage,
    events: EventsPage,
    sweeps: SweepsPage,
    managers: ManagersPage,
  }),
);

export function App() {
  const [route, setRoute] = useState(currentRoute);
  useLifetime((signal) => addEventListener("hashchange", () => setRoute(currentRoute()), { signal }), []);
  const live = useMemo(() => new Live(route.subnet), [route.subnet]);
  useLayoutEffect(() => () => live.close(), [live]);
  return h(LiveContext.Provider, { value: live }, h(Bar, { route }), h(Frame, { route }), h(DemandedSignIn, {}));
}

/** @param {{route: Route}} props */
function Frame({ route }) {
  const live = useLive();
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const place = `${route.subnet}/${route.page}/${route.id}`;
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    // Each arrow key in the list of subnets opens another, and the next key must still reach that list.
    if (!document.activeElement?.matches("select, main *")) {
      main.current?.focus({ preventScroll: true });
    }
  }, [place]);
  document.title = `${live.failure ? "Not known" : (live.health?.headline ?? "Connecting")} · ${live.id} · Heddle`;
  const Page = PAGES.get(route.id ? `${route.page}/` : route.page);
  return [
    h("div", { id: "outage", role: "alert" }, Boolean(live.failure) && outage(live)),
    h(
      "main",
      { ref: main, tabIndex: -1, class: live.failure ? "stale" : undefined },
      Page ? h(Page, { key: place, route }) : empty("There is no such page."),
    ),
  ];
}

/** @param {Live} live */
function outage({ failure, lastAnswer }) {
  const since = lastAnswer ? ` What you see is from ${clock(lastAnswer)} or before.` : "";
  return `${reason(failure).replace(/\.?$/, ".")}${since} Trying again…`;
}
