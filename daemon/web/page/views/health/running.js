// The form that starts an evaluation, and how one came out.

import { call, Refusal } from "../../api.js";
import { h } from "../../dom.js";
import { counted, number, plain } from "../../format.js";
import { field, formDialog, select } from "../../widgets/controls.js";
import { list } from "../../widgets/layout.js";
import { badge, listNotice, notices } from "../../widgets/status.js";

export const MARKED_SET = "(marked answers)";
const MAX_MB = 10;
const SOURCES = { marks: "The answers that I have marked", file: "A golden set from a file" };
const EXAMPLE = '{"question": "When is the rent due?", "file": "lease.pdf", "quote": "on the third day"}';

/** @param {(request: Api.Sent.EvalRequest) => Promise<void>} run */
export function askWhatToRun(run) {
  const picker = h("input", { type: "file" });
  const choosing = field("Golden set", picker, ["One question a line, such as ", h("code", EXAMPLE)]);
  const source = select({ onchange: follow }, SOURCES);
  function follow() {
    picker.required = source.value === "file";
    choosing.hidden = !picker.required;
  }
  follow();
  const amount = (name, value, min, max) => h("input", { name, type: "number", required: true, value, min, max });
  const limits = [
    field("Hits that count", amount("k", "5", 2, 100)),
    field("A measure may fall by (%)", amount("tolerance", "5", 0, 100)),
  ];
  const baseline = h("label.row", h("input", { type: "checkbox", name: "baseline" }), "Hold later runs to this one");
  const patience = h("p.muted.small", "Each question takes a second or two.");
  async function send({ k, tolerance, baseline: isBaseline }) {
    const golden = picker.required ? await add(picker.files?.[0]) : null;
    if (!golden && !(await call("feedback_list")).golden.length) {
      const hints = ["Ask a question, and press “That’s it” or “Wrong”."];
      throw new Refusal({ error: "No answer has been marked yet.", hints });
    }
    await run({ golden, k: Number(k), tolerance: tolerance / 100, baseline: Boolean(isBaseline) });
  }
  const fields = [field("Questions", source), choosing, h(".fields", limits), baseline, patience];
  formDialog("Run an evaluation", fields, "Run", send);
}

async function add(file) {
  if (file.size > MAX_MB * 2 ** 20) throw new Refusal({ error: `${plain(file.name)} is over ${MAX_MB} MB.` });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return (await call("eval_add", { name: file.name, content })).golden;
}

/** @param {Api.Evaluation} evaluation */
export function drawOutcome({ passed, total, baseline, compared_with: compared, regressions, questions, ...rest }) {
  const named = (id) => plain(questions.find((each) => each.id === id)?.question ?? id);
  const verdict = baseline
    ? "This run is now the baseline."
    : compared == null
      ? "There is no baseline to compare with yet."
      : !regressions.length && "Nothing is worse than in the baseline.";
  const noted = questions.map((each) => ({ ...each, remarks: remarks(each, rest.k) })).filter((each) => each.remarks);
  const row = (each) =>
    h(
      "li.task",
      badge(each.passed ? "passed" : "failed", each.passed ? "good" : "bad"),
      h("", h("p", h("strong", plain(each.question))), h("p.soft", each.remarks)),
    );
  return h(
    ".outcome",
    h("p", h("strong", `${number(passed)} of ${counted(total, "question")} passed.`), " ", verdict),
    listNotice(
      "Worse than in the baseline",
      regressions.map(({ id, why }) => `${named(id)}: ${why}.`),
    ),
    listNotice(
      "Lines that were skipped",
      rest.bad_lines.map(({ line, problem }) => `Line ${line}: ${problem}.`),
    ),
    notices("warn", rest.warnings),
    noted.length > 0 && list(noted, row, "ul.card.items.after"),
  );
}

function remarks(question, k) {
  const all = [...question.problems, flaw(question, k), question.changed_since && "the answer has changed"];
  return all.filter(Boolean).join("; ");
}

function flaw({ passed, rank, answer, problems, ...question }, k) {
  if (question.cites_wrong) return `the answer cites what is marked as wrong: ${answer}`;
  if (question.must_decline) return !passed && `it should have no answer, but got: ${answer}`;
  if (!passed) return !problems.length && (rank ? `the right passage is at rank ${rank}` : `not in the top ${k}`);
  if (answer == null && rank) return "the search finds the passage, but no answer is given";
  return question.has_expected_answer === false && "the answer lacks the expected words";
}
