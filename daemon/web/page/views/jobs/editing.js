// The user's own edit of the letter or the tailored CV, and dropdesk's newer draft beside it.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { baseName } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { action, download, field, toast } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { actions, disclosure, prose } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";
import { isFrozen } from "./parts.js";

/** @typedef {"letter" | "cv"} Kind */

const NOUNS = { letter: "letter", cv: "CV" };
const MARKS = { removed: "del", added: "ins" };
const HINTS = {
  letter: "An empty line starts a paragraph. The line with ## is the subject, and the addresses stand above it.",
  cv: "A line with # is a heading, and one with - is a point of a list.",
};

/**
 * @param {Api.Application} application
 * @param {Kind} kind
 */
export function textActions(application, kind) {
  const link = ([ending, label]) =>
    application.files.filter((path) => baseName(path) === `${kind}.${ending}`).map((path) => download(path, label));
  const edit = h(
    "button",
    { key: `edit ${kind}`, onclick: () => openEditor(application, kind) },
    icon("rename"),
    "Edit",
  );
  return [!isFrozen(application.job) && edit, Object.entries({ pdf: "PDF", docx: "Word" }).map(link)];
}

function openEditor({ job, current }, kind) {
  let version = current[kind].version;
  const text = h("textarea.editor", { value: current[kind].markdown, required: true, dir: "auto", spellcheck: "true" });
  editDialog(`Edit the ${NOUNS[kind]}`, field("Text", text, HINTS[kind]), async () => {
    try {
      await call("letter_save", { job_id: job.short_id, document: kind, text: text.value, version });
    } catch (error) {
      if (error.type === "changed") {
        version = null;
        error.hints = ["Save again to replace it with your text, or cancel to see what it says now."];
      }
      throw error;
    }
    toast("Saved. The PDF and Word files have your text.");
    changed();
  });
  text.setSelectionRange(0, 0);
  text.scrollTop = 0;
}

/**
 * @param {Api.JobItem} job
 * @param {Kind} kind
 * @param {"keep" | "take" | "correct"} choice
 * @param {string} [version]
 */
export async function choose(job, kind, choice, version) {
  const which = { job_id: job.short_id, document: kind };
  await call("letter_choose", { ...which, choice, version });
  const done = {
    keep: `Your ${NOUNS[kind]} stays as it is.`,
    take: `The ${NOUNS[kind]} is dropdesk’s draft now.`,
    correct: `Your ${NOUNS[kind]} has the correction now.`,
  };
  undoToast(
    done[choice],
    choice === "keep" ? [] : [{ operation: "letter_choose", request: { ...which, choice: "undo" } }],
  );
}

/**
 * @param {Api.Application} application
 * @param {Kind} kind
 */
export function newerNotice({ job, current }, kind) {
  const { difference, can_correct: canCorrect, version } = current[kind];
  const button = (selector, choice, label) =>
    action(selector, { key: `${choice} ${kind}` }, () => choose(job, kind, choice, version), label);
  const marked = difference.map(([change, words]) => (change === "same" ? words : h(MARKS[change], words)));
  const legend = h("p.facts.after", h("del", "Only in yours"), " ", h("ins", "Only in the newer draft"));
  const behind = job.reminders[`${kind}_behind`];
  return notice(
    behind ? "warn" : "info",
    h("p", behind ?? job.reminders[`${kind}_newer`]),
    disclosure(`difference ${kind}`, "Show the difference", [legend, prose("p.card.padded.lines.difference", marked)]),
    actions(
      canCorrect && button("button.primary", "correct", `Correct my ${NOUNS[kind]}`),
      button("button", "keep", "Keep mine"),
      button("button", "take", "Take the newer draft"),
    ),
  );
}

/**
 * A checkbox for a form of corrections, if the letter is the user's own, and what to do once that is saved.
 * @param {Api.Application} application
 */
export function carryOffer({ job, edited }) {
  const box = h("input", { type: "checkbox", checked: true });
  const isOffered = edited && !isFrozen(job);
  return {
    checkbox: isOffered && h("label.row", box, "Carry corrections into the letter that I edited"),
    /** @param {Api.JobItem} saved */
    after: (saved) => isOffered && box.checked && carryIn(saved),
  };
}

/**
 * What has no clear place in the user's text stays behind, and a notice says so.
 * @param {Api.JobItem} job
 */
export async function carryIn(job) {
  if (!job.behind.letter) return;
  const { letter } = (await call("application", { job_id: job.short_id })).current;
  if (letter.can_correct) await choose(job, "letter", "correct", letter.version);
}

/**
 * Below a text: whose it is, and the way back to dropdesk's.
 * @param {Api.Application} application
 * @param {Kind} kind
 */
export function authorship({ job, current }, kind) {
  if (isFrozen(job)) return "It has gone out, so it stays as it is. To change it, set the status back to draft.";
  const take = () => choose(job, kind, "take", current[kind].version);
  const back = action("button.link", { key: `discard ${kind}` }, take, "Go back to dropdesk’s draft");
  return current[kind].edited && ["You have edited it. ", back];
}
