// One page of the library's files, and what can be done to several at once.

import { all, h, redraw } from "../../dom.js";
import { baseName, counted, day, folderOf, joined, number, plain, size } from "../../format.js";
import { icon } from "../../icons.js";
import { address } from "../../routing.js";
import { addButton, viewFolders } from "../../uploads.js";
import { cite, closeSource } from "../../viewer.js";
import { action, iconButton, save } from "../../widgets/controls.js";
import { causeOf, nextSteps } from "../../widgets/failed-file.js";
import { fileActions, isChangeable, moveFiles, removeFiles } from "../../widgets/file-actions.js";
import { folderName } from "../../widgets/folder-picker.js";
import { empty, list } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";
import { typeName } from "./filters.js";

export const PAGE = 50;
const NARROWING = ["name", "type", "after", "before"];

/**
 * @param {Api.LibraryPage & {offset: number}} found
 * @param {Options} filter
 * @param {Set<string>} chosen The paths that are ticked.
 * @param {(change: Options) => void} narrow
 */
export function drawFiles({ items, total, offset }, filter, chosen, narrow) {
  if (!items.length) return nothing(filter);
  const own = items.map((each) => each.path).filter(isChangeable);
  for (const path of chosen) if (!own.includes(path)) chosen.delete(path);

  function tick(paths, isOn) {
    for (const path of paths) chosen[isOn ? "add" : "delete"](path);
    for (const box of all(rows, "input")) Object.assign(box, { checked: chosen.has(box.dataset.path ?? "") });
    drawHead();
  }

  function drawHead() {
    const onchange = ({ target }) => tick(own, target.checked);
    const named = { "aria-label": "Select all on this page", key: "all", disabled: !own.length };
    const box = h("input", {
      type: "checkbox",
      ...named,
      checked: own.length > 0 && chosen.size === own.length,
      onchange,
    });
    box.indeterminate = chosen.size > 0 && chosen.size < own.length;
    const bulk = (symbol, label, work) =>
      action("button.quiet", { key: label }, () => work([...chosen], { onChange: closeSource }), icon(symbol), label);
    const words = chosen.size ? `${number(chosen.size)} selected` : counted(total, "file");
    const tools = chosen.size
      ? [bulk("folder", "Move…", moveFiles), bulk("trash", "Remove", removeFiles)]
      : pager("top");
    redraw(head, h("label.tick", box), h("span.facts", { role: "status" }, words), tools);
  }

  function pager(where) {
    const page = offset / PAGE + 1;
    const step = (symbol, label, to) => {
      const exists = to >= 1 && (to - 1) * PAGE < total;
      const onclick = () => exists && narrow({ page: to > 1 ? `${to}` : "" });
      return iconButton(symbol, label, { key: `${label} ${where}`, "aria-disabled": !exists, onclick });
    };
    const range = h("span.facts", `${number(offset + 1)}–${number(offset + items.length)}`);
    return (
      total > PAGE &&
      h(".pager.row", step("left", "Previous page", page - 1), range, step("right", "Next page", page + 1))
    );
  }

  function checkbox({ path }) {
    const attributes = { "aria-label": `Select ${baseName(path)}`, "data-path": path, key: `tick ${path}` };
    const onchange = ({ target }) => tick([path], target.checked);
    return isChangeable(path)
      ? h("label.tick", h("input", { type: "checkbox", ...attributes, checked: chosen.has(path), onchange }))
      : h("span.tick");
  }

  const head = h(".list-head.row");
  const rows = list(items, (item) => h("li.linked", checkbox(item), row(item)), "ul.items.documents");
  drawHead();
  return [h(".card", head, rows), pager("bottom")];
}

/** @param {Api.LibraryFile} item */
function row({ path, title, state, error, source_type: type, date, date_is_guess: isGuess, size: bytes }) {
  const name = baseName(path);
  const opener = type
    ? cite("button.link.row-link.stretched", { source: path }, { dir: "auto" }, title ? plain(title) : name)
    : h("span.row-link", name);
  const facts = joined(
    title && name,
    folderName(folderOf(path)).replace(/^Library( › |$)/, ""),
    type && typeName(type),
    size(bytes),
  );
  const trouble = error && h(".failed-file", h("p.soft.small", causeOf(path, error)), nextSteps(path, error));
  const dated = h(
    "time.facts",
    { datetime: date, title: isGuess ? "When the file was last changed" : null },
    day(date),
  );
  const items = [{ symbol: "download", label: "Download", run: () => save(path) }];
  return [
    h("", opener, h("p.facts", facts), trouble),
    state === "processed" ? dated : badge(error ? "failed" : "reading", error ? "bad" : "info"),
    fileActions(path, { items, onChange: closeSource }),
  ];
}

function nothing(filter) {
  if (!NARROWING.some((key) => filter[key])) {
    const text = "Drag files onto this page, or move some here.";
    return empty("folder", "No files here", text, addButton(viewFolders.folder, "Add files", "button.primary"));
  }
  const href = address("library", null, { project: filter.project, folder: filter.folder, order: filter.order });
  const text = "The name filter looks at titles and paths. Search looks at the text.";
  return empty("search", "No file matches", text, h("a.button", { href }, "Clear the filters"));
}
