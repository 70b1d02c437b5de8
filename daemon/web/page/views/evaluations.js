// Each golden set's measures, run by run.

import { h, message, svg } from "../dom.js";
import { badge, section, table } from "../widgets.js";
import { baseName, counted, day, moment, percent } from "../words.js";

const MAX_DRAWN = 30;
const SERIES = [
  ["Passed", (run) => run.passed / run.total],
  ["Recall", (run) => run.recall_at_k],
  ["MRR", (run) => run.mrr],
  ["Precision", (run) => run.precision_at_k],
];

export function evaluations(runs) {
  const sets = Map.groupBy(runs, (run) => `${run.k} ${run.golden_set}`);
  const advice =
    "No evaluation yet. List questions with the files that answer them, and run `dropdesk eval golden.jsonl` to follow search quality here.";
  return section(
    "Evaluations",
    null,
    runs.length ? [...sets].reverse().map(drawSet) : h("p.card.padded.muted", message(advice)),
  );
}

function drawSet([key, all]) {
  const [runs, last] = [all.slice(-MAX_DRAWN), all.at(-1)];
  const legend = SERIES.map(([name, of], index) =>
    h(`span.legend.series-${index}`, `${name} `, h("strong", percent(of(last)))),
  );
  const row = (run) => [
    [moment(run.started_at), " ", run.baseline && badge("baseline", "info")],
    ...SERIES.map(([, of]) => percent(of(run))),
    String(run.drifted),
  ];
  const columns = [
    ["Run", "main"],
    ...[...SERIES.map(([name]) => name), "Answers changed"].map((name) => [name, "figure"]),
  ];
  return h(
    ".card.padded.evaluation",
    h(
      ".section-head",
      h(
        "p",
        h("strong", baseName(last.golden_set)),
        h("span.muted", ` · ${counted(last.total, "question")} · top ${last.k}`),
      ),
      h(".legends", legend),
    ),
    chart(runs),
    h(".axis", h("span", day(runs[0].started_at)), runs.length > 1 && h("span", day(last.started_at))),
    h(
      "details",
      { key },
      h("summary", { key: `runs ${key}` }, `${counted(all.length, "run")} as a table`),
      table(columns, all.toReversed().map(row)),
    ),
  );
}

/** In shares of its size, so that it fits any width and its type keeps one size. The table says the same in words. */
function chart(runs) {
  const x = (index) => `${runs.length > 1 ? (100 * index) / (runs.length - 1) : 50}%`;
  const y = (share) => `${100 - 100 * share}%`;
  const rule = (share) => [
    svg("line", { class: "rule", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    svg("text", { x: -10, y: y(share), dy: 4, "text-anchor": "end" }, percent(share)),
  ];
  const baseline = (run, index) =>
    run.baseline &&
    svg("line", { class: "baseline", x1: x(index), x2: x(index), y1: 0, y2: "100%" }, svg("title", "Baseline"));
  const series = ([name, of], order) => {
    const points = runs.map((run, index) => ({ run, index, value: of(run) })).filter(({ value }) => value != null);
    const marks = points.map(({ run, index, value }, position) => {
      const before = points[position - 1];
      const dot = svg(
        "circle",
        { cx: x(index), cy: y(value), r: 3.5 },
        svg("title", `${name} ${percent(value)}, ${moment(run.started_at)}`),
      );
      return [before && svg("line", { x1: x(before.index), y1: y(before.value), x2: x(index), y2: y(value) }), dot];
    });
    return svg("g", { class: `series-${order}` }, marks);
  };
  const drawing = [[0, 0.25, 0.5, 0.75, 1].map(rule), runs.map(baseline), SERIES.map(series).reverse()];
  return h(".chart", svg("svg", { role: "img", "aria-label": "The measures, run by run" }, drawing));
}
