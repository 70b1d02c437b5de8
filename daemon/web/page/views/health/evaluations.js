// Evaluations: running one, and each golden set's record.

import { call } from "../../api.js";
import { h, redraw } from "../../dom.js";
import { baseName, counted, day, moment, percent } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { action } from "../../widgets/controls.js";
import { disclosure, list, placeholder, section, sectionHead, table } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";
import { chart, SERIES } from "./chart.js";
import { askWhatToRun, drawOutcome, MARKED_SET } from "./running.js";

const MAX_DRAWN = 30;

export function evaluations() {
  const outcome = h("", { role: "status" });
  /** @param {Api.Sent.EvalRequest} request */
  async function run(request) {
    redraw(outcome, drawOutcome(await call("eval", request)));
    changed();
  }
  const advice = "No evaluation yet. Mark some answers with “That’s it” or “Wrong”, or add a golden set, and run one.";
  function draw({ runs }) {
    const sets = [...Map.groupBy(runs, (/** @type {Api.EvalRun} */ each) => `${each.k} ${each.golden_set}`)];
    return runs.length ? sets.reverse().map(([key, all]) => drawSet(key, all, run)) : placeholder(advice);
  }
  const start = h("button", { onclick: () => askWhatToRun(run) }, icon("play"), "Run an evaluation…");
  return section("Evaluations", [outcome, live(() => call("eval_history"), draw)], start);
}

function drawSet(key, all, run) {
  const [runs, last] = [all.slice(-MAX_DRAWN), all.at(-1)];
  const isMarked = last.golden_set === MARKED_SET;
  const legend = ([name, of], index) => h(`span.legend.series-${index}`, `${name} `, h("strong", percent(of(last))));
  const extent = h("span.muted", ` · ${counted(last.total, "question")} · top ${last.k}`);
  const heldTo = all.findLast((each) => each.baseline);
  const makeBaseline = ({ id }) => {
    const set = () => call("eval_baseline", { run_id: id }).then(changed);
    return action("button.link.small", { key: `baseline ${id}` }, set, "Make the baseline");
  };
  const row = (each) => [
    [moment(each.started_at), " ", each === heldTo ? badge("baseline", "info") : makeBaseline(each)],
    ...SERIES.map(([, of]) => percent(of(each))),
    String(each.drifted),
  ];
  const measures = Object.fromEntries(SERIES.map(([name]) => [name, "figure"]));
  const figures = table({ Run: "main", ...measures, "Answers changed": "figure" }, all.toReversed().map(row));
  const ends = runs.length > 1 ? [runs[0], last] : runs;
  const again = () => run({ golden: isMarked ? null : last.golden_set, k: last.k });
  return h(
    ".card.padded.evaluation",
    sectionHead(
      h("p", h("strong", isMarked ? "Your marked answers" : baseName(last.golden_set)), extent),
      action("button", { key: `again ${key}` }, again, icon("retry"), "Run again"),
    ),
    list(SERIES, legend, ".legends.cluster.soft.small"),
    chart(runs),
    list(ends, (each) => h("span", day(each.started_at)), ".axis.row.spread.muted"),
    disclosure(key, `${counted(all.length, "run")} as a table`, figures),
  );
}
