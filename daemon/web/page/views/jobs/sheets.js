// The tailored CV with what changed in it, and the sheet for the interview.

import { h } from "../../dom.js";
import { baseName } from "../../format.js";
import { download } from "../../widgets/controls.js";
import { actions, section } from "../../widgets/layout.js";
import { authorship, textActions } from "./editing.js";

const NAMES_A_FILE = /\b(?:cv|letter)\.md\b|\.toml\b/;

/** @param {Api.Application} application */
export function cvTab(application) {
  const { "cv.md": cv, "cv-changes.md": changes } = application.sheets;
  if (!cv || !application.current.cv) return null;
  const whose = h("p.facts.after", authorship(application, "cv"));
  return [
    section("Your CV for this posting", [sheet(cv), whose], actions(textActions(application, "cv"))),
    changes && section("What changed", sheet(forThePage(changes))),
  ];
}

/** @param {Api.Application} application */
export function interviewTab({ sheets, files }) {
  const links = files.filter((path) => baseName(path) === "interview.md").map((path) => download(path, "Download"));
  return (
    sheets["interview.md"] && section("For the interview", sheet(forThePage(sheets["interview.md"])), actions(links))
  );
}

/** Without its title, which stands above it, or its advice on editing files. */
function forThePage(blocks) {
  const isAdvice = ({ kind, runs }) => kind === "paragraph" && runs.some(([text]) => NAMES_A_FILE.test(text));
  return blocks.slice(1).filter((block) => !isAdvice(block));
}

/** @param {Api.Block[]} blocks */
function sheet(blocks) {
  const card = h(".card.job-sheet", { dir: "auto" });
  let lists = [];
  for (const { kind, level, runs } of blocks) {
    const words = runs.map(([text, bold, italic]) => (bold || italic ? h(bold ? "strong" : "em", text) : text));
    lists = kind === "item" ? lists.slice(0, level) : [];
    while (kind === "item" && lists.length < level) {
      lists.push((lists.at(-1)?.lastChild ?? card).appendChild(h("ul.bullets")));
    }
    const tag = { heading: `h${level < 3 ? 3 : 4}.level-${level}`, item: "li", paragraph: "p.lines" }[kind];
    (lists.at(-1) ?? card).append(h(tag, words));
  }
  return card;
}
