// A golden set's measures, run by run.

import { h, svg } from "../../dom.js";
import { moment, percent } from "../../format.js";

/** @type {[string, (run: Api.EvalRun) => number | null][]} */
export const SERIES = [
  ["Passed", (run) => run.passed / run.total],
  ["Recall", (run) => run.recall_at_k],
  ["MRR", (run) => run.mrr],
  ["Precision", (run) => run.precision_at_k],
];

/**
 * In shares of its size, so that it fits any width and its type keeps one size. The table says the same in words.
 * @param {Api.EvalRun[]} runs
 */
export function chart(runs) {
  const x = (index) => `${runs.length > 1 ? (100 * index) / (runs.length - 1) : 50}%`;
  const y = (share) => `${100 - 100 * share}%`;
  const rule = (share) => [
    svg("line", { class: "rule", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -10, y: y(share), dy: 4, "text-anchor": "end" }, percent(share)),
  ];
  const baseline = (run, index) =>
    run.baseline &&
    svg("line", { class: "reference", x1: x(index), x2: x(index), y1: 0, y2: "100%" }, svg("title", "Baseline"));
  const series = ([name, of], order) => {
    const points = runs.map((run, index) => ({ run, index, value: of(run) })).filter(({ value }) => value != null);
    const marks = points.map(({ run, index, value }, position) => {
      const before = points[position - 1];
      const title = svg("title", `${name} ${percent(value)}, ${moment(run.started_at)}`);
      const dot = svg("circle", { cx: x(index), cy: y(value), r: 3.5 }, title);
      return [before && svg("line", { x1: x(before.index), y1: y(before.value), x2: x(index), y2: y(value) }), dot];
    });
    return svg("g", { class: `series-${order}` }, marks);
  };
  const drawing = [[0, 0.25, 0.5, 0.75, 1].map(rule), runs.map(baseline), SERIES.map(series).reverse()];
  return h(".chart", svg("svg", { role: "img", "aria-label": "The measures, run by run" }, drawing));
}
