// A run's papers, best first, to be marked in or out.

import { call } from "../api.js";
import { h, message } from "../dom.js";
import { capital, counted, joined, number } from "../format.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { addButton } from "../uploads.js";
import { cite } from "../viewer.js";
import { action, moreButton, select } from "../widgets/controls.js";
import { actions, disclosure, empty, list, prose, sectionHead } from "../widgets/layout.js";
import { badge, meter } from "../widgets/status.js";

const STEP = 30;
const MAX_AUTHORS = 3;
const SCORES = {
  relevance: "Relevance",
  citation_impact: "Citations",
  recency: "Recency",
  methodology: "Method",
  accessibility: "Access",
};
const SUBSETS = {
  "": "All papers",
  selected: "Selected",
  unmarked: "Not marked yet",
  in: "Marked in",
  out: "Marked out",
  to_fetch: "PDF still to fetch",
};

export function papersTab(run) {
  const request = { run, limit: STEP, only: null };
  // A mark ranks the others anew. They keep their places until asked, or the next click could land on another paper.
  let [shown, held] = [[], false];

  async function load() {
    const { items, total } = await call("research_papers", request);
    const fresh = new Map(items.map((paper) => [paper.source_id, paper]));
    shown = held ? shown.map((paper) => fresh.get(paper.source_id) ?? paper) : items;
    const isOutdated = shown.some((paper, index) => paper !== items[index]) || items.length > shown.length;
    return { papers: shown, total, isOutdated };
  }

  function change(values) {
    Object.assign(request, values);
    held = false;
    body.refresh();
  }

  async function mark({ source_id: id, decision: former }, pressed) {
    const decision = former === pressed ? null : pressed;
    held = true;
    await call("research_mark", { run, papers: [id], decision });
    shown = shown.map((paper) => (paper.source_id === id ? { ...paper, decision } : paper));
    await body.refresh();
  }

  function draw({ papers, total, isOutdated }) {
    const onchange = ({ target }) => change({ only: target.value || null });
    const subset = select({ key: "only", "aria-label": "Which papers", value: request.only ?? "", onchange }, SUBSETS);
    const reorder = isOutdated && h("button.link", { key: "order", onclick: () => change({}) }, "Show the new order");
    const adding = [addButton(`runs/${run}/imports`, "Add exports"), addButton(`runs/${run}/downloads`, "Add PDFs")];
    const waiting =
      "They appear once the search has been ranked. You can also drop database exports (RIS, BibTeX, CSV) or PDFs onto this page.";
    if (!papers.length && !request.only) return empty("runs", "No papers yet", waiting, adding);
    return [
      sectionHead(h(".bar.cluster", subset, h("span.muted", counted(total, "paper")), reorder), actions(adding)),
      papers.length > 0 && list(papers, (paper) => drawPaper(paper, run, mark), "ol.card.items.papers"),
      total > request.limit && moreButton("More papers", () => change({ limit: request.limit + 2 * STEP })),
    ];
  }

  const body = live(load, draw);
  return body;
}

function drawPaper(paper, run, mark) {
  const { source_id: id, title, authors, download } = paper;
  const surnames = authors.slice(0, MAX_AUTHORS).map((author) => author.split(",")[0]);
  const names = surnames.join(", ") + (authors.length > MAX_AUTHORS ? " et al." : "");
  const citations = paper.citations != null && counted(paper.citations, "citation");
  const remarks = [
    paper.retracted && badge("retracted", "bad"),
    paper.excluded && paper.excluded !== "retracted" && badge(`left out: ${paper.excluded}`, "warn"),
    paper.kind === "preprint" && badge("preprint"),
  ].map((remark) => remark && [" ", remark]);
  const pdf =
    download?.status === "success" &&
    cite("button.link", { source: `runs/${run}/downloads/${download.filename}` }, {}, "Read the PDF");
  const links = Object.entries(paper.links).filter(([, href]) => /^https?:\/\//i.test(href));
  const link = ([label, href]) => h("a", { href, key: `${label} ${id}`, target: "_blank", rel: "noreferrer" }, label);
  const choice = (decision, tone, symbol) => {
    const label = `Mark ${id} ${decision}`;
    const attributes = { key: label, "aria-pressed": paper.decision === decision, "aria-label": label };
    return action(`button.${tone}`, attributes, () => mark(paper, decision), icon(symbol), capital(decision));
  };
  const about = [
    prose("h2", title),
    h("p.facts", joined(names, paper.year, paper.venue, citations, id), remarks),
    scores(paper),
    paper.abstract && disclosure(id, "Abstract", prose("p.soft", paper.abstract)),
    download?.reason && h("small", message(`No PDF: ${download.reason}`)),
    h("p.links.cluster.small", pdf, links.map(link)),
  ];
  const marks = h("span.marks", choice("in", "good", "check"), choice("out", "bad", "close"));
  return h(paper.decision === "out" ? "li.out" : "li", h("span.rank.muted", number(paper.rank)), h("", about), marks);
}

function scores({ scores: own, total_score: total }) {
  const score = ([key, label]) => {
    const tone = key === "relevance" ? "accent" : "plain";
    return h("", h("small", label, h("span", own[key].toFixed(2))), meter(own[key], label, tone));
  };
  return h(".scores", Object.entries(SCORES).map(score), h("small", "Total ", h("strong", total.toFixed(2))));
}
