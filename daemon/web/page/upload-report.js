// Follows added files to their outcome, and says which failed and why.

import { call, desk } from "./api.js";
import { byId, h, message } from "./dom.js";
import { baseName, counted, number, plain } from "./format.js";
import { changed, live } from "./live.js";
import { progress } from "./progress.js";
import { iconButton, toast } from "./widgets/controls.js";
import { failedFile } from "./widgets/failed-file.js";
import { inDesk } from "./widgets/file-actions.js";
import { folderName } from "./widgets/folder-picker.js";
import { meter } from "./widgets/status.js";
import { undoToast } from "./widgets/undo.js";

const MAX_ASKED = 500;
const MAX_LISTED = 50;
const WAITING = ["new", "queued", "processing"];

/**
 * @typedef {object} Batch
 * @property {string} folder
 * @property {Awaited<ReturnType<typeof import("./api.js").upload>>[]} results
 * @property {[string, string][]} refusals Each file that was not taken, with the reason.
 */

/** @type {(path: string) => Api.Outcome} */
const unseen = (path) => ({ path, state: "new", error: null, warnings: [] });

/** @param {Batch} batch */
export function reportUploads({ folder, results, refusals }) {
  const files = new Map(results.map(({ path }) => [path, unseen(path)]));
  const inState = (...states) => [...files.values()].filter((each) => states.includes(each.state));
  let wasMended = false;

  async function load() {
    const paths = [...inState(...WAITING), ...inState("failed")].slice(0, MAX_ASKED).map((each) => each.path);
    for (const item of paths.length ? (await call("file_outcomes", { paths })).items : []) {
      if (files.has(item.path)) files.set(item.path, item);
    }
    if (paths.length === MAX_ASKED && inState(...WAITING).length) changed(); // the rest may bring no more events
    const model = desk.status?.preparing_models.length ? progress()?.long : "";
    const doing = desk.status?.paused ? "dropdesk is paused." : model;
    return { waiting: inState(...WAITING).length, failed: inState("failed"), all: files.size, doing };
  }

  /** A file is followed on after it was replaced or moved, and after that was undone. */
  function follower(path) {
    let followed = path;
    return (now) => {
      files.delete(followed);
      if (now) files.set(now, unseen(now));
      [followed, wasMended] = [now, true];
      body.refresh();
    };
  }

  function finish() {
    if (!card.isConnected) return;
    card.remove();
    if (wasMended) return;
    const steps = results.flatMap((each) => each.undo ?? []).reverse();
    if (steps.length) undoToast(summary(folder, results), steps);
    else if (results.length) toast(summary(folder, results));
  }

  function draw({ waiting, failed, all, doing }) {
    const troubles = failed.length + refusals.length;
    if (!waiting && !troubles) return void finish();
    card.classList.toggle("bad", troubles > 0);
    card.classList.toggle("info", !troubles);
    const refused = ([name, reason]) => h(".failed-file", h("strong", plain(name)), h("p.soft.small", message(reason)));
    const rows = [...refusals.slice(0, MAX_LISTED).map(refused)];
    rows.push(...failed.slice(0, MAX_LISTED).map((each) => failedFile(each, follower(each.path))));
    const title = waiting
      ? `Reading ${all === 1 ? baseName([...files.keys()][0]) : `${number(all - waiting + 1)} of ${counted(all, "file")}`}…`
      : verdict(inState("processed", "untracked").length, failed.length, refusals.length);
    return [
      h(".row.spread", h("strong", title), iconButton("close", "Dismiss", { onclick: () => card.remove() })),
      waiting > 0 && [meter(1 - waiting / all, "Files read"), doing && h("p.facts", doing)],
      rows.length > 0 && h(".failures", { tabindex: 0, role: "group", "aria-label": "What failed" }, rows),
      troubles > rows.length && h("a.small", { href: "#/desk?state=failed" }, "Show all that failed"),
    ];
  }

  const card = h(".toast.card.upload-report.info");
  byId("toasts").append(card);
  const body = live(load, draw, card);
  changed();
}

function verdict(read, failed, refused) {
  const parts = [
    read && `${counted(read, "file")} added.`,
    failed && `${read ? number(failed) : counted(failed, "file")} could not be read.`,
    refused && `${read || failed ? number(refused) : counted(refused, "file")} could not be added.`,
  ];
  return parts.filter(Boolean).join(" ");
}

function summary(folder, results) {
  const known = results.filter((each) => each.already_there).length;
  const replaced = results.filter((each) => each.trashed?.length);
  const added = results.filter((each) => !each.already_there && !each.trashed?.length);
  const called = (some) => (some.length === 1 ? `“${baseName(some[0].path)}”` : counted(some.length, "file"));
  // A project that is there already keeps its own spelling.
  const depth = folder.split("/").length;
  const where = () => folderName(inDesk(added[0].path).split("/").slice(0, -1).slice(0, depth).join("/"));
  const parts = [
    added.length && `Added ${called(added)} to ${where()}.`,
    replaced.length && `Replaced ${called(replaced)}.`,
    known && `${counted(known, "file")} already there.`,
  ];
  return parts.filter(Boolean).join(" ");
}
