// An answer with its citations, or the word that there is none.

import { h } from "../../dom.js";
import { plain } from "../../format.js";
import { cite } from "../../viewer.js";
import { prose } from "../../widgets/layout.js";
import { decisionBadge, drawHit, drawTable, where } from "./hits.js";
import { keepButton } from "./standing.js";

/**
 * @param {Api.AskResult} answer
 * @param {Api.Sent.AskRequest} request
 * @param {import("./verdicts.js").Judge} judge
 */
export function drawAnswer({ sentences, block, citations, worded_by: wordedBy }, request, judge) {
  function target(number) {
    const { id, source, quote, cell, locator } = citations[number - 1];
    return { id, source, quote, cell, locator, query: request.query };
  }
  function sentence({ text, citations: numbers }, index) {
    const attributes = (number) => ({ key: `ref ${index} ${number}`, "aria-label": `Source ${number}` });
    return [index > 0 && " ", text, numbers.map((each) => cite("button.ref", target(each), attributes(each), each))];
  }
  function source(citation, index) {
    const label = [h("span.ref", index + 1), h("strong", plain(citation.title)), h("span.muted", where(citation))];
    const button = cite("button.source", target(index + 1), { key: `source ${index}` }, label);
    const quote = wordedBy && prose("blockquote", citation.quote);
    return h("li.cluster.baseline", button, decisionBadge(citation.decision), quote);
  }
  return h(
    "section.card.answer",
    { "aria-label": "Answer" },
    prose("p.answer-text", sentences.map(sentence)),
    block && (block.table ? drawTable(block.table) : prose(block.kind === "code" ? "pre" : "p.block", block.text)),
    h("ol.sources", citations.map(source)),
    wordedBy && h("p.muted", `Worded by ${wordedBy}, and checked against these quotes.`),
    h(".answer-foot.cluster.spread", judge(citations[0]), keepButton(request)),
  );
}

/**
 * @param {Api.AskResult} answer
 * @param {Api.SearchHit | null} closest
 * @param {Api.Sent.AskRequest} request
 * @param {import("./verdicts.js").Judge} judge
 */
export function drawDeclined({ answer }, closest, request, judge) {
  const likely = closest && [
    h("h2.label.small", "The closest passage, which may answer it"),
    h("ol.closest", drawHit(closest, request.query, judge)),
  ];
  const head = h(".answer-foot.cluster.spread", h("p.answer-text", answer), keepButton(request));
  return h("section.card.answer.declined", { "aria-label": "Answer" }, head, likely);
}
