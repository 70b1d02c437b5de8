// Write or edit a note or a standing question.

import { call } from "../api.js";
import { h } from "../dom.js";
import { baseName } from "../format.js";
import { field } from "./controls.js";
import { editDialog } from "./edit-dialog.js";
import { folderPicker, inboxTargets } from "./folder-picker.js";
import { askingAboutClash } from "./name-clash.js";
import { notices } from "./status.js";
import { undoToast } from "./undo.js";

const QUESTIONS = "inbox/questions";
const MAX_NAME = 60;
const NOTE = /\.(md|markdown|txt|text)$/i;

/** @param {string} path */
export const isNote = (path) => NOTE.test(path);

/**
 * @param {string} path
 * @param {(path: string) => unknown} [onSaved]
 */
export async function editNote(path, onSaved) {
  const { text, version, warnings } = await call("note", { path });
  const box = textBox(path.includes(`${QUESTIONS}/`), text);
  const body = [notices("warn", warnings), field("Text", box)];
  const changedTitle = `“${baseName(path)}” was changed elsewhere after you opened it`;
  const save = () => write({ path, text: box.value, version }, changedTitle, onSaved);
  openEditor(`Edit “${baseName(path)}”`, body, box, save);
}

/** @param {string} folder The one to suggest. */
export async function newNote(folder) {
  const picker = folderPicker(await inboxTargets(), folder);
  const name = h("input", { maxlength: 200, pattern: "[^\\/]+", title: "A name without a slash" });
  const box = textBox(false, "");
  box.addEventListener("input", () => name.setAttribute("placeholder", nameFor(box.value)));
  function save() {
    const stem = name.value.trim() || nameFor(box.value);
    return write({ path: `${picker.chosen()}/${isNote(stem) ? stem : `${stem}.md`}`, text: box.value });
  }
  openEditor("New note", [field("Text", box), h(".fields", field("Name", name), picker.fields)], box, save);
}

export function newQuestion() {
  const box = textBox(true, "");
  const save = () => write({ path: `${QUESTIONS}/${nameFor(box.value)}.txt`, text: `${box.value.trim()}\n` });
  const hint = "It is answered again whenever the library changes.";
  openEditor("New question to keep answered", field("Question", box, hint), box, save);
}

function textBox(isQuestion, value) {
  const box = h(isQuestion ? "textarea" : "textarea.editor", { rows: 3, required: true, dir: "auto" }, value);
  box.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    box.form?.requestSubmit();
  });
  return box;
}

/** From the first words. */
function nameFor(text) {
  const line = text.split("\n").find((each) => /[\p{L}\p{N}]/u.test(each)) ?? "Note";
  const words = line.replace(/[^\p{L}\p{M}\p{N}-]+/gu, " ").replace(/^[ -]+/, "");
  return [...words].slice(0, MAX_NAME).join("").trim();
}

async function write(request, clashTitle, onSaved) {
  const attempt = (ifTaken) => call("note_write", { ...request, if_taken: ifTaken });
  const result = await askingAboutClash(attempt, true, request.version && clashTitle);
  if (!result) return false;
  onSaved?.(result.path);
  undoToast(`Saved “${baseName(result.path)}”.`, result.undo ?? [], () => onSaved?.(result.path));
  return true;
}

function openEditor(title, body, box, save) {
  editDialog(title, body, () => box.value === box.defaultValue || save());
  box.focus();
}
