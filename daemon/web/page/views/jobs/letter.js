// The letter as it lies in its folder, with the evidence beside each claim, and the question for its gap.

import { call } from "../../api.js";
import { all, h, layered } from "../../dom.js";
import { counted, linesOf } from "../../format.js";
import { changed } from "../../live.js";
import { address } from "../../routing.js";
import { action, field, toast } from "../../widgets/controls.js";
import { actions, section } from "../../widgets/layout.js";
import { menuButton } from "../../widgets/menu.js";
import { authorship, carryIn, textActions } from "./editing.js";
import { isFrozen } from "./parts.js";
import { editOptions } from "./posting.js";

const GAP = /\[(?:Your words|Ihre Worte):[^[\]]*\]/g;

/**
 * @param {Api.Application} application
 * @param {HTMLTextAreaElement} ownWords
 */
export function letterTab(application, ownWords) {
  const { job, letter, current } = application;
  if (!current.letter) return null;
  async function again() {
    const { kept_edits: isBeside } = await call("letter", { job_id: job.short_id });
    toast(isBeside ? "A new draft lies beside your edit." : "The letter is written again, with today’s date.");
    changed();
  }
  const more = menuButton("More for the letter", [
    !isFrozen(job) && { symbol: "retry", label: "Write again", run: again },
    { symbol: "file", label: "Templates", run: () => location.assign(address("jobs", "templates")) },
  ]);
  const options = !isFrozen(job) && action("button", { key: "options" }, () => editOptions(application), "Options…");
  const body = [
    job.has_gap && !isFrozen(job) && gapQuestion(application, ownWords),
    drawLetter(current.letter.text, claimsOf(letter), letter?.language),
    h("p.facts.after", `${counted(current.letter.word_count, "word")}. `, authorship(application, "letter")),
  ];
  return section("Letter", body, actions(options, textActions(application, "letter"), more));
}

function gapQuestion({ job, values }, ownWords) {
  async function save() {
    if (!ownWords.reportValidity()) return;
    const sentences = linesOf(ownWords.value);
    const saved = await call("job_set", {
      job_id: job.short_id,
      values: { sentences },
      seen: { sentences: values.sentences },
    });
    await carryIn(saved);
    ownWords.value = "";
    changed();
  }
  const hint = "Only you can say this. A sentence or two take the place of the marked gap.";
  const question = field(`Why do you want to work ${job.company ? `at ${job.company}` : "there"}?`, ownWords, hint);
  return h(
    ".card.padded.gap-question",
    question,
    action("button.primary", { key: "fill" }, save, "Put it in the letter"),
  );
}

/** A sentence may say something of both the applicant and the posting. */
function claimsOf(letter) {
  const claims = new Map((letter?.claims ?? []).map((each) => [each.claim, each]));
  for (const { claim, quotes } of letter?.posting_claims ?? []) {
    const own = claims.get(claim) ?? { quotes: [], evidence: [] };
    claims.set(claim, { claim, quotes: [...own.quotes, ...quotes], evidence: [...own.evidence, "the posting"] });
  }
  return [...claims.values()];
}

/** Each paragraph has, beside it, the evidence for the claims that it makes. One that was edited away has none. */
function drawLetter(text, claims, language) {
  const unplaced = new Set(claims);
  let count = 0;
  function paragraph(words) {
    const placed = [...unplaced]
      .flatMap((claim) => spanOf(claim.claim, words).map((span) => ({ claim, span })))
      .sort((one, other) => one.span[0] - other.span[0]);
    for (const { claim } of placed) unplaced.delete(claim);
    const gaps = [...words.matchAll(GAP)].map((gap) => [gap.index, gap.index + gap[0].length]);
    const layers = [
      ["span.claim", placed.map(({ span }) => span)],
      ["mark", gaps],
    ];
    const marked = h("p", layered(words.split(""), layers));
    const notes = placed.map(({ claim }, index) => evidence(claim, ++count, all(marked, ".claim")[index]));
    return h(".letter-row", marked, h(".grounds", notes));
  }
  const captions = h(".letter-row.captions", h("p"), h(".grounds", "What backs each claim"));
  return h(".card.letter", { lang: language }, captions, text.split(/\n{2,}/).map(paragraph));
}

const inWords = (label) => (label.includes(".toml") ? "your own words" : label);

function evidence(claim, number, sentence) {
  const mark = () => h("span.ref", String(number));
  const quotes = claim.quotes.map((quote) => [h("q.soft", quote), " "]);
  const element = h(
    ".evidence.row.baseline",
    mark(),
    h("", quotes, h("small", claim.evidence.map(inWords).join(" · "))),
  );
  sentence?.append(mark());
  const pair = [element, sentence].filter(Boolean);
  function light({ type }) {
    for (const part of pair) part.classList.toggle("lit", type === "mouseenter");
  }
  for (const each of pair) Object.assign(each, { onmouseenter: light, onmouseleave: light });
  return element;
}

/** None or one. After a German salutation, a sentence loses its capital. */
function spanOf(sentence, words) {
  const start = words.indexOf(sentence.slice(1), 1) - 1;
  return start >= 0 ? [[start, start + sentence.length]] : [];
}
