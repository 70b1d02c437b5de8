// Replace, rename, move and remove a file, a folder or a run, each with an undo.

import { call, desk, upload } from "../api.js";
import { h } from "../dom.js";
import { baseName, counted } from "../format.js";
import { field, formDialog, inFull, toast } from "./controls.js";
import { folderName, folderPicker, inboxTargets } from "./folder-picker.js";
import { menuButton } from "./menu.js";
import { askingAboutClash } from "./name-clash.js";
import { editNote, isNote } from "./note-editor.js";
import { undoToast } from "./undo.js";

const CHANGEABLE =
  /^(inbox\/.+|runs\/[^/]+|runs\/[^/]+\/((imports|downloads)\/.+|[^/]+\.[^/]+|(metadata|outputs)\/\w+\.json|config\/[^/]+\.csl))$/s;

/**
 * @typedef {object} FileOptions
 * @property {"file" | "folder" | "run"} [kind] A folder cannot be replaced, and a run neither replaced nor moved.
 * @property {string} [name] What to call it, if not by its file's name.
 * @property {(path: string | null) => unknown} [onChange] Told its absolute path after each change or undo; null if removed.
 * @property {import("./folder-picker.js").Target[]} [targets] Folders to offer beside the inbox's.
 * @property {(import("./menu.js").MenuItem | false)[]} [items] Further entries, which come first.
 */

/**
 * A button with the menu. There is none for a file that dropdesk never changes, as in a watched folder.
 * @param {string} path Absolute, or from the desk.
 * @param {FileOptions} [options]
 */
export function fileActions(path, options = {}) {
  const { kind = "file", name = baseName(path), items = [] } = options;
  const own = [
    kind === "file" &&
      isNote(path) &&
      inDesk(path).startsWith("inbox/") && {
        symbol: "file",
        label: "Edit…",
        run: () => editNote(path, options.onChange),
      },
    kind === "file" && { symbol: "retry", label: "Replace…", run: () => replaceFile(path, options) },
    { symbol: "rename", label: "Rename…", run: () => renameFile(path, options) },
    kind !== "run" && { symbol: "folder", label: "Move…", run: () => moveFiles([path], options) },
    { symbol: "trash", label: "Remove", tone: "bad", run: () => removeFiles([path], options) },
  ];
  const all = [...items, ...(isChangeable(path) ? own : [])];
  return all.some(Boolean) && menuButton(`Actions for ${name}`, all, path);
}

/** @param {string} path */
export function inDesk(path) {
  const root = `${desk.status?.desk}/`;
  return path.startsWith(root) ? path.slice(root.length) : path;
}

/** @param {string} path */
export function isChangeable(path) {
  const others = (desk.status?.folders ?? []).filter((each) => each.kind === "watched");
  return (
    CHANGEABLE.test(inDesk(path)) && !others.some((each) => `${inDesk(path)}/`.startsWith(`${inDesk(each.path)}/`))
  );
}

const parentOf = (path) => inDesk(path).replace(/\/[^/]*$/, "");
const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);
const endingOf = (name) => name.match(/(\.recipe)?\.[^./]+$/i)?.[0] ?? "";
const called = (paths, { name = baseName(paths[0]) }) =>
  paths.length > 1 ? counted(paths.length, "file") : `“${name}”`;

function report(text, path, result, { onChange = (_) => {} }, now = result.paths[0] ?? path) {
  onChange(now);
  undoToast(text, result.undo, () => onChange(`${desk.status?.desk}/${inDesk(path)}`));
}

/**
 * Ask for the new version. The file keeps its name, but for the ending.
 * @param {string} path
 * @param {FileOptions} [options]
 */
export function replaceFile(path, options = {}) {
  async function send([file]) {
    const [name, ending] = [inDesk(path), endingOf(file.name)];
    const isSameKind = endingOf(name).toLowerCase() === ending.toLowerCase();
    const target = isSameKind ? name : name.slice(0, name.length - endingOf(name).length) + ending;
    const result = await upload(target, file, { instead_of: name });
    if (result.already_there) toast(`That is the same as ${called([path], options)}, so nothing was changed.`);
    else report(`Replaced ${called([path], options)}.`, path, result, options);
  }
  const onchange = ({ target }) => send(target.files).catch((error) => toast(inFull(error), "bad"));
  h("input", { type: "file", onchange }).click();
}

/**
 * @param {string} path
 * @param {FileOptions} [options]
 */
export function renameFile(path, options = {}) {
  const [isFile, former] = [(options.kind ?? "file") === "file", lastPart(path)];
  const rules = { required: true, maxlength: 200, pattern: "[^\\/]+", title: "A name without a slash" };
  const input = h("input", { value: former, spellcheck: "false", ...rules });
  formDialog(`Rename ${called([path], options)}`, field("Name", input), "Rename", async () => {
    const typed = input.value.trim();
    // Without its ending a file could no longer be read. "Minutes 3.5" has none.
    const name = isFile && !/\.[a-z][a-z0-9]*$|\.7z$/i.test(typed) ? typed + endingOf(former) : typed;
    if (name === former) return;
    const result = await move([{ path, to: `${parentOf(path)}/${name}` }], isFile);
    if (!result) return;
    const now = isFile || result.paths.length === 1 ? result.paths[0] : null;
    const renamed = now ?? `${desk.status?.desk}/${parentOf(path)}/${name}`;
    report(`Renamed ${called([path], options)} to “${baseName(renamed)}”.`, path, result, options, renamed);
  });
  input.setSelectionRange(0, former.length - (isFile ? endingOf(former).length : 0));
}

/**
 * Ask where to.
 * @param {string[]} paths
 * @param {FileOptions} [options]
 */
export async function moveFiles(paths, options = {}) {
  const picker = folderPicker([...(options.targets ?? []), ...(await inboxTargets())], parentOf(paths[0]));
  formDialog(`Move ${called(paths, options)}`, picker.fields, "Move", () => moveInto(picker.chosen(), paths, options));
}

/**
 * @param {string} folder From the desk.
 * @param {string[]} paths
 * @param {FileOptions} [options]
 */
export async function moveInto(folder, paths, options = {}) {
  const result = await move(paths.map((path) => ({ path, to: `${folder}/${lastPart(path)}` })));
  if (!result?.paths.length) return;
  const where = folderName(result.paths.length === paths.length ? parentOf(result.paths[0]) : folder);
  report(`Moved ${called(paths, options)} to ${where}.`, paths[0], result, options);
}

function move(moves, mayReplace = true) {
  return askingAboutClash((ifTaken) => call("file_move", { moves, if_taken: ifTaken }), mayReplace);
}

/**
 * @param {string[]} paths
 * @param {FileOptions} [options]
 */
export async function removeFiles(paths, options = {}) {
  const result = await call("file_remove", { paths });
  report(`Put ${called(paths, options)} in the trash.`, paths[0], result, options, null);
}
