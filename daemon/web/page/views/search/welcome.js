// What the search shows before anything is typed.

import { backlog, desk } from "../../api.js";
import { h } from "../../dom.js";
import { counted, number } from "../../format.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { loadCatalog, projectTitle } from "../../projects.js";
import { address } from "../../routing.js";
import { addDocumentsButton } from "../../uploads.js";
import { empty, list, section } from "../../widgets/layout.js";
import { standingQuestions } from "./standing.js";

/** @type {[string, string][]} */
const TIPS = [
  ['"notice period"', "an exact phrase"],
  ["rent -garage", "leave a word out"],
  ["path:2026", "part of the path"],
  ["tag:garden", "a note's tag"],
  ["decision:decided", "decisions in force"],
];

/** @returns {Child} */
export function welcome() {
  const tip = ([typed, meaning]) => h("", h("dt", h("code", typed)), h("dd.facts", meaning));
  const promise =
    "A question gets an answer in your documents' own words. Each hit and citation opens its source at that place.";
  return [
    live(loadLibrary, drawLibrary),
    standingQuestions(),
    section("Ways to ask", [h("p.muted", promise), list(TIPS, tip, "dl.tips")]),
  ];
}

async function loadLibrary() {
  return { documents: desk.status?.documents, isReading: backlog() > 0, projects: (await loadCatalog()).projects };
}

function drawLibrary({ documents, isReading, projects }) {
  if (!documents && isReading) return empty("desk", "Reading your first files", "They can be searched in a moment.");
  const watching = h("a.button", { href: address("desk") }, "Watch a folder");
  const invitation = "Drag PDFs, Word files, notes, e-mails or a whole folder onto this page.";
  if (!documents) return empty("file", "Drop a document to begin", invitation, addDocumentsButton(), watching);
  const chip = ({ name, documents: count }) => {
    const href = address("library", null, { project: name });
    return h("a.chip.card.row", { href }, icon("folder"), projectTitle(name), h("span.muted", number(count)));
  };
  const extent = `${counted(documents, "document")} in ${counted(projects.length, "project")}`;
  return section(extent, list(projects, chip, ".cluster"));
}
