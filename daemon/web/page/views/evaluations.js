// Each golden set's measures, run by run.

import { h, svg } from "../dom.js";
import { baseName, counted, day, moment, percent } from "../format.js";
import { disclosure, list, placeholder, section, sectionHead, table } from "../widgets/layout.js";
import { badge } from "../widgets/status.js";

const MAX_DRAWN = 30;
const SERIES = [
  ["Passed", (run) => run.passed / run.total],
  ["Recall", (run) => run.recall_at_k],
  ["MRR", (run) => run.mrr],
  ["Precision", (run) => run.precision_at_k],
];

export function evaluations({ runs }) {
  const sets = Map.groupBy(runs, (run) => `${run.k} ${run.golden_set}`);
  const advice =
    "No evaluation yet. Mark some answers with “That’s it” or “Wrong”, and run `dropdesk eval` to follow search quality here.";
  return section("Evaluations", runs.length ? [...sets].reverse().map(drawSet) : placeholder(advice));
}

function drawSet([key, all]) {
  const [runs, last] = [all.slice(-MAX_DRAWN), all.at(-1)];
  const legend = ([name, of], index) => h(`span.legend.series-${index}`, `${name} `, h("strong", percent(of(last))));
  const extent = h("span.muted", ` · ${counted(last.total, "question")} · top ${last.k}`);
  const row = (run) => [
    [moment(run.started_at), " ", run.baseline && badge("baseline", "info")],
    ...SERIES.map(([, of]) => percent(of(run))),
    String(run.drifted),
  ];
  const measures = Object.fromEntries(SERIES.map(([name]) => [name, "figure"]));
  const figures = table({ Run: "main", ...measures, "Answers changed": "figure" }, all.toReversed().map(row));
  const ends = runs.length > 1 ? [runs[0], last] : runs;
  return h(
    ".card.padded.evaluation",
    sectionHead(
      h("p", h("strong", baseName(last.golden_set)), extent),
      list(SERIES, legend, ".legends.cluster.soft.small"),
    ),
    chart(runs),
    list(ends, (run) => h("span", day(run.started_at)), ".axis.row.spread.muted"),
    disclosure(key, `${counted(all.length, "run")} as a table`, figures),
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
