// Shows the page that the address names.
import { Live } from "./api/live.js";
import { eventsPage } from "./pages/events.js";
import { mapPage } from "./pages/map.js";
import { nodePage } from "./pages/node.js";
import { overviewPage } from "./pages/overview.js";
import { sweepsPage } from "./pages/sweeps.js";
import { currentRoute } from "./ui/route.js";
import { Shell } from "./ui/shell.js";
import { empty } from "./ui/widgets.js";

/** @import { Context, Route, Screen } from "./ui/route.js" */

/** @type {Map<string, (context: Context) => Screen>} */
const PAGES = new Map(
  Object.entries({ overview: overviewPage, map: mapPage, nodes: nodePage, sweeps: sweepsPage, events: eventsPage }),
);

const shell = new Shell();

/** @type {{place: string, live: Live, screen: Screen, lifetime: AbortController} | undefined} */
let shown;

/** @param {string} subnet */
function connect(subnet) {
  if (shown?.live.id === subnet) {
    return shown.live;
  }
  shown?.live.close();
  shell.listSubnets();
  return new Live(subnet);
}

/** @param {Route} route @param {string} place */
function open({ subnet, page, id }, place) {
  shown?.lifetime.abort();
  const lifetime = new AbortController();
  const live = connect(subnet);
  const screen = PAGES.get(page)?.({ live, id, signal: lifetime.signal }) ?? {
    element: empty("There is no such page."),
  };
  live.follow("status", () => shell.update(live), lifetime.signal);
  shell.main.replaceChildren(screen.element);
  shell.main.scrollTo(0, 0);
  (screen.focus ?? shell.main).focus({ preventScroll: true });
  return { place, live, screen, lifetime };
}

function navigate() {
  const route = currentRoute();
  const place = `${route.subnet}/${route.page}/${route.id}`;
  if (shown?.place !== place) {
    shown = open(route, place);
  }
  shown.screen.onQuery?.(route.query);
}

addEventListener("hashchange", navigate);
navigate();
