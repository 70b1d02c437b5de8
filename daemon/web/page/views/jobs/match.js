// Each requirement beside the CV's line, and "I do have this" for one that the CV does not show.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { joined } from "../../format.js";
import { field, formDialog } from "../../widgets/controls.js";
import { placeholder, prose, section, table } from "../../widgets/layout.js";
import { badge, notice } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";
import { isFrozen } from "./parts.js";

const JUDGED = ["met", "partly met", "missing"];

/** @param {Api.Application} application */
export function matchTab({ job, matches, answers }) {
  const required = job.posting.requirements.map((text) => h("li", text));
  if (!required.length && !matches.length)
    return placeholder("No requirements were found. Add them by correcting the posting.");
  if (!matches.length) return section("What it asks for", h("ul.card.items", required));
  const count = (verdict) => `${matches.filter((each) => each.verdict === verdict).length} ${verdict}`;

  function row({ requirement, optional, verdict, quotes, note }) {
    const given =
      answers.find((each) => each.requirement.toLowerCase() === requirement.toLowerCase()) ??
      answers.find((each) => quotes.includes(each.words));
    const label = given ? "Change your answer" : "I do have this";
    const onclick = () => editAnswer(given ?? { requirement, words: "" }, job.short_id);
    const mayAnswer = !isFrozen(job) && (given || ["missing", "partly met"].includes(verdict));
    const quote = (text) => prose("blockquote", text, text === given?.words && h("small", "Your own words"));
    return [
      [
        requirement,
        optional && h("small", "optional"),
        job.capped_by.includes(requirement) && h("small.bad", "caps the fit"),
      ],
      badge(verdict),
      [
        quotes.map(quote),
        note && h("small", note),
        mayAnswer &&
          h("button.link.small", { key: `answer ${requirement}`, "aria-description": requirement, onclick }, label),
      ],
    ];
  }

  const cause = `The job cannot be had without what your CV does not show: ${job.capped_by.join("; ")}`;
  const capped = job.capped_by.length > 0 && notice("info", h("strong", "The fit is capped. "), cause);
  const rows = table({ Requirement: "half", Verdict: "", "What your CV says": "half" }, matches.map(row));
  return section("Match", [capped, rows], h("span.muted", joined(JUDGED.map(count))));
}

/**
 * @param {Api.Answer} answer Its words are empty if there is none yet.
 * @param {string} [jobId]
 */
export function editAnswer(answer, jobId) {
  const text = h("textarea.grows", {
    value: answer.words,
    rows: 3,
    required: !answer.words,
    maxlength: 2000,
    dir: "auto",
  });
  const use = "It counts for every posting, and a letter uses it where its posting asks for this.";
  const hint = answer.words ? `${use} Empty it to withdraw it.` : use;
  const body = [prose("blockquote", answer.requirement), field("Say it in a whole sentence", text, hint)];
  formDialog("I do have this", body, "Save", () => saveAnswer(answer, text.value.trim(), jobId));
}

/**
 * @param {Api.Answer} former
 * @param {string} words Empty withdraws it.
 * @param {string} [jobId]
 */
export async function saveAnswer(former, words, jobId) {
  await call("gap_answer", { requirement: former.requirement, words, job_id: jobId });
  const undo = [{ operation: "gap_answer", request: { ...former, job_id: jobId } }];
  undoToast(words ? "Your answer is saved." : "Your answer is withdrawn.", undo);
}
