// Screening: one paper at a time, always the best that is left.
// While a paper is read, the daemon works out what follows each possible mark, so the next one shows at once.

import { call } from "../../api.js";
import { fill, h, layered, redraw } from "../../dom.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { address } from "../../routing.js";
import { field, inFull, toast } from "../../widgets/controls.js";
import { empty, prose } from "../../widgets/layout.js";
import { DECISIONS, facts, links, reasonList, reasonsWith } from "./paper.js";
import { drawProgress } from "./progress.js";

const COLOURS = 5;
const MAX_QUICK_REASONS = 9;
const KEYS = { in: "I", maybe: "M", out: "O" };

/** @param {string} run */
export function screeningTab(run) {
  /** @type {Api.Screening | undefined} */
  let known;
  /** @type {Api.Offered | null | undefined} */
  let shown;
  let spare = /** @type {Api.Offered[]} */ ([]);
  let reasons = /** @type {string[]} */ ([]);
  let [saving, unsaved, turn, isCurrent] = [Promise.resolve(), 0, 0, false];
  const done = /** @type {{paper: Api.Offered, reason: string, note: string}[]} */ ([]);

  /** Marks are saved one after another, and the page does not wait for them. */
  function save(paper, request, onRefusal) {
    [unsaved, turn, isCurrent] = [unsaved + 1, turn + 1, false];
    saving = saving.then(async () => {
      try {
        await call("research_mark", { run, papers: [paper.source_id], in_turn: true, ...request });
      } catch (error) {
        toast(`The mark of ${paper.source_id} was not saved. ${inFull(error)}`, "bad");
        onRefusal(error);
      }
      if (!--unsaved) lookAhead().then(changed, () => {}); // if the daemon is away, the banner says so
    });
  }

  async function lookAhead() {
    const own = ++turn;
    const found = await call("research_screening", { run, paper: shown?.source_id });
    if (own !== turn || unsaved) return;
    [known, isCurrent] = [found, true];
    // A reason keeps its key, so new ones go to the end.
    const all = reasonsWith(found.reasons);
    reasons = [...reasons, ...all.filter((one) => !reasons.some((old) => old.toLowerCase() === one.toLowerCase()))];
    redraw(
      side,
      drawProgress(found.progress, run),
      quickReasons(reasons, (why) => decide("out", why)),
    );
    side.hidden = !found.progress.total;
    if (!shown) show(found.paper);
  }

  function decide(decision, why = reason.value) {
    const paper = shown;
    if (!paper) return;
    const step = { paper, reason: why, note: note.value };
    const coming = isCurrent && known ? known.after[decision] : spare;
    done.push(step);
    spare = coming.slice(1);
    save(paper, { decision, reason: why, note: step.note }, (error) => {
      if (done.includes(step)) done.splice(done.indexOf(step), 1);
      if (error.type !== "not_found") show(paper, step);
    });
    show(coming[0]);
    news.textContent = `${paper.source_id}: ${decision}. ${coming[0]?.title ?? ""}`;
  }

  function undo() {
    const step = done.pop();
    if (!step) return;
    spare = [];
    save(step.paper, { decision: null }, () => {});
    show(step.paper, step);
    news.textContent = `Taken back. ${step.paper.title}`;
  }

  /** `paper` is undefined while the next is being looked for, and null if there is none. */
  function show(paper, typed = { reason: "", note: paper?.mark?.note ?? "" }) {
    shown = paper;
    [reason.value, note.value] = [typed.reason, typed.note];
    redraw(sheet, paper ? drawPaper(paper, known?.concepts ?? []) : drawEnd(paper, known, run));
    bar.hidden = !paper && !done.length;
    for (const button of buttons) button.ariaDisabled = String(!paper);
    back.ariaDisabled = String(!done.length);
    if (sheet.getBoundingClientRect().top < 0) sheet.scrollIntoView();
  }

  function onKey(event) {
    if (!view.isConnected) return removeEventListener("keydown", onKey);
    if (event.altKey || event.repeat || event.isComposing || document.querySelector(":modal, :popover-open")) return;
    if (event.defaultPrevented) return; // as by a message that offers its own undo
    const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key.toLowerCase();
    const leave = () => sheet.focus({ preventScroll: true });
    const keys = event.target.matches("input, textarea, select")
      ? bar.contains(event.target) && {
          escape: leave,
          enter: () => [event.target === reason && decide("out"), leave()],
        }
      : {
          ...Object.fromEntries(
            Object.entries(KEYS).map(([decision, own]) => [own.toLowerCase(), () => decide(decision)]),
          ),
          ...Object.fromEntries(reasons.slice(0, MAX_QUICK_REASONS).map((why, n) => [n + 1, () => decide("out", why)])),
          ...{ u: undo, "^z": undo, r: () => reason.focus(), n: () => note.focus() },
        };
    if (!keys || !Object.hasOwn(keys, key)) return;
    event.preventDefault();
    keys[key]();
  }

  const reason = h("input", { list: "reasons", maxlength: 200, "aria-keyshortcuts": "R" });
  const note = h("input", { maxlength: 5000, "aria-keyshortcuts": "N" });
  const buttons = Object.entries(DECISIONS).map(([decision, { tone, symbol, abstract }]) =>
    keyButton(`button.${tone}`, symbol, abstract, KEYS[decision], () => decide(decision)),
  );
  const back = keyButton("button.quiet", "left", "Undo", "U", undo);
  const fields = h(".fields", field(["Reason, if out ", keyCap("R")], reason), field(["Note ", keyCap("N")], note));
  const bar = h(".screening-bar", { hidden: true }, fields, h(".screening-keys", buttons, back));
  const [sheet, side] = [h("", { tabindex: -1 }), h("aside", { "aria-label": "Progress", hidden: true })];
  const news = h("p.sr-only", { role: "status" });
  // Papers may yet arrive. While one is shown, nothing must change under the reader's eyes.
  const follower = live(
    async () => (shown || unsaved ? null : lookAhead().then(() => null)),
    () => null,
  );
  const view = h("", follower, h(".screening", h("", sheet, bar), side), news);
  fill(sheet, drawEnd(undefined, known, run));
  addEventListener("keydown", onKey);
  return view;
}

const keyCap = (key) => h("kbd", { "aria-hidden": true }, key);

function keyButton(selector, symbol, label, key, onclick) {
  return h(selector, { type: "button", "aria-keyshortcuts": key, onclick }, icon(symbol), label, keyCap(key));
}

function quickReasons(reasons, choose) {
  const button = (why, place) => {
    const attributes = { key: why, "aria-keyshortcuts": place + 1, onclick: () => choose(why) };
    return h("li", h("button.quiet", attributes, keyCap(place + 1), why));
  };
  const buttons = reasons.slice(0, MAX_QUICK_REASONS).map(button);
  return h(".card.padded.quick-reasons", h("h2", "Out, with a reason"), h("ul", buttons), reasonList(reasons));
}

/**
 * @param {Api.Offered} paper
 * @param {string[][]} concepts
 */
function drawPaper(paper, concepts) {
  const selector = (concept) => `mark.concept-${concept % COLOURS}`;
  const marked = (text, spans) => {
    const of = (concept) => spans.filter((span) => span[2] === concept).map(([start, end]) => [start, end]);
    return layered(
      [...text],
      concepts.map((_, concept) => [selector(concept), of(concept)]),
    );
  };
  const held = new Set([...paper.title_spans, ...paper.abstract_spans].map((span) => span[2]));
  const concept = (terms, place) =>
    held.has(place)
      ? h(selector(place), { title: terms.join(", ") }, icon("check"), terms[0])
      : h("span.muted", { title: terms.join(", ") }, icon("close"), h("span.sr-only", "Not named: "), terms[0]);
  return h(
    "article.card.padded.screened",
    prose("h2", marked(paper.title, paper.title_spans)),
    facts(paper),
    h("p.concepts.cluster.small", concepts.map(concept)),
    paper.abstract
      ? prose("p.abstract", marked(paper.abstract, paper.abstract_spans))
      : h("p.muted", "It has no abstract."),
    paper.keywords.length > 0 && prose("p.facts", `Keywords: ${paper.keywords.join("; ")}`),
    links(paper),
  );
}

function drawEnd(paper, known, run) {
  if (paper === undefined) return h("p.card.loading.muted", "Finding the best paper…");
  if (!known?.progress.total)
    return empty("runs", "No papers to screen yet", "They come once the search has been ranked.");
  const onward = h(
    "a.button.primary",
    { href: address("runs", run, { tab: "full-texts" }) },
    "Go on to the full texts",
  );
  return empty(
    "check",
    "Every paper is screened",
    "Those marked in or maybe are assessed on their full texts next.",
    onward,
  );
}
