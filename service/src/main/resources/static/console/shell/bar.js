// The bar above every page: the subnet, the sections, search, the connection and who is signed in.
import { useState } from "preact/hooks";
import { list } from "../api/client.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { badge, button, tabs } from "../components/widgets.js";
import { idOf } from "../ui/format.js";
import { href } from "../ui/route.js";
import { showKeys, useKeys } from "./keys.js";
import { Search } from "./search.js";
import { Identity } from "./sign-in.js";
import { toggleTheme } from "./theme.js";

/** @import { Route } from "../ui/route.js" */

const SECTIONS = {
  overview: "Overview",
  map: "Map",
  jobs: "Jobs",
  links: "Links",
  partitions: "Partitions",
  groups: "Multicast",
  events: "Events",
  sweeps: "Sweeps",
  managers: "Managers",
};

/** Each section's last query, so that a look at another section does not lose a filter or a page. @type {Map<string, Route["query"]>} */
const lastQueries = new Map();

/** @param {{route: Route}} props */
export function Bar({ route }) {
  const live = useLive();
  if (!route.id) {
    lastQueries.set(`${route.subnet}/${route.page}`, route.query);
  }
  const address = (/** @type {string} */ section) => href(section, lastQueries.get(`${route.subnet}/${section}`));
  useKeys(address);
  return h(
    "header",
    "bar",
    h("span", "brand", h("img", { src: "favicon.svg", alt: "" }), "Heddle"),
    h(SubnetPicker, { route }),
    tabs("Pages", SECTIONS, route.page === "why" ? "jobs" : route.page, address),
    h(Search, {}),
    h(
      "div",
      "tools",
      h(
        "span",
        { id: "connection", role: "status" },
        live.subnet && !live.failure ? badge("good", "Live") : badge("warn", "Connecting"),
      ),
      h("a", { class: "quiet", href: "docs" }, "API"),
      button("◐", toggleTheme, { class: "quiet", "aria-label": "Light or dark", title: "Light or dark (t)" }),
      button("?", showKeys, { class: "quiet", "aria-label": "Keys", title: "Keys (?)" }),
      h(Identity, {}),
    ),
  );
}

/** Twins come and go, so the list is read whenever somebody reaches for it, and also from a twin that is gone. @param {{route: Route}} props */
function SubnetPicker({ route }) {
  const [subnets, setSubnets] = useState(/** @type {Api.Subnet[] | undefined} */ (undefined));
  const first = useGet("subnets", {}, "once").data?.subnets ?? [];
  const ids = new Set([...(subnets ?? first).map((subnet) => idOf(subnet.name)), route.subnet]);
  return h(
    "select",
    {
      "aria-label": "Subnet",
      value: route.subnet,
      onFocus: () => list("subnets", "subnets").then(setSubnets, () => undefined),
      onChange: (event) => {
        location.hash = `#/${event.currentTarget.value}/${Object.hasOwn(SECTIONS, route.page) ? route.page : "overview"}`;
      },
    },
    [...ids].map((id) => h("option", { key: id, value: id }, id)),
  );
}
