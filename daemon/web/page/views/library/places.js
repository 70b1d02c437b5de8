// The projects, and the way down through a project's folders.

import { call } from "../../api.js";
import { h, redraw } from "../../dom.js";
import { baseName, number, plain } from "../../format.js";
import { icon } from "../../icons.js";
import { noteTitles, projectTitle } from "../../projects.js";
import { address } from "../../routing.js";
import { action, select } from "../../widgets/controls.js";
import { fileActions, inDesk, isChangeable } from "../../widgets/file-actions.js";
import { LIBRARY } from "../../widgets/folder-picker.js";
import { askingAboutClash } from "../../widgets/name-clash.js";
import { undoToast } from "../../widgets/undo.js";

const at = (filter, project, folder = "") => address("library", null, { ...filter, project, folder, page: "" });

/**
 * A list where there is room, and else a field to choose from.
 * @param {HTMLElement} element
 * @param {Api.LibraryPage} found
 * @param {Options} filter
 */
export function drawProjects(element, { projects, titles, project }, filter) {
  noteTitles({ titles });
  const all = { name: "", files: projects.reduce((sum, each) => sum + each.files, 0) };
  const label = (name) => projectTitle(name) || "All documents";
  const current = project?.name ?? filter.project;
  function link({ name, files }) {
    const attributes = {
      href: at(filter, name),
      key: `project ${name}`,
      "aria-current": name === current ? "true" : null,
    };
    const words = [h("span.shelf-name", { title: label(name) }, label(name)), h("span.facts", number(files))];
    return h("li", h("a.row", attributes, icon(name ? "folder" : "library"), words));
  }
  const onchange = ({ target }) => location.assign(at(filter, target.value));
  const choices = [all, ...projects].map(({ name, files }) => [name, `${label(name)} (${number(files)})`]);
  const field = select({ "aria-label": "Project", key: "project", value: current, onchange }, choices);
  redraw(element, h("ul", [all, ...projects].map(link)), field);
}

/**
 * @param {HTMLElement} element
 * @param {Api.LibraryPage} found
 * @param {Options} filter
 */
export function drawPlace(element, { project, folders }, filter) {
  if (!filter.project) return redraw(element);
  const [name, parts] = [project?.name ?? filter.project, filter.folder.split("/").filter(Boolean)];
  const crumb = (words, depth) =>
    depth === parts.length
      ? h("h2", plain(words))
      : [h("a", { href: at(filter, name, parts.slice(0, depth).join("/")) }, plain(words)), icon("right")];
  function chip({ name: inner, files }) {
    const attributes = { href: at(filter, name, [...parts, inner].join("/")), key: `folder ${inner}` };
    return h("a.chip.card.row", attributes, icon("folder"), plain(inner), h("span.muted", number(files)));
  }
  const search = h("a.button.quiet", { href: address("search", null, { project: name }) }, icon("search"), "Search it");
  const head = h(
    ".cluster.spread",
    h(".cluster.crumbs", [projectTitle(name), ...parts].map(crumb)),
    h(".row", search, menu(project, parts, filter)),
  );
  redraw(element, head, folders.length > 0 && h(".cluster.subfolders", folders.map(chip)));
}

/** Of the project's own folder on the desk. One that is watched or a repository's has none. */
function menu(project, parts, filter) {
  const home = project?.folders.find(isChangeable);
  const isRun = home && inDesk(home).startsWith("runs/");
  if (!home || (isRun && parts.length)) return null;
  const twins = project.folders.filter((each) => each !== home && inDesk(each).startsWith("inbox/"));
  if (twins.length) return action("button", { key: "merge" }, () => merge(twins, home), "Merge its folders");
  function onChange(path) {
    if (!location.hash.startsWith("#/library")) return;
    if (!path) return location.assign(at(filter, parts.length ? project.name : "", parts.slice(0, -1).join("/")));
    const [name, ...inner] = inDesk(path)
      .replace(new RegExp(`^(${LIBRARY}|inbox|runs)/`), "")
      .split("/");
    location.assign(at(filter, name, inner.join("/")));
  }
  return fileActions([home, ...parts].join("/"), { kind: isRun ? "run" : "folder", onChange });
}

/** Home and home, both made on disk, are one project. As one folder, it can be renamed or removed at once. */
async function merge(twins, home) {
  for (const path of twins) {
    const attempt = (ifTaken) => call("file_move", { moves: [{ path, to: home }], if_taken: ifTaken });
    const result = await askingAboutClash(attempt);
    if (result) undoToast(`Merged “${baseName(path)}” into “${baseName(home)}”.`, result.undo ?? []);
  }
}
