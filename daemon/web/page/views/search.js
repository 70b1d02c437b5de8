// Search and ask.

import { call } from "../api.js";
import { h, layered, message, redraw } from "../dom.js";
import { addDocumentsButton } from "../dropping.js";
import { icon } from "../icons.js";
import { backlog, desk, live, newest } from "../live.js";
import { address, note } from "../routing.js";
import { cite, closeSource } from "../viewer.js";
import { action, badge, empty, field, notice, problem, section, select } from "../widgets.js";
import { baseName, counted, day, joined, number, place, plain } from "../words.js";

const STEP = 15;
const QUESTION = /\?\s*$|^(who|what|when|where|why|which|how|wer|was|wann|wo|warum|welche[mnrs]?|wie)\s/i;
const MODES = [
  ["", "Words and meaning"],
  ["keyword", "Words only"],
  ["semantic", "Meaning only"],
];
const TIPS = [
  ['"notice period"', "an exact phrase"],
  ["rent -garage", "leave a word out"],
  ["path:2026", "part of the path"],
  ["tag:garden", "a note's tag"],
  ["decision:decided", "decisions in force"],
];

export function searchView(options) {
  const results = h(".results");
  const said = h("p.unseen", { role: "status" });
  const box = h("input", {
    id: "query",
    name: "q",
    type: "search",
    value: options.q,
    dir: "auto",
    autocomplete: "off",
    autofocus: true,
  });
  box.placeholder = box.ariaLabel = "Search, or ask a question";
  const [searching, asking] = ["Search", "Ask"].map((verb) =>
    h("button", { type: "button", onclick: () => submit(verb === "Ask") }, verb),
  );
  const filters = h(".filters", { onchange: () => submit(Boolean(options.ask)) });
  const form = h(
    "form",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    h(".searchbox", icon("search"), box, searching, asking),
    filters,
  );

  /** The button that Enter would press stands out. */
  function emphasise(isQuestion = QUESTION.test(box.value)) {
    asking.className = isQuestion ? "primary" : "quiet";
    searching.className = isQuestion ? "quiet" : "primary";
  }

  function submit(isQuestion) {
    options = { ...options, ...Object.fromEntries(new FormData(form)), ask: isQuestion && "1" };
    note("search", null, options, true);
    closeSource();
    emphasise(isQuestion);
    run(STEP, true);
  }

  const run = newest(
    async (k, remember) => {
      results.classList.add("waiting");
      return options.q?.trim() ? find(options, k, remember) : null;
    },
    (found, error) => {
      results.classList.remove("waiting");
      said.textContent = found ? (found.answer?.answer ?? `${counted(found.hits.length, "passage")} found`) : "";
      const more =
        found?.hits.length === found?.k &&
        action("button.more", { key: "more" }, () => run(found.k + 2 * STEP, false), "More passages");
      redraw(results, error ? problem(error) : found ? [drawFound(found, options.q), more] : welcome());
    },
  );

  box.addEventListener("input", () => emphasise());
  box.addEventListener(
    "keydown",
    ({ key, isComposing }) => key === "Enter" && !isComposing && submit(QUESTION.test(box.value)),
  );
  form.addEventListener("keydown", moveFocus);
  results.addEventListener("keydown", moveFocus);
  live(
    filters,
    async () => names(await call("catalog")),
    (catalog) => drawFilters(catalog, options),
  );
  emphasise(Boolean(options.ask));
  run(STEP, false); // coming back to a search is not asking it again
  return [h("h1.unseen", "Search"), form, said, results];
}

const names = ({ projects, types }) => [projects, types].map((counts) => counts.map((each) => each.name));

/** The arrow keys go from the box through the hits. */
function moveFocus(event) {
  const stops = [...document.querySelectorAll("#query, .source, .hit-title")];
  const [position, step] = [stops.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (position < 0 || !step) return;
  event.preventDefault();
  stops[position + step]?.focus();
}

async function find({ q: query, ask, project, type, after, before, mode }, k, remember) {
  const request = Object.fromEntries(
    Object.entries({ query, project, type, after, before }).filter(([, value]) => value),
  );
  const [answer, found] = await Promise.all([
    ask && call("ask", { ...request, remember }),
    call("search", { ...request, k, mode: mode || "hybrid", excerpts: true, remember: remember && !ask }),
  ]);
  return { answer: answer || null, hits: found.hits, warnings: (answer || found).warnings, k };
}

function drawFilters([projects, types], options) {
  const choice = (name, all, known) => {
    const values = [...new Set([...known, options[name]])].filter(Boolean);
    return select({ name, key: name, value: options[name] ?? "" }, [
      ["", all],
      ...values.map((value) => [value, plain(value)]),
    ]);
  };
  const date = (name) => h("input", { name, key: name, type: "date", value: options[name], max: "9999-12-31" });
  return [
    field("Project", choice("project", "All", projects)),
    field("Type", choice("type", "All", types)),
    field("From", date("after")),
    field("Until", date("before")),
    field("Match", select({ name: "mode", key: "mode", value: options.mode ?? "" }, MODES)),
  ];
}

function welcome() {
  const element = h("");
  const load = async () => [desk.status?.documents, backlog() > 0, (await call("catalog")).projects];
  live(element, load, ([documents, isReading, projects]) => {
    if (!documents && isReading) return empty("desk", "Reading your first files", "They can be searched in a moment.");
    const invitation =
      "Drag PDFs, Word files, notes, e-mails or a whole folder onto this page. To search a folder where it lies, run `dropdesk watch DIR`.";
    if (!documents) return empty("file", "Drop a document to begin", invitation, addDocumentsButton());
    const project = (each) =>
      h(
        "a.chip",
        { href: address("search", null, { project: each.name }) },
        icon("folder"),
        plain(each.name),
        h("span.muted", number(each.documents)),
      );
    const tips = TIPS.map(([typed, meaning]) => h("", h("dt", h("code", typed)), h("dd", meaning)));
    return [
      section(
        `${counted(documents, "document")} in ${counted(projects.length, "project")}`,
        null,
        h(".chips", projects.map(project)),
      ),
      section(
        "Ways to ask",
        null,
        h(
          "p.muted",
          "A question gets an answer in your documents' own words. Each hit and citation opens its source at that place.",
        ),
        h("dl.tips", tips),
      ),
    ];
  });
  return element;
}

function drawFound({ answer, hits, warnings }, query) {
  const nothing = empty("search", "No passage matches", "Try other words or fewer filters.");
  return [
    answer && (answer.found ? drawAnswer(answer, query) : drawDeclined(answer)),
    warnings.map((warning) => notice("warn", message(warning))),
    answer?.suggestions.map(drawSuggestion),
    hits.length > 0 && answer && h("h2.label", answer.found ? "Related passages" : "The nearest passages"),
    hits.length
      ? h(
          "ol.hits",
          hits.map((hit) => drawHit(hit, query)),
        )
      : !answer && nothing,
  ];
}

function drawAnswer({ answer, block, citations, worded_by: wordedBy }, query) {
  const target = ({ id, source, quote, locator }) => ({ id, source, quote, page: locator.page, query });
  const sentence = (part, index) => {
    const citation = index % 2 && citations[part - 1];
    if (!citation) return index % 2 ? ` [${part}]` : part;
    return cite("button.ref", target(citation), { key: `ref ${index}`, "aria-label": `Source ${part}` }, part);
  };
  const source = (citation, index) =>
    h(
      "li",
      cite(
        "button.source",
        target(citation),
        { key: `source ${index}` },
        h("span.ref", String(index + 1)),
        h("strong", plain(citation.title)),
        h("span.muted", where(citation)),
      ),
      decisionBadge(citation.decision),
      wordedBy && h("blockquote", { dir: "auto" }, citation.quote),
    );
  return h(
    "section.card.answer",
    { "aria-label": "Answer" },
    h("p.answer-text", { dir: "auto" }, answer.split(/ ?\[(\d+)\]/).map(sentence)),
    block && h(block.kind === "code" ? "pre" : "p.block", { dir: "auto" }, block.text),
    h("ol.sources", citations.map(source)),
    wordedBy && h("p.muted", `Worded by ${wordedBy}, and checked against these quotes.`),
  );
}

function drawDeclined({ answer }) {
  return h("section.card.answer.declined", { "aria-label": "Answer" }, h("p.answer-text", answer));
}

function drawSuggestion({ id, text, why }) {
  const dismiss = async () => {
    await call("coach_dismiss", { suggestion: id });
    element.remove();
  };
  const element = notice(
    "info",
    h("p", message(text)),
    h("p.muted", why, " ", action("button.link", {}, dismiss, "Dismiss")),
  );
  return element;
}

function where({ source, title, locator, source_date: date, date_is_guess: isGuess }) {
  const name = baseName(source);
  return joined(
    name !== title && name,
    place({ ...locator, heading: locator.heading === title ? "" : locator.heading }),
    !isGuess && day(date),
  );
}

function decisionBadge(decision) {
  if (!decision) return null;
  const label = `decision: ${decision.status}`;
  return h(
    "a",
    { href: address("decisions", decision.id) },
    badge(label, decision.status === "decided" ? "good" : "warn"),
  );
}

function drawHit({ id, title, metadata, excerpt, copies, decisions }, query) {
  const quote = excerpt.text.replace(/^… | …$/g, "");
  const target = { id, source: metadata.source, page: metadata.locator.page, quote, query };
  const facts = joined(
    plain(metadata.project),
    where({ ...metadata, title, locator: excerpt.locator }),
    copies.length && `also in ${counted(copies.length, "other file")}`,
  );
  return h(
    "li.hit",
    h("h3", cite("button.hit-title", target, { dir: "auto" }, plain(title)), decisionBadge(decisions[0])),
    h("p.facts", facts),
    h("p.excerpt", { dir: "auto" }, layered([...excerpt.text], [["mark", excerpt.marks]])),
  );
}
