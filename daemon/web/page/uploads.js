// Files come in by dragging them onto the page, or through a form.

import { Refusal, call, upload } from "./api.js";
import { fill, h } from "./dom.js";
import { counted, plain } from "./format.js";
import { icon } from "./icons.js";
import { changed } from "./live.js";
import { field, formDialog, inFull, select, toast } from "./widgets/controls.js";

const LIBRARY = "inbox/library";
const NEW_PROJECT = "new";
const MAX_NAMED = 3;
const PURPOSES = {
  [LIBRARY]: ["file", "Library", "Documents and notes to search"],
  "inbox/questions": ["question", "Questions", "One question a file, kept answered"],
  "inbox/jobs": ["jobs", "Job postings", "Each gets a match and a letter"],
  "inbox/profile": ["person", "Profile", "Your CV and certificates"],
};

/** What the view in front adds: `folder` to suggest, and `targets` of its own. */
export const viewFolders = { folder: LIBRARY, targets: [] };
export const leaveView = () => Object.assign(viewFolders, { folder: LIBRARY, targets: [] });

async function targets() {
  const { folders } = await call("catalog");
  const inbox = folders.map((folder) => {
    const [symbol, name, purpose] = PURPOSES[folder] ?? ["folder", plain(folder.slice(LIBRARY.length + 1)), "Project"];
    return { folder, symbol, name, purpose };
  });
  return [...viewFolders.targets, ...inbox];
}

export function addButton(folder, label = "Add files", selector = "button") {
  const attributes = { type: "button", key: `add ${folder}`, onclick: () => choose(folder) };
  return h(selector, attributes, icon("plus"), h("span", label));
}

/** What an empty view offers. */
export const addDocumentsButton = () => addButton(LIBRARY, "Add files", "button.primary");

/** Ask where the files go and, unless some were dropped, which they are. */
async function choose(folder = viewFolders.folder, dropped = null) {
  const known = await targets().catch((error) => void toast(error.message, "bad"));
  if (!known) return;
  const choices = known.map((each) => [each.folder, each.purpose === "Project" ? `Library › ${each.name}` : each.name]);
  choices.push([NEW_PROJECT, "A new project…"]);
  const name = h("input", { name: "project", maxlength: 80, pattern: "[^.\\/][^\\/]*", title: "A folder's name" });
  const naming = field("The new project's name", name);
  const where = select({ name: "folder", value: folder, onchange: follow }, choices);
  const picker = h("input", { type: "file", multiple: true, required: true });
  function follow() {
    name.required = where.value === NEW_PROJECT;
    name.disabled = naming.hidden = !name.required;
  }
  follow();
  const what = dropped && (dropped.length > 1 ? counted(dropped.length, "file") : plain(dropped[0][0]));
  const fields = [field("Where to", where), naming, !dropped && field("Files", picker)];
  formDialog(`Add ${what ?? "files"}`, fields, "Add", (values) => {
    const files = dropped ?? [...picker.files].map((file) => [file.name, file]);
    send(values.folder === NEW_PROJECT ? `${LIBRARY}/${values.project.trim()}` : values.folder, files);
  });
}

async function send(folder, files) {
  const progress = toast("", "info");
  const refusals = [];
  let [added, known] = [0, 0];
  const { file_mb: limit } = await call("catalog").catch(() => ({ file_mb: Infinity }));
  for (const [index, [name, file]] of files.entries()) {
    progress.show(`Adding ${plain(name)}${files.length > 1 ? ` (${index + 1} of ${files.length})` : ""}…`);
    try {
      // Checked here too, since a browser shows no reply that comes while it is still sending.
      if (file.size > limit * 2 ** 20) throw new Refusal({ error: `${plain(name)} is over the limit of ${limit} MB.` });
      if ((await upload(`${folder}/${name}`, file)).already_there) known++;
      else added++;
    } catch (error) {
      refusals.push(inFull(error));
    }
  }
  progress.remove();
  const news = [
    added && `Added ${counted(added, "file")} to ${plain(folder)}.`,
    known && `${counted(known, "file")} already there.`,
  ];
  if (added || known) toast(news.filter(Boolean).join(" "));
  for (const text of refusals.slice(0, MAX_NAMED)) toast(text, "bad");
  if (refusals.length > MAX_NAMED)
    toast(`${counted(refusals.length - MAX_NAMED, "more file")} could not be added.`, "bad");
  changed();
}

/** Pairs of a relative name and a file. Folders are walked, and their hidden files left out. */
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
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length;) {
    for (const child of batch.filter((each) => !each.name.startsWith("."))) found.push(...(await walk(child)));
  }
  return found;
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
