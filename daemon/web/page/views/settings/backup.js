// Make backups, and unpack one.

import { call, Refusal } from "../../api.js";
import { fill, h } from "../../dom.js";
import { counted, moment, plain, size } from "../../format.js";
import { live } from "../../live.js";
import { action, formDialog, toast } from "../../widgets/controls.js";
import { actions, empty, list, section } from "../../widgets/layout.js";
import { pathPicker } from "../../widgets/path-picker.js";
import { listNotice } from "../../widgets/status.js";

const MAX_NAMED = 20;
const ABOUT =
  "A backup holds the database, the settings and every file on the desk, but not the folders that you watch " +
  "elsewhere. Keep it on another disk. The newest three stay.";

export function backupTab() {
  /** @type {string | null} */
  let folder = null;
  const lacking = h("");
  const showLacking = (names) =>
    fill(lacking, listNotice("The backup lacks what could not be read", names.slice(0, MAX_NAMED).map(plain)));

  async function backUp(path) {
    const made = await call("backup", { path });
    folder = null;
    toast(`Backed up ${size(made.bytes)}.`);
    showLacking(made.unreadable);
    await shown.refresh();
  }

  function ask(title, verb, start, use) {
    const submit = (form) => {
      const { path } = form;
      if (!/^[/~]/.test(path)) throw new Refusal({ error: "Give the folder’s whole path, from /." });
      return use(path);
    };
    const hint = h("small", "To make a new folder, add its name to the path.");
    formDialog(title, [pathPicker("path", "Folder", start ?? "~"), verb === "Back up" && hint], verb, submit);
  }

  function look(path) {
    folder = path;
    return shown.refresh();
  }

  function restore({ path, created_at: made }) {
    const text = "This makes a second desk, with all that the backup holds. Your present desk stays as it is.";
    const picker = pathPicker("to", "An empty or new folder");
    const title = made ? `Restore the backup of ${moment(made)}` : "Restore the backup";
    formDialog(title, [h("p.soft", text), picker], "Restore", async ({ to }) => {
      const done = await call("restore_copy", { backup: path, to });
      toast(`Restored to ${plain(done.desk)}. Add any of its files to this desk, or start dropdesk on it.`, "info");
      showLacking(done.not_in_backup);
    });
  }

  function row(backup) {
    const title = backup.created_at ? moment(backup.created_at) : "An undated backup";
    const words = h(
      "",
      h("strong", title),
      h("small", `${counted(backup.desk_files, "file")} · ${plain(backup.path)}`),
    );
    return h("li", words, h("button", { key: backup.path, onclick: () => restore(backup) }, "Restore…"));
  }

  /** @param {Api.Backups} found */
  function draw({ path, items }) {
    const button = (selector, label, onclick) => h(selector, { key: label, onclick }, label);
    const find = button("button", "Find backups…", () => ask("Look for backups", "Look", path, look));
    const choose = (selector, label) => button(selector, label, () => ask("Back up the desk", "Back up", path, backUp));
    const title = folder ? "No backup in that folder" : "No backup yet";
    if (!path || !items.length) return empty("desk", title, ABOUT, choose("button.primary", "Back up…"), find);
    const again = action("button.primary", { key: "again" }, () => backUp(path), "Back up now");
    const buttons = actions(find, choose("button", "Back up elsewhere…"), again);
    return section("Backups", [list(items, row), h("p.muted.small.after", ABOUT)], buttons);
  }

  const shown = live(() => call("backups", { path: folder }), draw);
  return [lacking, shown];
}
