// Search and ask.

import { backlog, call, desk } from "../api.js";
import { h, layered, message, redraw, struckLayers } from "../dom.js";
import { baseName, counted, day, joined, number, place, plain } from "../format.js";
import { icon } from "../icons.js";
import { latest, live } from "../live.js";
import { address, setAddress } from "../routing.js";
import { addDocumentsButton } from "../uploads.js";
import { cite, closeSource } from "../viewer.js";
import { action, field, select } from "../widgets/controls.js";
import { empty, list, prose, section } from "../widgets/layout.js";
import { badge, notice, notices, problem } from "../widgets/status.js";
import { verdicts } from "./feedback.js";

const STEP = 15;
const QUESTION = /\?\s*$|^(who|what|when|where|why|which|how|wer|was|wann|wo|warum|welche[mnrs]?|wie)\s/i;
const MODES = { "": "Words and meaning", keyword: "Words only", semantic: "Meaning only" };
const TIPS = [
  ['"notice period"', "an exact phrase"],
  ["rent -garage", "leave a word out"],
  ["path:2026", "part of the path"],
  ["tag:garden", "a note's tag"],
  ["decision:decided", "decisions in force"],
];

export function searchView(options) {
  const results = h(".results");
  const said = h("p.sr-only", { role: "status" });
  const box = h("input", { id: "query", name: "q", type: "search", dir: "auto", autocomplete: "off", autofocus: true });
  box.value = options.q ?? "";
  box.placeholder = box.ariaLabel = "Search, or ask a question";
  const button = (verb) => h("button", { type: "button", onclick: () => submit(verb === "Ask") }, verb);
  const [searching, asking] = [button("Search"), button("Ask")];
  const filters = h(".filters", { onchange: () => submit(Boolean(options.ask)) });
  const searchbox = h(".searchbox.card.row", icon("search"), box, searching, asking);
  const form = h("form", { role: "search", onsubmit: (event) => event.preventDefault() }, searchbox, filters);

  /** The button that Enter would press stands out. */
  function emphasise(isQuestion = QUESTION.test(box.value)) {
    asking.className = isQuestion ? "primary" : "quiet";
    searching.className = isQuestion ? "quiet" : "primary";
  }

  function submit(isQuestion) {
    options = { ...options, ...Object.fromEntries(new FormData(form)), ask: isQuestion && "1" };
    setAddress("search", null, options, true);
    closeSource();
    emphasise(isQuestion);
    run(STEP, true);
  }

  async function load(k, remember) {
    results.classList.add("waiting");
    return options.q?.trim() ? find(options, k, remember) : null;
  }

  const run = latest(load, (found, error) => {
    results.classList.remove("waiting");
    said.textContent = found ? (spoken(found.answer) ?? `${counted(found.hits.length, "passage")} found`) : "";
    if (!found) return redraw(results, error ? problem(error) : live(loadWelcome, drawWelcome));
    const more = action("button.more", { key: "more" }, () => run(found.k + 2 * STEP, false), "More passages");
    redraw(results, drawFound(found, options.q), found.hits.length === found.k && more);
  });

  box.oninput = () => emphasise();
  box.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) submit(QUESTION.test(box.value));
  };
  form.onkeydown = results.onkeydown = moveFocus;
  live(loadFilters, (known) => drawFilters(known, options), filters);
  emphasise(Boolean(options.ask));
  const { again, ...kept } = options;
  if (again) setAddress("search", null, (options = kept));
  run(STEP, Boolean(again)); // coming back to a search is not asking it again
  return [h("h1.sr-only", "Search"), form, said, results];
}

const spoken = (answer) => answer && answer.answer + (answer.closest ? " The closest passage may answer it." : "");

async function loadFilters() {
  const { projects, types } = await call("catalog");
  return [projects, types].map((counts) => counts.map((each) => each.name));
}

/** The arrow keys go from the box through the hits. */
function moveFocus(event) {
  const stops = [...document.querySelectorAll("#query, .source, .hit-title")];
  const [position, step] = [stops.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (position < 0 || !step) return;
  event.preventDefault();
  stops[position + step]?.focus();
}

async function find({ q: query, ask, project, type, after, before, mode }, k, remember) {
  const given = Object.entries({ query, project, type, after, before }).filter(([, value]) => value);
  const request = Object.fromEntries(given);
  const asked = { query, project: project || [] };
  const [answer, said, found] = await Promise.all([
    ask && call("ask", { ...request, remember }),
    ask && call("feedback_list", asked),
    call("search", { ...request, k, mode: mode || "hybrid", excerpts: true, remember: remember && !ask }),
  ]);
  const judge = answer && verdicts(asked, said.items);
  return { answer: answer || null, hits: found.hits, warnings: (answer || found).warnings, k, judge };
}

function drawFilters([projects, types], options) {
  const menu = (name, choices) => select({ name, key: name, value: options[name] ?? "" }, choices);
  const choice = (name, known) => {
    const values = [...new Set([...known, options[name]])].filter(Boolean);
    return menu(name, [["", "All"], ...values.map((value) => [value, plain(value)])]);
  };
  const date = (name) => h("input", { name, key: name, type: "date", value: options[name], max: "9999-12-31" });
  return [
    field("Project", choice("project", projects)),
    field("Type", choice("type", types)),
    field("From", date("after")),
    field("Until", date("before")),
    field("Match", menu("mode", MODES)),
  ];
}

const loadWelcome = async () => [desk.status?.documents, backlog() > 0, (await call("catalog")).projects];

function drawWelcome([documents, isReading, projects]) {
  if (!documents && isReading) return empty("desk", "Reading your first files", "They can be searched in a moment.");
  const invitation =
    "Drag PDFs, Word files, notes, e-mails or a whole folder onto this page. To search a folder where it lies, run `dropdesk watch DIR`.";
  if (!documents) return empty("file", "Drop a document to begin", invitation, addDocumentsButton());
  const chip = ({ name, documents: count }) => {
    const href = address("search", null, { project: name });
    return h("a.chip.card.row", { href }, icon("folder"), plain(name), h("span.muted", number(count)));
  };
  const tip = ([typed, meaning]) => h("", h("dt", h("code", typed)), h("dd.facts", meaning));
  const extent = `${counted(documents, "document")} in ${counted(projects.length, "project")}`;
  const promise =
    "A question gets an answer in your documents' own words. Each hit and citation opens its source at that place.";
  return [
    section(extent, list(projects, chip, ".cluster")),
    section("Ways to ask", [h("p.muted", promise), list(TIPS, tip, "dl.tips")]),
  ];
}

function drawFound({ answer, hits: searched, warnings, judge }, query) {
  // `ask` has judged its nearest passages, and so orders them better than a search does.
  const nearest = answer?.nearest ?? [];
  const all = [...nearest, ...searched.filter((hit) => !nearest.some((each) => each.id === hit.id))];
  const [closest, hits] = answer?.closest ? [all[0], all.slice(1)] : [null, all];
  // Beside an answer, the other passages were not offered as one, and so cannot be wrong.
  const judgeHit = answer?.found ? (hit) => judge(hit, ["right"]) : judge;
  const label = answer?.found ? "Related passages" : closest ? "Other passages" : "The nearest passages";
  const nothing = empty("search", "No passage matches", "Try other words or fewer filters.");
  return [
    answer && (answer.found ? drawAnswer(answer, query, judge) : drawDeclined(answer, closest, query, judge)),
    notices("warn", warnings),
    answer?.suggestions.map(drawSuggestion),
    hits.length > 0 && answer && h("h2.label.small", label),
    hits.length ? list(hits, (hit) => drawHit(hit, query, judgeHit), "ol.hits") : !answer && nothing,
  ];
}

function drawAnswer({ answer, block, citations, worded_by: wordedBy }, query, judge) {
  const target = ({ id, source, quote, cell, locator }) => ({ id, source, quote, cell, page: locator.page, query });
  const sentence = (part, index) => {
    const citation = index % 2 && citations[part - 1];
    if (!citation) return index % 2 ? ` [${part}]` : part;
    return cite("button.ref", target(citation), { key: `ref ${index}`, "aria-label": `Source ${part}` }, part);
  };
  const source = (citation, index) => {
    const label = [h("span.ref", index + 1), h("strong", plain(citation.title)), h("span.muted", where(citation))];
    const button = cite("button.source", target(citation), { key: `source ${index}` }, label);
    const quote = wordedBy && prose("blockquote", citation.quote);
    return h("li.cluster.baseline", button, decisionBadge(citation.decision), quote);
  };
  return h(
    "section.card.answer",
    { "aria-label": "Answer" },
    prose("p.answer-text", answer.split(/ ?\[(\d+)\]/).map(sentence)),
    block && prose(block.kind === "code" ? "pre" : "p.block", block.text),
    h("ol.sources", citations.map(source)),
    wordedBy && h("p.muted", `Worded by ${wordedBy}, and checked against these quotes.`),
    judge(citations[0]),
  );
}

function drawDeclined({ answer }, closest, query, judge) {
  const likely = closest && [
    h("h2.label.small", "The closest passage, which may answer it"),
    h("ol.closest", drawHit(closest, query, judge)),
  ];
  return h("section.card.answer.declined", { "aria-label": "Answer" }, h("p.answer-text", answer), likely);
}

function drawSuggestion({ id, text, why }) {
  const dismiss = () => call("coach_dismiss", { suggestion: id }).then(() => element.remove());
  const reason = h("p.muted", why, " ", action("button.link", {}, dismiss, "Dismiss"));
  const element = notice("info", h("p", message(text)), reason);
  return element;
}

function where({ source, title, locator, cell, source_date: date, date_is_guess: isGuess }) {
  const heading = locator.heading === title ? "" : locator.heading;
  const inTable = cell && `row “${plain(cell.row)}”${cell.column && `, column “${plain(cell.column)}”`}`;
  const name = baseName(source) !== title && baseName(source);
  return joined(name, place({ ...locator, heading }), inTable, !isGuess && day(date));
}

function decisionBadge(decision) {
  if (!decision) return null;
  const tone = decision.status === "decided" ? "good" : "warn";
  return h("a", { href: address("decisions", decision.id) }, badge(`decision: ${decision.status}`, tone));
}

function drawHit({ id, title, metadata, excerpt, copies, decisions }, query, judge) {
  const quote = excerpt.text.replace(/^… | …$/g, "");
  const target = { id, source: metadata.source, page: metadata.locator.page, quote, query };
  const elsewhere = copies.length && `also in ${counted(copies.length, "other file")}`;
  const characters = [...excerpt.text];
  const layers = [...struckLayers(characters, excerpt.struck), ["mark", excerpt.marks]];
  const link = cite("button.hit-title.stretched", target, { dir: "auto" }, plain(title));
  return h(
    "li.hit",
    h("h3.cluster.baseline", link, decisionBadge(decisions[0])),
    h("p.facts", joined(plain(metadata.project), where({ ...metadata, title, locator: excerpt.locator }), elsewhere)),
    prose("p.excerpt.soft", layered(characters, layers)),
    judge && judge({ id, quote }),
  );
}
