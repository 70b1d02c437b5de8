// A run's papers, best first, to be marked on their abstracts or on their full texts.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { counted, joined, number } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { addButton } from "../../uploads.js";
import { filterBox, moreButton, select } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { actions, disclosure, empty, list, placeholder, prose, sectionHead } from "../../widgets/layout.js";
import { menuButton } from "../../widgets/menu.js";
import { meter } from "../../widgets/status.js";
import { attachPdf, facts, links, markButtons, markWithReason, reasonsWith } from "./paper.js";

const STEP = 30;
const SCORES = {
  relevance: "Relevance",
  citation_impact: "Citations",
  recency: "Recency",
  methodology: "Method",
  accessibility: "Access",
};
const SUBSETS = {
  abstract: {
    "": "All papers",
    selected: "Selected",
    unmarked: "Not marked yet",
    in: "Marked in",
    maybe: "Marked maybe",
    out: "Marked out",
    to_fetch: "PDF still to fetch",
    new: "New in the last search",
    snowballed: "Found by snowballing",
  },
  full_text: { full_text: "All that passed screening", to_assess: "Without a verdict", included: "Included" },
};
const NOTHING = {
  abstract: [
    "No papers yet",
    "They appear once the search has been ranked. You can also add database exports or PDFs.",
  ],
  full_text: ["No full text to assess yet", "Papers come here once you have marked them in or maybe."],
};

/** @type {(run: string, status: unknown, only?: string) => Child} */
export const papersTab = (run, _status, only) => paperList(run, "abstract", only);
/** @param {string} run */
export const fullTextsTab = (run) => paperList(run, "full_text");

/**
 * @param {string} run
 * @param {import("./paper.js").Stage} stage
 */
function paperList(run, stage, only = "") {
  const [whole] = Object.keys(SUBSETS[stage]);
  /** @type {Api.Sent.PapersRequest & {limit: number}} */
  const request = { run, limit: STEP, only: stage === "full_text" ? "full_text" : null, words: "", first: [] };
  // A mark ranks the others anew. Those on screen keep their places, or the next click could land on another paper.
  let shown = /** @type {Api.PaperItem[]} */ ([]);
  const hold = () => Object.assign(request, { first: shown.map((paper) => paper.source_id) });

  function change(values) {
    Object.assign(request, { first: [], limit: STEP }, values);
    body.refresh();
  }

  function more() {
    hold().limit += STEP;
    body.refresh();
  }

  function mark(paper, decision, withReason) {
    hold();
    const made = { run, papers: [paper.source_id], decision, stage };
    const reasons = reasonsWith(shown.flatMap(({ mark: own }) => [own?.full_text_reason, own?.reason]));
    const done = () => body.refresh().then(changed);
    return withReason ? markWithReason(made, paper, reasons, done) : call("research_mark", made).then(done);
  }

  /** @param {Api.Papers} papers */
  function draw({ items, total, in_order: inOrder }) {
    shown = items;
    const isWhole = (request.only ?? "") === whole && !request.words;
    bar.hidden = isWhole && !items.length;
    if (bar.hidden) return empty("runs", NOTHING[stage][0], NOTHING[stage][1], stage === "abstract" && adding());
    const reorder = !inOrder && h("button.link", { key: "order", onclick: () => change({}) }, "Show the new order");
    const row = (paper, place) => drawPaper(paper, place + 1, run, stage, mark);
    return [
      h("p.list-count.cluster.small", h("span.muted", counted(total, "paper")), reorder),
      items.length ? list(items, row, "ol.card.items.papers") : placeholder("No paper matches."),
      total > items.length && moreButton("More papers", more),
    ];
  }

  const adding = () => [
    addButton(`runs/${run}/imports`, "Add exports"),
    addButton(`runs/${run}/downloads`, "Add PDFs"),
  ];
  const onchange = ({ target }) => change({ only: target.value || null });
  const subset = select({ "aria-label": "Which papers", onchange }, SUBSETS[stage]);
  const finder = filterBox("Title, author or id", (words) => change({ words }), {
    "aria-label": "Find a paper",
    maxlength: 500,
  });
  if (only && Object.hasOwn(SUBSETS[stage], only)) subset.value = Object.assign(request, { only }).only;
  const bar = Object.assign(sectionHead(h(".bar.cluster", subset, finder), actions(adding())), { hidden: true });
  const body = live(() => call("research_papers", request), draw);
  return [bar, body];
}

/** @param {Api.PaperItem} paper */
function drawPaper(paper, place, run, stage, mark) {
  const { source_id: id, mark: own } = paper;
  const isFullText = stage === "full_text";
  const verdict = own?.full_text_agreed ?? own?.full_text;
  const chosen = isFullText ? verdict : (own?.agreed ?? own?.decision ?? (verdict ? null : paper.decision));
  const choose = (pressed) =>
    pressed === chosen ? mark(paper, null) : mark(paper, pressed, isFullText && pressed === "out");
  const items = [
    {
      symbol: "rename",
      label: chosen === "out" ? "Reason and note…" : "Note…",
      run: () => mark(paper, chosen ?? null, true),
    },
    paper.source_db !== "PDF" && { symbol: "plus", label: "Attach a PDF…", run: () => attachPdf(run, paper) },
  ];
  const menu = paper.pdf
    ? fileActions(paper.pdf, { name: `the PDF of ${id}`, items })
    : menuButton(`Actions for ${id}`, items);
  const said = joined(
    chosen === "out" && !isFullText && own?.reason,
    verdict === "out" && joined(!isFullText && "Excluded at full text", own?.full_text_reason),
    verdict === "in" && !isFullText && "Included at full text",
    own?.note,
  );
  const attach = h(
    "button.after",
    { key: `attach ${id}`, onclick: () => attachPdf(run, paper) },
    icon("plus"),
    "Attach its PDF",
  );
  const about = [
    prose("h2", paper.title),
    facts(paper),
    said && prose("blockquote.small", said),
    !isFullText && scores(paper),
    paper.abstract && disclosure(id, "Abstract", prose("p.soft", paper.abstract)),
    links(paper),
    isFullText && !paper.pdf && attach,
  ];
  const tools = h("span.paper-tools.row", markButtons(id, stage, chosen, choose), menu);
  return h(
    paper.decision === "out" ? "li.out" : "li",
    h("span.rank.muted", number(place)),
    h("", about),
    h("span.paper-side", tools),
  );
}

/** Their sum is not shown, since the order goes by relevance and would seem wrong beside it. */
function scores({ scores: own }) {
  const score = ([key, label]) => {
    const tone = key === "relevance" ? "accent" : "plain";
    return h("", h("small", label, h("span", own[key].toFixed(2))), meter(own[key], label, tone));
  };
  return h(".scores", Object.entries(SCORES).map(score));
}
