// The library: its files by project, folder, type and date, with the reader beside them.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { address, setAddress } from "../../routing.js";
import { addDocumentsButton, viewFolders } from "../../uploads.js";
import { action } from "../../widgets/controls.js";
import { inDesk } from "../../widgets/file-actions.js";
import { LIBRARY } from "../../widgets/folder-picker.js";
import { empty, heading } from "../../widgets/layout.js";
import { newNote, newQuestion } from "../../widgets/note-editor.js";
import { filterBar, filterFrom } from "./filters.js";
import { drawPlace, drawProjects } from "./places.js";
import { drawFiles, PAGE } from "./rows.js";
import { trashView } from "./trash.js";

/**
 * @param {Options} options
 * @param {string | undefined} item
 */
export function libraryView(options, item) {
  if (item === "trash") return trashView();
  const filter = filterFrom(options);
  const chosen = new Set();

  /** @param {Options} change */
  function narrow(change) {
    Object.assign(filter, { page: "" }, change);
    chosen.clear();
    setAddress("library", null, filter, "page" in change);
    if ("page" in change) scrollTo(0, 0);
    files.refresh();
  }

  async function load() {
    const { page, order, after, before, ...rest } = filter;
    const offset = (Number(page || 1) - 1) * PAGE;
    const request = { ...rest, order: order || "added", after: after || null, before: before || null, limit: PAGE };
    const found = await call("library", /** @type {any} */ ({ ...request, offset }));
    if (found.items.length || !offset) return { ...found, offset, filter: { ...filter } };
    // The last page has been emptied.
    filter.page = found.total > PAGE ? `${Math.ceil(found.total / PAGE)}` : "";
    setAddress("library", null, filter);
    return load();
  }

  /** @param {Api.LibraryPage & {offset: number}} found */
  function draw(found) {
    const home = found.project?.folders.map(inDesk).find((each) => each.startsWith(`${LIBRARY}/`));
    viewFolders.folder = home ? [home, filter.folder].filter(Boolean).join("/") : LIBRARY;
    const isEmpty = !found.projects.length;
    frame.classList.toggle("vacant", isEmpty);
    drawProjects(projects, found, filter);
    drawPlace(place, found, filter);
    const text = "Drag PDFs, Word files, e-mails or whole folders onto this page, or write a note.";
    if (isEmpty) return empty("library", "The library is empty", text, addDocumentsButton());
    return drawFiles(found, filter, chosen, narrow);
  }

  const [projects, place] = [h("aside.shelves", { "aria-label": "Projects" }), h(".place")];
  const files = live(load, draw);
  const frame = h(".library", projects, h(".shelf", place, filterBar(filter, narrow), files));
  const buttons = [
    h("a.button.quiet", { href: address("library", "trash") }, icon("trash"), "Trash"),
    action("button", {}, newQuestion, icon("question"), "New question"),
    action("button", {}, () => newNote(viewFolders.folder), icon("rename"), "New note"),
  ];
  return [heading("Library", "Your documents, by project, folder, type and date.", buttons), frame];
}
