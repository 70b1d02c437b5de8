// What a run has made: its quotes, the PRISMA diagram, and the files to take away.

import { call } from "../api.js";
import { h, message } from "../dom.js";
import { addButton } from "../dropping.js";
import { live } from "../live.js";
import { cite } from "../viewer.js";
import { badge, copyButton, download, empty, listNotice, notice, section } from "../widgets.js";
import { capital, joined, number, plain, spaced } from "../words.js";

const OTHER_FILES = {
  "outputs/ranking.ris": "Ranking, for Zotero",
  "outputs/ranking.csv": "Ranking, as a table",
  "outputs/to_fetch.html": "PDFs still to fetch",
};

export function quotesTab(run) {
  const body = h("");
  live(body, () => call("research_quotes", { run }), drawQuotes);
  return body;
}

function drawQuotes({ run, items, sources, papers }) {
  const bySource = Map.groupBy(items, (quote) => quote.source_id);
  const source = ({ source_id: id, citation }) =>
    h(
      ".card.quoted-paper",
      h("p.citation", { dir: "auto" }, h("span.ref", id), " ", citation),
      h("ul.items", bySource.get(id)?.map(drawQuote)),
    );
  const silent = papers
    .filter((paper) => !paper.quotes)
    .map(({ filename, reason }) => h("li", h("", h("strong", plain(filename)), h("p.soft", message(reason ?? "")))));
  const text = "Quotes come from the papers' PDFs. Drop the ones that could not be fetched onto this page.";
  return [
    items.length
      ? sources.map(source)
      : empty("runs", "No quotes yet", text, addButton(`runs/${run}/downloads`, "Add PDFs", "button.primary")),
    silent.length > 0 && section("PDFs without a quote", null, h("ul.card.items", silent)),
  ];
}

function drawQuote(quote) {
  const { quote_id: id, quote_text: text, source, pdf_page: page } = quote;
  const words = h("q", { dir: "auto" }, text);
  const shown = source
    ? cite("button.quote", { source, page, quote: text }, { key: id, title: "Open its page" }, words)
    : words;
  const facts = joined(
    id,
    quote.page_to_cite && `p. ${quote.page_to_cite}`,
    quote.section ?? quote.context,
    `relevance ${quote.relevance_score.toFixed(2)}`,
  );
  const marks = [...quote.marks.map(spaced), ...(quote.verified ? [] : ["not verified"])].map((mark) => [
    " ",
    badge(mark, "warn"),
  ]);
  return h(
    "li",
    h("", shown, h("p.facts", { title: quote.notes.map(capital).join(". ") }, facts, marks)),
    copyButton(text, `Copy ${id}`),
  );
}

export function reportTab(run, status) {
  const body = h("");
  live(body, () => Promise.all([call("research_report", { run }), status()]), drawReport);
  return body;
}

function drawReport([report, run]) {
  const others = Object.entries(OTHER_FILES).filter(([name]) => run.files.includes(name));
  const files = [
    ...report.files.map(({ path, title }) => download(path, title)),
    ...others.map(([name, title]) => download(`${run.path}/${name}`, title)),
  ];
  return [
    files.length > 0 && h(".actions.downloads", files),
    !report.ready && empty("file", "No report yet", "It is written once the quotes have been drawn from the PDFs."),
    report.notices.map((text) => notice("info", message(text))),
    listNotice("Key papers that the search missed", report.missed_key_papers),
    listNotice(
      "Incomplete references",
      report.incomplete_references.map(({ title, missing }) => `${title}: no ${missing.join(", ")}`),
    ),
    report.prisma.length > 0 &&
      section("PRISMA flow", null, h(".card.prisma", [...Map.groupBy(report.prisma, (step) => step.stage)].map(stage))),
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
  return h(".flow-stage", h("h3", name), h("ol", steps.map(step)));
}
