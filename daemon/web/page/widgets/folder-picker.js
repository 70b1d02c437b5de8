// The folders into which files can be put, and the fields that choose one.

import { call } from "../api.js";
import { h } from "../dom.js";
import { plain } from "../format.js";
import { field, select } from "./controls.js";

export const LIBRARY = "inbox/library";
const NEW_PROJECT = "new";
const PURPOSES = {
  [LIBRARY]: ["file", "Library", "Documents and notes to search"],
  "inbox/questions": ["question", "Questions", "One question a file, kept answered"],
  "inbox/jobs": ["jobs", "Job postings", "Each gets a match and a letter"],
  "inbox/profile": ["person", "Profile", "Your CV and certificates"],
};

/** @typedef {{folder: string, symbol: string, name: string, purpose: string}} Target */

/** @returns {Promise<Target[]>} */
export async function inboxTargets() {
  const { folders } = await call("catalog");
  return folders.map((folder) => {
    const [symbol, name, purpose] = PURPOSES[folder] ?? ["folder", plain(folder.slice(LIBRARY.length + 1)), "Project"];
    return { folder, symbol, name, purpose };
  });
}

/**
 * A folder of the desk as the page calls it.
 * @param {string} folder
 */
export function folderName(folder) {
  const own = Object.keys(PURPOSES).find((each) => `${folder}/`.startsWith(`${each}/`));
  if (/^runs(\/|$)/.test(folder)) return plain(["Literature", ...folder.split("/").slice(1, 2)].join(" › "));
  const parts = own ? [PURPOSES[own][1], ...folder.slice(own.length).split("/")] : folder.split("/");
  return plain(parts.filter(Boolean).join(" › "));
}

/**
 * `chosen()` gives the folder, from the desk.
 * @param {Target[]} targets
 * @param {string} suggested It may lie within one of the targets.
 */
export function folderPicker(targets, suggested) {
  const around = targets.map((each) => each.folder).filter((each) => `${suggested}/`.startsWith(`${each}/`));
  const start = around.sort((one, other) => other.length - one.length)[0];
  const choices = targets.map((each) => [
    each.folder,
    each.purpose === "Project" ? folderName(each.folder) : each.name,
  ]);
  const where = select({ value: start ?? LIBRARY, onchange: follow }, [...choices, [NEW_PROJECT, "A new project…"]]);
  const project = h("input", { maxlength: 80, pattern: "\\s*[^.\\/\\s][^\\/]*", title: "A name without a slash" });
  const within = h("input", { maxlength: 400, value: start ? suggested.slice(start.length + 1) : "" });
  const [naming, nesting] = [field("The new project's name", project), field("Folder within it (optional)", within)];
  function follow() {
    project.required = where.value === NEW_PROJECT;
    project.disabled = naming.hidden = !project.required;
    nesting.hidden = !where.value.startsWith(`${LIBRARY}/`);
  }
  function chosen() {
    const top = project.required ? `${LIBRARY}/${project.value.trim()}` : where.value;
    const inner = nesting.hidden ? [] : within.value.split("/").map((part) => part.trim());
    return [top, ...inner.filter(Boolean)].join("/");
  }
  follow();
  return { fields: [field("Where to", where), naming, nesting], chosen };
}
