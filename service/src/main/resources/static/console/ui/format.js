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

/** A local time as typed, for the API. What is no time is passed on, so that the API says so. @param {string | undefined} typed */
export const instant = (typed) => typed && (new Date(typed).toJSON() ?? typed);

/** @param {{width: number, speed: string, rateGbps: number}} link */
export const rate = ({ width, speed, rateGbps }) => `${width}x ${speed}, ${number(rateGbps)} Gb/s`;

/** `LINK_DOWN` becomes "Link down". @param {string} constant */
export function words(constant) {
  const text = constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");
  return text.replace(/\b(lid|guid|qos|mtu)\b/gi, (word) => word.toUpperCase());
}

/** The server's name for it, which requests take. @param {{label: string, guid: string}} node */
export const nodeName = ({ label, guid }) => printable(label || guid);

/** @param {Api.PortRef} port */
export const portName = (port) => printable(port.label || portId(port));

/** As the API's paths name a port, or the link at it. @param {{nodeGuid: string, port: number}} port */
export const portId = ({ nodeGuid, port }) => `${nodeGuid}-${port}`;

/** `subnets/default/jobs/17` becomes "17". @param {string} resource */
export const idOf = (resource) => resource.slice(resource.lastIndexOf("/") + 1);

/** Puts leaf2 before leaf10. */
export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));
