// Numbers, times and names as people read them.

/** Control and format characters could hide text, or turn its neighbours round. @param {string} text */
export const printable = (text) => text.replace(/[\n\t]/g, " ").replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");

/** @param {number | string} value */
export const number = (value) => Number(value).toLocaleString("en", { maximumFractionDigits: 2 });

/** @param {number | string} count @param {string} one @param {string} many */
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${Number(count) === 1 ? one : many}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} seconds */
export function duration(seconds) {
  return seconds < 1 ? `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms` : `${seconds.toFixed(1)} s`;
}

/** Local time, with the date unless that is today. @param {string | Date} time */
export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString("en-GB", today ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "medium" });
}

/** `LINK_DOWN` becomes "Link down". @param {string} constant */
export function words(constant) {
  const text = constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
  return text.replace(/\b(lid|guid|qos|mtu)\b/gi, (word) => word.toUpperCase());
}

/** A managed switch calls itself `MF0;leaf01:MQM8700/U1`, and people call it leaf01. @param {Api.NodeRef} node */
export function nodeName({ description, guid }) {
  const managed = /^MF\d+;([^:]+):[^/]*(\/.*)$/.exec(description);
  return printable((managed ? managed[1] + managed[2].replace(/\/U1$/, "") : description).trim() || guid);
}

/** @param {Api.PortRef} port @returns {Api.NodeRef} */
export const nodeOf = (port) => ({ guid: port.nodeGuid, description: port.description });

/** @param {Api.PortRef} port */
export const portName = (port) => nodeName(nodeOf(port)) + (port.port ? `[${port.port}]` : "");

/** Puts leaf2 before leaf10. */
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));
