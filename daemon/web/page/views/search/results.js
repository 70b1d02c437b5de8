// What was found: the answer, the notices and the hits.

import { h } from "../../dom.js";
import { counted } from "../../format.js";
import { disclosure, empty, list } from "../../widgets/layout.js";
import { notices } from "../../widgets/status.js";
import { drawAnswer, drawDeclined } from "./answer.js";
import { drawAdvice } from "./coach.js";
import { drawHit } from "./hits.js";
import { verdicts } from "./verdicts.js";

const NEAREST = 3;
const NO_WORD = "No word matched";

const lacksWords = (found) => !found.answer && found.warnings.some((each) => each.startsWith(NO_WORD));

/**
 * For a screen reader.
 * @param {import("./finding.js").Found} found
 */
export function spoken(found) {
  const { answer, hits } = found;
  if (answer) return answer.answer + (answer.closest ? " The closest passage may answer it." : "");
  return lacksWords(found) ? `${NO_WORD}.` : `${counted(hits.length, "passage")} found`;
}

/**
 * @param {import("./finding.js").Found} found
 * @param {Child} more The button for further hits.
 * @returns {Child}
 */
export function drawFound(found, more) {
  const { answer, hits, warnings, request } = found;
  const drawHits = (some) => list(some, (hit) => drawHit(hit, request.query), "ol.hits");
  if (answer) return withAnswer(answer, found, more);
  if (!hits.length) {
    const title = warnings.length || found.any_word_matches ? "No passage matches" : NO_WORD;
    return [notices("warn", warnings), empty("search", title, "Try other words or fewer filters.")];
  }
  if (!lacksWords(found) || found.byMeaning) return [notices("warn", warnings), drawHits(hits), more];
  const [first, rest] = found.unknown_words ? [[], hits] : [hits.slice(0, NEAREST), hits.slice(NEAREST)];
  const lead = first.length ? "These passages are the nearest in meaning." : "Check the spelling, or try other words.";
  const label = first.length ? "Show passages that are further off" : "Show the nearest passages anyway";
  const others = warnings.filter((each) => !each.startsWith(NO_WORD));
  return [
    h(".card.padded.unmatched", h("h2", NO_WORD), h("p.muted", lead)),
    notices("warn", others),
    first.length > 0 && drawHits(first),
    rest.length > 0 && disclosure(`further ${request.query}`, label, [drawHits(rest), more], "details.after"),
  ];
}

function withAnswer(answer, { hits: searched, request, marks }, more) {
  const judge = verdicts({ query: request.query, project: request.project ?? [] }, marks);
  // `ask` has judged its nearest passages, and so orders them better than a search does.
  const all = [...answer.nearest, ...searched.filter((hit) => !answer.nearest.some((each) => each.id === hit.id))];
  const [closest, hits] = answer.closest ? [all[0], all.slice(1)] : [null, all];
  // Beside an answer, the other passages were not offered as one, and so cannot be wrong.
  const judgeHit = answer.found ? (hit) => judge(hit, ["right"]) : judge;
  const label = answer.found ? "Related passages" : closest ? "Other passages" : "The nearest passages";
  return [
    answer.found ? drawAnswer(answer, request, judge) : drawDeclined(answer, closest, request, judge),
    notices("warn", answer.warnings),
    drawAdvice(answer),
    hits.length > 0 && h("h2.label.small", label),
    hits.length > 0 && list(hits, (hit) => drawHit(hit, request.query, judgeHit), "ol.hits"),
    more,
  ];
}
