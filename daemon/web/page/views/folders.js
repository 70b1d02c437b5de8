// Folders and repositories that are read where they lie.

import { call, desk } from "../api.js";
import { h } from "../dom.js";
import { baseName, counted, number, plain, shortPath } from "../format.js";
import { icon } from "../icons.js";
import { changed, live } from "../live.js";
import { field, formDialog, iconButton, select, toast } from "../widgets/controls.js";
import { actions, placeholder, section, table } from "../widgets/layout.js";
import { pathPicker } from "../widgets/path-picker.js";
import { badge } from "../widgets/status.js";

const KINDS = { watched: "watched", git: "repository", dispatched: "imported" };
const POSTINGS = ["pdf", "docx", "odt", "rtf", "html", "htm", "eml", "md", "txt"];

export function foldersSection() {
  const button = (label, onclick) => h("button", { onclick }, icon("plus"), label);
  const buttons = [
    button("Watch a folder", watch),
    button("Add a repository", addRepository),
    button("Import postings", dispatch),
  ];
  const rows = live(async () => desk.status?.folders.filter((each) => each.kind !== "desk") ?? [], drawFolders);
  return section("Other folders", rows, actions(buttons));
}

function drawFolders(folders) {
  if (!folders.length) return placeholder("A watched folder is read where it lies, and its files are never changed.");
  const row = (folder) => [
    nameOf(folder),
    folder.kind === "dispatched" ? "" : plain(folder.project ?? ""),
    folder.offline ? badge("offline", "warn") : badge(KINDS[folder.kind] ?? folder.kind),
    h(".row", controlsOf(folder)),
  ];
  return table({ Folder: "main", Project: "", Kind: "", Actions: "tools" }, folders.map(row));
}

function nameOf({ path, skipped_endings: endings }) {
  const counts = Object.entries(endings).map(([ending, count]) => `${number(count)} ${plain(ending)}`);
  return [shortPath(path), counts.length > 0 && h("small", `Passed over: ${counts.join(", ")}`)];
}

function controlsOf(folder) {
  const name = shortPath(folder.path);
  const remove = iconButton("close", `Stop watching ${name}`, { onclick: () => forget(folder) });
  // To watch an offline folder again would say that it is really empty.
  if (folder.kind === "dispatched" || folder.offline) return remove;
  return [iconButton("rename", `Change the project of ${name}`, { onclick: () => changeProject(folder) }), remove];
}

const projectField = (value = "") =>
  field("Project", h("input", { name: "project", maxlength: 200, value }), "Left empty, it is named after the source.");

async function add(operation, form) {
  const added = await call(operation, { path: form.path, project: form.project.trim() || null });
  toast(`${baseName(added.path)} is read as the project ${plain(added.project)}.`);
  changed();
}

function watch() {
  formDialog("Watch a folder", [pathPicker("path", "Folder"), projectField()], "Watch", (form) => add("watch", form));
}

function addRepository() {
  const address = h("input", { name: "path", required: true, placeholder: "https://…", spellcheck: "false" });
  const source = field("Address or folder", address, "Its README and documentation are read, and kept up to date.");
  formDialog("Add a repository", [source, projectField()], "Add", (form) => add("git_add", form));
}

function changeProject({ path, kind, project }) {
  const save = (form) => add(kind === "git" ? "git_add" : "watch", { path, project: form.project });
  formDialog(`The project of ${shortPath(path)}`, projectField(project), "Save", save);
}

function dispatch() {
  const kinds = { pdf: "PDFs only", [POSTINGS.join()]: "PDFs, documents, web pages and e-mails" };
  const fields = [
    h("p.soft", "Each file in the folder is read as a job posting, once, and stays where it is."),
    pathPicker("path", "Folder"),
    field("Files", select({ name: "extensions" }, kinds)),
  ];
  formDialog("Import postings", fields, "Import", async ({ path, extensions }) => {
    const folder = (await call("subfolders", { path })).path;
    const request = { scan_dir: folder, extensions: extensions.split(","), extract_content: false };
    const { summary, forwarded, errors } = await call("dispatch_files", request);
    toast(`Found ${counted(summary.pdf_found, "file")}, of which ${number(forwarded.length)} will be read.`);
    if (errors.length) toast(`${counted(errors.length, "file")} could not be opened. ${errors[0].error}`, "bad");
    changed();
  });
}

function forget({ path, kind }) {
  const what = kind === "dispatched" ? "Its postings leave the Jobs view" : "Its documents leave the library";
  const text = h("p.soft", `${what}. The files in ${shortPath(path)} stay as they are.`);
  formDialog("Stop watching this folder?", text, "Stop watching", async () => {
    const done = kind === "dispatched" ? call("dispatch_forget", { scan_dir: path }) : call("unwatch", { path });
    toast(`Forgot ${baseName(path)} and its ${counted((await done).files, "file")}.`);
    changed();
  });
}
