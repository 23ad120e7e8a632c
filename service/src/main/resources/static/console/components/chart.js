// A chart of figures over time.
import { useLayoutEffect, useRef } from "preact/hooks";
import Plot from "uplot";
import { useLifetime } from "../api/observable.js";
import { printable } from "../ui/format.js";
import { h } from "./h.js";

const HEIGHT = 170;
const COLOURS = ["--accent", "--route"];
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

/** Times in 24 hours, as the rest of the console gives them. Each row is for ticks at least so many seconds apart. */
const TIMES = [
  [86_400, "{D} {MMM}", null, null, null, null, null, null, 1],
  [60, "{HH}:{mm}", null, null, null, null, null, null, 1],
  [0.001, "{HH}:{mm}:{ss}", null, null, null, null, null, null, 1],
];

/** A canvas cannot take `light-dark()`, so an element resolves it. @param {HTMLElement} host @param {string} variable */
function colour(host, variable) {
  host.style.outlineColor = `var(${variable})`;
  return getComputedStyle(host).outlineColor;
}

/** @param {HTMLElement} host @param {string[]} labels @param {number} least @returns {Plot.Options} */
function options(host, labels, least) {
  const line = { stroke: () => colour(host, "--line"), width: 1 };
  const axis = { stroke: () => colour(host, "--muted"), grid: line, ticks: line };
  const steps = Plot.paths.stepped?.({ align: 1 });
  return {
    width: host.clientWidth,
    height: HEIGHT,
    cursor: { drag: { x: false }, y: false, sync: { key: "time" } },
    scales: { y: { range: (_plot, _min, max) => [0, Math.max(least, max) * 1.05] } },
    axes: [
      { ...axis, values: TIMES, space: 80, size: 30 },
      { ...axis, values: (_plot, ticks) => ticks.map((tick) => COMPACT.format(tick)) },
    ],
    series: [
      { label: "Time", value: "{HH}:{mm}:{ss}" },
      ...labels.map((label, i) => ({
        label: printable(label),
        stroke: () => colour(host, COLOURS[i]),
        width: 2,
        paths: steps,
        points: { show: false },
      })),
    ],
  };
}

/**
 * Each value holds from its time until the next, and null is a gap.
 * @param {{title: string, labels: string[], data: Plot.AlignedData, least: number}} props the scale reaches `least` at least
 */
export function Chart({ title, labels, data, least }) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {Plot | undefined} */ (undefined));
  useLifetime(
    (signal) => {
      const element = host.current;
      if (element) {
        const made = new Plot(options(element, labels, least), data, element);
        plot.current = made;
        const sizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
        sizes.observe(element);
        addEventListener("themechange", () => made.redraw(), { signal });
        signal.addEventListener("abort", () => {
          sizes.disconnect();
          made.destroy();
        });
      }
    },
    [labels.join(), least],
  );
  useLayoutEffect(() => plot.current?.setData(data), [data]);
  return h("figure", { class: "chart", "aria-label": title }, h("figcaption", {}, title), h("div", { ref: host }));
}
