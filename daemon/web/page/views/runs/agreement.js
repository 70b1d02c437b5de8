// A second screener: their sheet, how far you agree, and the conflicts to resolve.

import { call, upload } from "../../api.js";
import { h } from "../../dom.js";
import { counted, number } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { action, field, formDialog, saveAs } from "../../widgets/controls.js";
import { actions, disclosure, empty, list, placeholder, prose, section, table } from "../../widgets/layout.js";
import { badge, notices } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";
import { DECISIONS, facts, links, markButtons, markWithReason, reasonsWith } from "./paper.js";

const STAGES = { abstract: "Abstracts", full_text: "Full texts" };

/** @param {string} run */
export function agreementTab(run) {
  // A conflict that has just been resolved keeps its place, or the next click could land on another.
  const places = new Map();
  async function load() {
    const found = await call("research_agreement", { run });
    const keyOf = ({ stage, source_id: id }) => `${stage} ${id}`;
    for (const key of found.conflicts.map(keyOf)) if (!places.has(key)) places.set(key, places.size);
    found.conflicts.sort((one, other) => places.get(keyOf(one)) - places.get(keyOf(other)));
    return found;
  }
  return live(load, draw);
}

/** @param {Api.Agreements} agreements */
function draw({ run_id: run, items, conflicts, problems }, refresh) {
  const blank = async () => saveAs("screening-blank.csv", (await call("research_sheet", { run })).content);
  const buttons = [
    action("button", { key: "blank" }, blank, icon("download"), "A sheet for them to fill in"),
    h("button", { key: "add", onclick: () => addSheet(run) }, icon("plus"), "Add their marks"),
  ];
  if (!items.length) {
    const text =
      "Send a second screener a sheet without your marks, and add it here once it is filled in. The papers that you both have marked are then compared.";
    return [notices("warn", problems), empty("person", "No paper has two screeners' marks yet", text, buttons)];
  }
  const row = ({ stage, screeners, papers, alike, kappa }) => [
    [h("strong", screeners.join(" and ")), h("small", STAGES[stage])],
    number(papers),
    number(alike),
    kappa == null ? "undefined" : kappa.toFixed(2),
  ];
  const columns = { Screeners: "main", "Marked by both": "figure", Alike: "figure", "Cohen's kappa": "figure" };
  const open = conflicts.filter((conflict) => !conflict.agreed).length;
  const rows = conflicts.length
    ? list(conflicts, (conflict) => drawConflict(conflict, run, refresh), "ul.card.items.papers")
    : placeholder("You agree on every paper.");
  return [
    h(".downloads", actions(buttons)),
    notices("warn", problems),
    table(columns, items.map(row)),
    section(
      "Conflicts",
      rows,
      h("span.muted", open ? `${counted(open, "conflict")} to resolve` : "None is left to resolve"),
    ),
  ];
}

/** @param {Api.ConflictItem} conflict */
function drawConflict({ stage, source_id: id, decisions, agreed, paper }, run, refresh) {
  function choose(pressed) {
    const request = { run, papers: [id], stage, agreed: true, decision: pressed === agreed ? null : pressed };
    const done = () => refresh().then(changed);
    const needsReason = stage === "full_text" && request.decision === "out";
    return needsReason
      ? markWithReason(request, paper, reasonsWith([]), done)
      : call("research_mark", request).then(done);
  }
  const votes = Object.entries(decisions).map(([name, decision]) =>
    badge(`${name}: ${decision}`, DECISIONS[decision].tone),
  );
  const about = [
    prose("h3", paper.title),
    facts(paper),
    h("p.cluster", votes, stage === "full_text" && h("span.facts", "on the full text")),
    paper.abstract && disclosure(`${stage} ${id}`, "Abstract", prose("p.soft", paper.abstract)),
    links(paper),
  ];
  return h("li", h("", about), h("span.paper-side", h("small", "Agreed"), markButtons(id, stage, agreed, choose)));
}

function addSheet(run) {
  const name = h("input", {
    required: true,
    maxlength: 60,
    pattern: "[^\\/]*[^\\/\\s][^\\/]*",
    title: "A name without a slash",
  });
  const picker = h("input", { type: "file", required: true, accept: ".csv,.tsv,text/csv" });
  const hint = "The sheet that you sent them, or their CSV export from ASReview or Rayyan. It replaces their last.";
  formDialog(
    "Add a second screener's marks",
    [field("Their name", name), field("Their sheet", picker, hint)],
    "Add",
    async () => {
      const [file] = picker.files ?? [];
      const added = await upload(`runs/${run}/imports/screening-${name.value.trim()}.csv`, file, {
        if_taken: "replace",
      });
      undoToast(`Added the marks of ${name.value.trim()}.`, added.undo);
    },
  );
}
