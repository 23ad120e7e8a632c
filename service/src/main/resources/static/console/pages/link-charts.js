// A link's traffic, waiting and errors over the last day.
import { useMemo } from "preact/hooks";
import { useLive } from "../api/live.js";
import { useGet } from "../api/reading.js";
import { Chart } from "../components/chart.js";
import { h } from "../components/h.js";
import { empty, facts, loaded } from "../components/widgets.js";
import { number, percent, portId, portName } from "../ui/format.js";

/** @typedef {"aToBGbps" | "bToAGbps" | "aWaitTicksPerSecond" | "bWaitTicksPerSecond" | "errorCount"} Figure */

/** Each interval as a step. Where the next does not follow at once, a gap is left. @param {Api.TrafficHistory.Interval[]} intervals @param {Figure[]} figures @returns {import("uplot").AlignedData} */
function steps(intervals, figures) {
  const points = intervals.flatMap((interval, i) => {
    const [start, end] = [interval.startTime, interval.endTime].map((time) => Date.parse(time) / 1000);
    const last = intervals[i + 1]?.startTime !== interval.endTime;
    return [
      { time: start, interval },
      ...(last
        ? [
            { time: end, interval },
            { time: end, interval: undefined },
          ]
        : []),
    ];
  });
  return [
    points.map(({ time }) => time),
    ...figures.map((figure) => points.map(({ interval }) => interval?.[figure] ?? null)),
  ];
}

/** @param {{link: Api.Link}} props */
export function TrafficCharts({ link }) {
  const { path } = useLive();
  const history = useGet(`${path}/links/${portId(link.a)}/trafficHistory`);
  const now = useGet(`${path}/linkTraffic`, { nodes: link.a.nodeGuid }).data?.linkTraffic.find(
    (each) => each.link === link.name,
  );
  const [a, b] = [link.a, link.b].map(portName);
  const gbps = (/** @type {number | undefined} */ value) => value !== undefined && `${number(value)} Gb/s`;
  const figures = facts({
    [`Now from ${a}`]: gbps(now?.aToBGbps),
    [`Now from ${b}`]: gbps(now?.bToAGbps),
    "Rate in use": now?.utilization !== undefined && percent(now.utilization),
  });
  return loaded(history, ({ intervals }) =>
    intervals.length
      ? h("div", "padded stack", figures, h(Charts, { intervals, ends: [a, b], rateGbps: link.rateGbps }))
      : empty("Its counters have not been read twice yet."),
  );
}

/** @param {{intervals: Api.TrafficHistory.Interval[], ends: string[], rateGbps: number}} props */
function Charts({ intervals, ends, rateGbps }) {
  const [traffic, wait, errors] = useMemo(
    () => [
      steps(intervals, ["aToBGbps", "bToAGbps"]),
      steps(intervals, ["aWaitTicksPerSecond", "bWaitTicksPerSecond"]),
      steps(intervals, ["errorCount"]),
    ],
    [intervals],
  );
  return h(
    "div",
    "charts",
    h(Chart, { title: "Traffic, Gb/s", labels: ends.map((end) => `From ${end}`), data: traffic, least: rateGbps }),
    h(Chart, { title: "Wait, ticks a second", labels: ends, data: wait, least: 10 }),
    h(Chart, { title: "Errors", labels: ["Both ends"], data: errors, least: 4 }),
  );
}
