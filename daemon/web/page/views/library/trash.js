// What was removed or replaced, to restore or to delete for good.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { baseName, counted, folderOf, joined, moment, number, size } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { action, formDialog, iconButton, moreButton } from "../../widgets/controls.js";
import { folderName } from "../../widgets/folder-picker.js";
import { backLink, empty, heading, list } from "../../widgets/layout.js";
import { askingAboutClash } from "../../widgets/name-clash.js";
import { badge } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";

const STEP = 100;

export function trashView() {
  let limit = STEP;

  /** @param {Api.TrashList} found */
  function draw({ items, total, bytes }, refresh) {
    const lead = total > 0 && `${counted(total, "item")}, ${size(bytes)}. They stay until you delete them.`;
    const emptying = () => confirmDeleting(`all ${counted(total, "item")}`, null);
    const button = total > 0 && h("button", { key: "empty", onclick: emptying }, icon("trash"), "Empty the trash");
    function more() {
      limit *= 4;
      refresh();
    }
    return [
      heading("Trash", lead, button),
      total
        ? list(items, row, "ul.card.items.trashed")
        : empty("trash", "The trash is empty", "What you remove or replace is kept here."),
      total > items.length && moreButton(`Show more of ${number(total)}`, more),
    ];
  }

  return [backLink("library", "Library"), live(() => call("trash", { limit }), draw)];
}

/** @param {Api.Trashed} item */
function row({ id, path, removed_at: removed, replaced, is_folder: isFolder, files, bytes }) {
  const [name, isRun] = [baseName(path), isFolder && folderOf(path) === "runs"];
  async function restore() {
    const attempt = (ifTaken) => call("trash_restore", { ids: [id], if_taken: ifTaken });
    const result = await askingAboutClash(attempt, !isRun);
    if (result) undoToast(`Restored “${name}”.`, result.undo ?? []);
  }
  const facts = joined(folderName(folderOf(path)), isFolder && counted(files, "file"), size(bytes), moment(removed));
  const title = h("p", h("span.row-link", name), " ", replaced && badge("earlier version"));
  return h(
    "li",
    icon(isRun ? "runs" : isFolder ? "folder" : "file"),
    h("", title, h("p.facts", facts)),
    action("button", { key: `restore ${id}`, "aria-label": `Restore ${name}` }, restore, "Restore"),
    iconButton("trash", `Delete ${name} for good`, { key: id, onclick: () => confirmDeleting(`“${name}”`, [id]) }),
  );
}

function confirmDeleting(what, ids) {
  const warning = h("p.soft", "This cannot be undone. Backups that you made earlier keep their copies.");
  formDialog(`Delete ${what} for good?`, warning, "Delete", () => call("trash_empty", { ids }).then(changed));
}
