// The files that were put into a run, each with what came of it.

import { call } from "../../api.js";
import { fill, h, message } from "../../dom.js";
import { baseName, joined, plain } from "../../format.js";
import { changed, latest, live } from "../../live.js";
import { addButton } from "../../uploads.js";
import { cite } from "../../viewer.js";
import { field, filterBox, formDialog, toast } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { actions, empty, list, prose } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

const KINDS = { export: "Export", pdf: "PDF", sheet: "Marks", supplied: "Supplied" };
const MAX_CHOICES = 20;

/** @param {string} run */
export const filesTab = (run) => live(() => call("research_files", { run }), draw);

/** @param {Api.AddedFiles} files */
function draw({ run_id: run, items }) {
  const buttons = [
    addButton(`runs/${run}/imports`, "Add exports"),
    addButton(`runs/${run}/downloads`, "Add PDFs"),
    h("button.quiet", { key: "supply", onclick: () => supply(run) }, "Another program's file…"),
  ];
  const text = "Add database exports (RIS, BibTeX, CSV and others) or PDFs. Labels from ASReview or Rayyan are kept.";
  if (!items.length) return empty("file", "No files yet", text, buttons);
  return [h(".downloads", actions(buttons)), list(items, (file) => drawFile(file, run))];
}

/** @param {Api.AddedFile} file */
function drawFile({ name, path, kind, state, about, source_id: id, attached }, run) {
  const attach = (paper) => call("research_attach", { run, file: name, paper }).then(changed);
  const items = [
    kind === "pdf" && { symbol: "runs", label: "Say which paper it is…", run: () => choosePaper(run, name, attach) },
    attached && { symbol: "close", label: "Match it by its title again", run: () => attach(null) },
  ];
  const title = id ? cite("button.link", { source: path }, {}, baseName(name)) : h("strong", baseName(name));
  const words = prose(state === "unused" ? "p.facts.warn" : "p.facts", message(joined(KINDS[kind], id, about)));
  const remark =
    state !== "used" && badge(state === "unused" ? "not used" : state, state === "unused" ? "warn" : "plain");
  return h("li", h("", title, words), remark, fileActions(path, { items }));
}

function choosePaper(run, name, attach) {
  const choices = h(".choices", { role: "radiogroup", "aria-label": "Papers" });
  const choice = ({ source_id: id, title, year }) =>
    h("label.row", h("input", { type: "radio", name: "paper", value: id, required: true }), joined(title, year, id));
  const find = latest(
    (words) => call("research_papers", { run, words, limit: MAX_CHOICES }),
    (found) => fill(choices, found?.items.filter((paper) => paper.source_db !== "PDF").map(choice)),
  );
  const finder = field("Find the paper", filterBox("Title, author or id", find, { maxlength: 500 }));
  formDialog(`Which paper is ${baseName(name)}?`, [finder, choices], "Attach", ({ paper }) => paper && attach(paper));
  find("");
}

function supply(run) {
  const picker = h("input", { type: "file", required: true, accept: ".json" });
  const hint =
    "A phase's output under its usual name, such as candidates.json, ranked_candidates.json or quotes.json. If it is valid, the run uses it in place of dropdesk's own until you remove it.";
  const only = h("label.row", h("input", { type: "checkbox", name: "check" }), "Only check it");
  formDialog("Another program's file", [field("File", picker, hint), only], "Go on", async (values) => {
    const [[file], checkOnly] = [picker.files ?? [], "check" in values];
    const request = { run, name: file.name, content: await file.text(), check_only: checkOnly };
    const { remarks } = await call("research_supply", request);
    toast([`${plain(file.name)} is valid${checkOnly ? "" : ", and is used"}.`, ...remarks].join(" "));
    changed();
  });
}
