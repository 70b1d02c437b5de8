// What a run has made: its quotes, the PRISMA diagram, and the files to take away.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { capital, joined, number, plain, spaced } from "../../format.js";
import { live } from "../../live.js";
import { addButton } from "../../uploads.js";
import { cite } from "../../viewer.js";
import { copyButton, download } from "../../widgets/controls.js";
import { empty, list, prose, section } from "../../widgets/layout.js";
import { badge, listNotice, notices } from "../../widgets/status.js";

const OTHER_FILES = {
  "outputs/ranking.ris": "Ranking, for Zotero",
  "outputs/ranking.csv": "Ranking, as a table",
  "outputs/to_fetch.html": "PDFs still to fetch",
  "screening.csv": "Screening sheet",
  "screening.new.csv": "Screening sheet, with the new papers",
  "outputs/quotes.json": "Quotes, as JSON",
  "metadata/ranked_candidates.json": "Ranking, as JSON",
};

/** @param {string} run */
export const quotesTab = (run) => live(() => call("research_quotes", { run }), drawQuotes);
/** @type {(run: string, status: () => Promise<Api.RunItem>) => HTMLElement} */
export const reportTab = (run, status) =>
  live(() => Promise.all([call("research_report", { run }), status()]), drawReport);

function drawQuotes({ run, items, sources, papers }) {
  const bySource = Map.groupBy(items, (quote) => quote.source_id);
  const source = ({ source_id: id, citation }) => {
    const reference = prose("p.citation.muted.small", h("span.ref", id), " ", citation);
    return h(".card.quoted-paper", reference, list(bySource.get(id) ?? [], drawQuote, "ul.items"));
  };
  const silent = papers
    .filter((paper) => !paper.quotes)
    .map(({ filename, reason }) => h("li", h("", h("strong", plain(filename)), h("p.soft", message(reason ?? "")))));
  const text = "Quotes come from the papers' PDFs. Drop the ones that could not be fetched onto this page.";
  return [
    items.length
      ? sources.map(source)
      : empty("runs", "No quotes yet", text, addButton(`runs/${run}/downloads`, "Add PDFs", "button.primary")),
    silent.length > 0 && section("PDFs without a quote", h("ul.card.items", silent)),
  ];
}

function drawQuote(quote) {
  const { quote_id: id, quote_text: text, source, pdf_page: page } = quote;
  const words = prose("q", text);
  const shown = source
    ? cite("button.quote", { source, page, quote: text }, { key: id, title: "Open its page" }, words)
    : words;
  const cited = quote.page_to_cite && `p. ${quote.page_to_cite}`;
  const facts = joined(id, cited, quote.section ?? quote.context, `relevance ${quote.relevance_score.toFixed(2)}`);
  const marks = [...quote.marks.map(spaced), !quote.verified && "not verified"];
  const badges = marks.map((mark) => mark && [" ", badge(mark, "warn")]);
  const notes = { title: quote.notes.map(capital).join(". ") };
  return h("li", h("", shown, h("p.facts", notes, facts, badges)), copyButton(text, `Copy ${id}`));
}

function drawReport([report, run]) {
  const others = Object.entries(OTHER_FILES).filter(([name]) => run.files.includes(name));
  const files = [
    ...report.files.map(({ path, title }) => download(path, title)),
    ...others.map(([name, title]) => download(`${run.path}/${name}`, title)),
  ];
  const incomplete = report.incomplete_references.map(({ title, missing }) => `${title}: no ${missing.join(", ")}`);
  const arm = (title, steps) =>
    h(".card.prisma", h("h3", title), [...Map.groupBy(steps, (step) => step.stage)].map(stage));
  const arms = [
    arm("Via databases and registers", report.prisma),
    report.prisma_other.length > 0 &&
      arm("Via other methods (their included studies are counted above)", report.prisma_other),
  ];
  const rule = h("span.muted", "A paper counts as included once you have said so of its full text.");
  return [
    files.length > 0 && h(".downloads.cluster", files),
    !report.ready && empty("file", "No report yet", "It is written once the quotes have been drawn from the PDFs."),
    notices("info", report.notices),
    listNotice("Key papers that the search missed", report.missed_key_papers),
    listNotice("Incomplete references", incomplete),
    report.prisma.length > 0 && section("PRISMA flow", arms, rule),
  ];
}

/** Laid out by the browser and not as the drawing that is downloaded, so that it follows the theme and the width. */
function stage([name, steps]) {
  const count = (label, n) => [`${label} `, h("strong", `(n\u00a0=\u00a0${number(n)})`)];
  const box = ({ label, count: n, details }) => [
    h("p", count(label, n)),
    Object.entries(details).map((detail) => h("small", count(...detail))),
  ];
  const step = (each) =>
    h("li", h(".flow", box(each)), each.removed.length > 0 && h(".flow.removed", each.removed.map(box)));
  return h(".flow-stage", h("h4", name), h("ol", steps.map(step)));
}
