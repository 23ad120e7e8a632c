// The managers on the subnet, and what this one has not yet made its own.
import { offer } from "../actions/change.js";
import { copyToTwin, deleteTwin } from "../actions/simulator.js";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { h } from "../components/h.js";
import { portLink } from "../components/names.js";
import { table } from "../components/table.js";
import { badge, card, facts, heading, item, items, loaded, someOf } from "../components/widgets.js";
import { counted, idOf, number, words } from "../ui/format.js";

/** @import { Column } from "../components/table.js" */

/** @type {Record<string, string | undefined>} */
const ROLES = {
  MASTER: "Runs the subnet, and takes changes.",
  STANDBY: "Takes over when the master is gone.",
  DISCOVERING: "Looks for other managers, and writes nothing.",
  NOT_ACTIVE: "Stays out of elections.",
  OBSERVING: "Only reads, unknown to the others.",
};

/** @type {Column<Api.Manager>[]} */
const COLUMNS = [
  { title: "Manager", cell: ({ port, local }) => [port && portLink(port), local && badge("busy", "This one")] },
  { title: "State", cell: ({ state }) => badge(state === "MASTER" ? "good" : "plain", words(state)) },
  { title: "Priority", kind: "number", cell: (manager) => manager.priority },
  { title: "Port GUID", cell: ({ port }) => h("code", {}, port?.portGuid) },
  { title: "SM_Key", cell: ({ trusted }) => (trusted ? "The same" : badge("warn", "Another")) },
  { title: "Role", kind: "wide", cell: (manager) => ROLES[manager.state] },
];

/** @param {Api.KeyStatus} keys */
const keyReport = (keys) =>
  h(
    "div",
    "padded",
    facts({
      M_Keys: keys.enabled
        ? `${keys.perPort ? "One for each port" : "One for all ports"}, protection level ${keys.protectionLevel}`
        : "None",
      "Ports as they should be": number(keys.currentPortCount),
      "Other ports": someOf(
        keys.pendingPorts,
        keys.oldPortCount + keys.unknownPortCount + keys.absentPortCount + keys.openPortCount,
        ({ port, state }) => [portLink(port), ` ${state.toLowerCase()}`],
      ),
      "Old keys": keys.oldKeysConfigured && (keys.oldKeysNeeded ? "Still needed" : "No longer needed"),
    }),
  );

export function ManagersPage() {
  const { id, path, subnet } = useLive();
  const managers = useGet(`${path}/managers`);
  const keys = useGet(`${path}/keyStatus`);
  const isTwin = useGet("twins", {}, "once").data?.twins.some((twin) => idOf(twin.name) === id);
  const kept = subnet?.keptSettings.map(({ kind, detail }) => item("warn", words(kind), "", detail)) ?? [];
  const standings =
    subnet?.portStandings.map(({ kind, portCount, detail }) =>
      item("plain", words(kind), counted(portCount, "port"), detail),
    ) ?? [];
  return h(
    "div",
    "page stack",
    heading("Managers", offer(copyToTwin), isTwin && offer(deleteTwin(id))),
    h(
      "section",
      { class: "card", "aria-label": "Managers" },
      loaded(managers, (answer) => table(COLUMNS, answer.managers, "")),
    ),
    kept.length > 0 && card("Kept from another manager", items(kept)),
    card("Keys", loaded(keys, keyReport)),
    standings.length > 0 && card("Settings of ports", items(standings)),
  );
}
