// Literature runs: the list, the form that starts one, and one run's phases.

import { call } from "../api.js";
import { fill, h, message, redraw } from "../dom.js";
import { here } from "../dropping.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address, note } from "../routing.js";
import { closeSource } from "../viewer.js";
import { action, ask, badge, empty, field, heading, notice, select } from "../widgets.js";
import { capital, counted, duration, joined, moment, plain } from "../words.js";
import { papersTab } from "./run-papers.js";
import { quotesTab, reportTab } from "./run-results.js";
import { searchesTab } from "./run-searches.js";

const TABS = { papers: papersTab, quotes: quotesTab, searches: searchesTab, report: reportTab };
const INTENSITIES = ["quick", "standard", "deep", "exhaustive"].map((name) => [name, capital(name)]);
const STYLES = ["APA 7", "MLA", "Chicago", "IEEE", "Harvard"].map((name) => [name, name]);
const PHASE_SIGNS = { done: "check", supplied: "check", failed: "close" };

export function runsView(options, name) {
  if (name) return detail(name, options);
  const list = h("");
  live(list, () => call("research_status"), drawList);
  return [
    heading("Literature", "From a question to ranked papers, page-exact quotes and a bibliography.", newButton()),
    list,
  ];
}

const newButton = () => h("button.primary", { onclick: start }, icon("plus"), "New run");

function drawList({ items }) {
  const text =
    "Start with a research question, or drop a Markdown file with one into `runs`. Database exports and PDFs can be dropped into a run later.";
  if (!items.length) return empty("runs", "No literature runs yet", text, newButton());
  const row = (run) => {
    const link = h("a.row-link", { href: address("runs", run.run_id), key: run.run_id, dir: "auto" }, titleOf(run));
    const phase = run.status !== "completed" && `at ${run.phases[run.current_phase].name.toLowerCase()}`;
    return h(
      "li.linked",
      h("", link, h("p.facts", joined(plain(run.run_id), phase, run.last_update && moment(run.last_update)))),
      badge(run.status),
    );
  };
  return h("ul.card.items", items.map(row));
}

const titleOf = (run) => run.question ?? plain(run.run_id);

function start() {
  const year = (name) => h("input", { name, type: "number", min: 1000, max: 2999, placeholder: "Any" });
  const form = [
    field("Research question", h("textarea", { name: "question", rows: 2, required: true, maxlength: 5000 })),
    field(
      "Concepts (optional)",
      h("textarea", { name: "groups", rows: 2, placeholder: "flower strip, wildflower margin\nwild bee, pollinator" }),
      "One a line, with its synonyms after commas. Without any, they are taken from the question.",
    ),
    h(
      ".fields",
      field("From year", year("start_year")),
      field("To year", year("end_year")),
      field("Papers wanted", h("input", { name: "papers", type: "number", min: 1, max: 100000, placeholder: 50 })),
    ),
    h(
      ".fields",
      field("Intensity", select({ name: "intensity", value: "standard" }, INTENSITIES)),
      field("Citation style", select({ name: "citation_style" }, STYLES)),
    ),
    h("label.tick", h("input", { type: "checkbox", name: "peer_reviewed_only" }), "Peer-reviewed papers only"),
    h(
      "small",
      message(
        "The search terms go to scholarly services such as OpenAlex and PubMed, unless `research.offline` is set.",
      ),
    ),
  ];
  ask("Start a literature run", form, "Start", async (values) => {
    const terms = (line) =>
      line
        .split(/[,;]/)
        .map((term) => term.trim())
        .filter(Boolean);
    const numbers = ["start_year", "end_year", "papers"].map((key) => [key, Number(values[key]) || null]);
    const started = await call("research_new", {
      ...values,
      ...Object.fromEntries(numbers),
      groups: values.groups
        .split("\n")
        .map(terms)
        .filter((group) => group.length),
      peer_reviewed_only: "peer_reviewed_only" in values || null,
    });
    location.hash = address("runs", started.run_id);
  });
}

function detail(name, options) {
  const [head, tabs, body] = [h(""), h(".segments.tabs"), h("")];
  const target = (folder, symbol, label, purpose) => ({
    folder: `runs/${name}/${folder}`,
    symbol,
    name: label,
    purpose,
  });
  here.targets = [
    target("downloads", "runs", "This run's PDFs", "Matched to their records"),
    target("imports", "download", "This run's exports", "RIS, BibTeX, CSV and others"),
  ];
  here.folder = here.targets[0].folder;
  const status = () => call("research_status", { run: name }).then(({ items }) => items[0]);
  const refresh = live(head, status, (run) => drawHead(run, refresh));

  function show(chosen) {
    const tab = (each) =>
      h("button", { key: each, "aria-pressed": each === chosen, onclick: () => show(each) }, capital(each));
    closeSource();
    note("runs", name, { tab: chosen !== "papers" && chosen });
    redraw(tabs, Object.keys(TABS).map(tab));
    fill(body, TABS[chosen](name, status));
  }

  show(Object.hasOwn(TABS, options.tab) ? options.tab : "papers");
  return [h("a.back", { href: address("runs") }, icon("left"), "Literature"), head, tabs, body];
}

function drawHead(run, refresh) {
  const { candidates, selected, pdfs, to_fetch: toFetch } = run.counts;
  const counts = [
    candidates != null && counted(candidates, "paper"),
    selected && `${selected} selected`,
    pdfs && counted(pdfs, "PDF"),
    toFetch && `${toFetch} to fetch`,
  ];
  const hasFailed = run.status === "failed" || run.searches.some((search) => search.status === "failed");
  const resume =
    hasFailed &&
    action(
      "button",
      { key: "resume" },
      () => call("research_resume", { run: run.run_id }).then(refresh),
      icon("retry"),
      "Try again",
    );
  const remarks = run.warnings.map((text) => h("li", message(text)));
  return [
    heading(titleOf(run), [badge(run.status), " ", joined(plain(run.run_id), counts)], resume),
    h("ol.card.phases", { "aria-label": "Phases" }, run.phases.map(phase)),
    run.errors.map((text) => notice("bad", message(text))),
    remarks.length === 1 && notice("warn", message(run.warnings[0])),
    remarks.length > 1 &&
      notice(
        "warn",
        h(
          "details",
          { key: "remarks" },
          h("summary", { key: "notes" }, counted(remarks.length, "warning")),
          h("ul", remarks),
        ),
      ),
  ];
}

function phase({ number, name, status, retry_in_seconds: wait }) {
  const state = wait == null ? status : `again in ${duration(wait)}`;
  const sign = h("span.sign", status in PHASE_SIGNS ? icon(PHASE_SIGNS[status]) : String(number));
  return h(
    "li",
    { "data-status": status },
    sign,
    h("span", capital(name), h(["done", "waiting"].includes(state) ? "small.unseen" : "small", state)),
  );
}
