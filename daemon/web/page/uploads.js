// Files come in by dragging them onto the page, or through a form.

import { call, Refusal, upload } from "./api.js";
import { fill, h } from "./dom.js";
import { counted, plain } from "./format.js";
import { icon } from "./icons.js";
import { reportUploads } from "./upload-report.js";
import { field, formDialog, inFull, toast } from "./widgets/controls.js";
import { folderPicker, inboxTargets, LIBRARY } from "./widgets/folder-picker.js";
import { askAboutClash } from "./widgets/name-clash.js";

/**
 * What the view in front adds: `folder` to suggest, and `targets` of its own.
 * @type {{folder: string, targets: import("./widgets/folder-picker.js").Target[]}}
 */
export const viewFolders = { folder: LIBRARY, targets: [] };
export const leaveView = () => Object.assign(viewFolders, { folder: LIBRARY, targets: [] });

const targets = async () => [...viewFolders.targets, ...(await inboxTargets())];

/** @param {string} [folder] By default the one that the view suggests. */
export function addButton(folder, label = "Add files", selector = "button") {
  const attributes = { type: "button", key: `add ${folder}`, onclick: () => choose(folder) };
  return h(selector, attributes, icon("plus"), h("span", label));
}

/** What an empty view offers. */
export const addDocumentsButton = () => addButton(LIBRARY, "Add files", "button.primary");

/**
 * Ask where the files go and, unless some were dropped, which they are.
 * @param {[string, File][]} [dropped]
 */
async function choose(folder = viewFolders.folder, dropped) {
  const known = await targets().catch((error) => void toast(inFull(error), "bad"));
  if (!known) return;
  const where = folderPicker(known, folder);
  const picker = h("input", { type: "file", multiple: true, required: true });
  const what = dropped && (dropped.length > 1 ? counted(dropped.length, "file") : plain(dropped[0][0]));
  formDialog(`Add ${what ?? "files"}`, [where.fields, !dropped && field("Files", picker)], "Add", () => {
    send(where.chosen(), dropped ?? [...(picker.files ?? [])].map((file) => [file.name, file]));
  });
}

/** Those whose names are in use are left to the end, so that one question does for all. */
async function send(folder, files) {
  /** @type {import("./upload-report.js").Batch} */
  const batch = { folder, results: [], refusals: [] };
  const clashes = await sendEach(batch, files, "refuse");
  const choice = clashes.length > 0 && (await askAboutClash(clashes.map(([name]) => name)));
  if (choice) await sendEach(batch, clashes, choice);
  reportUploads(batch);
}

/** Returns the files that were refused for their names. */
async function sendEach({ folder, results, refusals }, files, ifTaken) {
  const progress = toast(`Adding ${counted(files.length, "file")}…`, "info");
  const clashes = [];
  const { file_mb: limit } = await call("catalog").catch(() => ({ file_mb: Infinity }));
  for (const [index, [name, file]] of files.entries()) {
    progress.show(`Adding ${plain(name)}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}…`);
    try {
      // Checked here too, since a browser shows no reply that comes while it is still sending.
      if (file.size > limit * 2 ** 20) throw new Refusal({ error: `It is over the limit of ${limit} MB.` });
      results.push(await upload(`${folder}/${name}`, file, { if_taken: ifTaken }));
    } catch (error) {
      if (error.type === "exists" && ifTaken === "refuse") clashes.push([name, file]);
      else refusals.push([name, inFull(error)]);
    }
  }
  progress.remove();
  return clashes;
}

/**
 * Pairs of a relative name and a file. Folders are walked, and their hidden files left out.
 * @returns {Promise<any[]>}
 */
async function filesOf(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const walks = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : [[file.name, file]];
  });
  return (await Promise.all(walks)).flat();
}

async function walk(entry) {
  if (!entry.isDirectory) return [[entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]];
  const reader = entry.createReader();
  const found = [];
  while (true) {
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return found;
    for (const child of batch.filter((each) => !each.name.startsWith("."))) found.push(...(await walk(child)));
  }
}

function tile({ folder, symbol, name, purpose }) {
  return h(".target.card", { "data-folder": folder }, icon(symbol), h("strong", name), h("small", purpose));
}

export function acceptDrops() {
  const tiles = h(".targets");
  const hint = h("p.muted", "Or drop anywhere else to choose, or to start a new project.");
  const sheet = h(".dropsheet", { hidden: true }, h("", h("h2", "Drop onto a folder"), tiles, hint));
  document.body.append(sheet);
  let depth = 0;
  const on = (name, handle) =>
    addEventListener(name, (event) => {
      // In an open form, the browser's own file field takes the drop.
      if (!event.dataTransfer?.types.includes("Files") || event.target.type === "file") return;
      event.preventDefault();
      handle(event);
    });
  on("dragenter", async () => {
    depth++;
    if (!sheet.hidden || document.querySelector(":modal")) return;
    sheet.hidden = false;
    fill(tiles, (await targets().catch(() => [])).map(tile));
  });
  on("dragover", ({ target }) => {
    for (const each of tiles.children) each.classList.toggle("over", each.contains(target));
  });
  on("dragleave", () => {
    depth = Math.max(depth - 1, 0);
    sheet.hidden ||= !depth;
  });
  on("drop", async ({ target, dataTransfer }) => {
    [depth, sheet.hidden] = [0, true];
    const folder = target.closest?.("[data-folder]")?.dataset.folder;
    const files = await filesOf(dataTransfer).catch(() => []);
    if (!files.length) toast("There is no file in that which the browser can read.", "bad");
    else if (folder) send(folder, files);
    else choose(viewFolders.folder, files);
  });
}
