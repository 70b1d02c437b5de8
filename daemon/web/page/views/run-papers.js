// A run's papers, best first, to be marked in or out.

import { call } from "../api.js";
import { h, message } from "../dom.js";
import { addButton } from "../dropping.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { cite } from "../viewer.js";
import { action, badge, empty, meter, select } from "../widgets.js";
import { capital, counted, joined, number } from "../words.js";

const STEP = 30;
const MAX_AUTHORS = 3;
const SCORES = {
  relevance: "Relevance",
  citation_impact: "Citations",
  recency: "Recency",
  methodology: "Method",
  accessibility: "Access",
};
const SUBSETS = [
  ["", "All papers"],
  ["selected", "Selected"],
  ["unmarked", "Not marked yet"],
  ["in", "Marked in"],
  ["out", "Marked out"],
  ["to_fetch", "PDF still to fetch"],
];

export function papersTab(run) {
  const [list, request] = [h(""), { run, limit: STEP, only: null }];
  // A mark ranks the others anew. They keep their places until asked, or the next click could land on another paper.
  let [shown, held] = [[], false];

  async function load() {
    const { items, total } = await call("research_papers", request);
    const fresh = new Map(items.map((paper) => [paper.source_id, paper]));
    shown = held ? shown.map((paper) => fresh.get(paper.source_id) ?? paper) : items;
    return {
      papers: shown,
      total,
      isOutdated: shown.some((paper, index) => paper !== items[index]) || items.length > shown.length,
    };
  }

  function change(values) {
    Object.assign(request, values);
    held = false;
    refresh();
  }

  async function mark({ source_id: id, decision: former }, pressed) {
    const decision = former === pressed ? null : pressed;
    held = true;
    await call("research_mark", { run, papers: [id], decision });
    shown = shown.map((paper) => (paper.source_id === id ? { ...paper, decision } : paper));
    await refresh();
  }

  function draw({ papers, total, isOutdated }) {
    const subset = select(
      {
        key: "only",
        "aria-label": "Which papers",
        value: request.only ?? "",
        onchange: ({ target }) => change({ only: target.value || null }),
      },
      SUBSETS,
    );
    const reorder = isOutdated && h("button.link", { key: "order", onclick: () => change({}) }, "Show the new order");
    const adding = [addButton(`runs/${run}/imports`, "Add exports"), addButton(`runs/${run}/downloads`, "Add PDFs")];
    const waiting =
      "They appear once the search has been ranked. You can also drop database exports (RIS, BibTeX, CSV) or PDFs onto this page.";
    if (!papers.length && !request.only) return empty("runs", "No papers yet", waiting, adding);
    return [
      h(".section-head", h(".bar", subset, h("span.muted", counted(total, "paper")), reorder), h(".actions", adding)),
      papers.length > 0 &&
        h(
          "ol.card.items.papers",
          papers.map((paper) => drawPaper(paper, run, mark)),
        ),
      total > request.limit &&
        h("button.more", { key: "more", onclick: () => change({ limit: request.limit + 2 * STEP }) }, "More papers"),
    ];
  }

  const refresh = live(list, load, draw);
  return list;
}

function drawPaper(paper, run, mark) {
  const { source_id: id, title, authors, download } = paper;
  const names =
    authors
      .slice(0, MAX_AUTHORS)
      .map((author) => author.split(",")[0])
      .join(", ") + (authors.length > MAX_AUTHORS ? " et al." : "");
  const facts = joined(
    names,
    paper.year,
    paper.venue,
    paper.citations != null && counted(paper.citations, "citation"),
    id,
  );
  const remarks = [
    paper.retracted && badge("retracted", "bad"),
    paper.excluded && paper.excluded !== "retracted" && badge(`left out: ${paper.excluded}`, "warn"),
    paper.kind === "preprint" && badge("preprint"),
  ];
  const pdf =
    download?.status === "success" &&
    cite("button.link", { source: `runs/${run}/downloads/${download.filename}` }, {}, "Read the PDF");
  const links = Object.entries(paper.links).filter(([, href]) => /^https?:\/\//i.test(href));
  const choice = (decision, symbol) => {
    const attributes = {
      key: `${decision} ${id}`,
      "aria-pressed": paper.decision === decision,
      "aria-label": `Mark ${id} ${decision}`,
    };
    return action(
      `button.${decision === "in" ? "good" : "bad"}`,
      attributes,
      () => mark(paper, decision),
      icon(symbol),
      capital(decision),
    );
  };
  return h(
    paper.decision === "out" ? "li.out" : "li",
    h("span.rank", number(paper.rank)),
    h(
      "",
      h("h2", { dir: "auto" }, title),
      h(
        "p.facts",
        facts,
        remarks.map((remark) => remark && [" ", remark]),
      ),
      scores(paper),
      paper.abstract &&
        h(
          "details",
          { key: id },
          h("summary", { key: `abstract ${id}` }, "Abstract"),
          h("p.soft", { dir: "auto" }, paper.abstract),
        ),
      download?.reason && h("small", message(`No PDF: ${download.reason}`)),
      h(
        "p.links",
        pdf,
        links.map(([label, href]) =>
          h("a", { href, key: `${label} ${id}`, target: "_blank", rel: "noreferrer" }, label),
        ),
      ),
    ),
    h("span.marks", choice("in", "check"), choice("out", "close")),
  );
}

function scores({ scores: own, total_score: total }) {
  const score = ([key, label]) =>
    h(
      "",
      h("small", label, h("span", own[key].toFixed(2))),
      meter(own[key], label, key === "relevance" ? "accent" : "plain"),
    );
  return h(".scores", Object.entries(SCORES).map(score), h("small", "Total ", h("strong", total.toFixed(2))));
}
