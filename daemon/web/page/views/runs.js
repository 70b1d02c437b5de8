// Literature runs: the list, the form that starts one, and one run's phases.

import { call } from "../api.js";
import { fill, h, message, redraw } from "../dom.js";
import { capital, counted, duration, joined, moment, plain, titled } from "../format.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address, setAddress } from "../routing.js";
import { viewFolders } from "../uploads.js";
import { closeSource } from "../viewer.js";
import { action, field, formDialog, segments, select } from "../widgets/controls.js";
import { backLink, disclosure, empty, heading, linkedRow, list } from "../widgets/layout.js";
import { badge, notice, notices } from "../widgets/status.js";
import { papersTab } from "./run-papers.js";
import { quotesTab, reportTab } from "./run-results.js";
import { searchesTab } from "./run-searches.js";

const TABS = { papers: papersTab, quotes: quotesTab, searches: searchesTab, report: reportTab };
const INTENSITIES = titled(["quick", "standard", "deep", "exhaustive"]);
const STYLES = titled(["APA 7", "MLA", "Chicago", "IEEE", "Harvard"]);
const PHASE_SIGNS = { done: "check", supplied: "check", failed: "close" };
const PHASE_TONES = { done: "good", supplied: "good", running: "info", failed: "bad" };

export function runsView(options, name) {
  if (name) return detail(name, options);
  const lead = "From a question to ranked papers, page-exact quotes and a bibliography.";
  return [heading("Literature", lead, newButton()), live(() => call("research_status"), drawList)];
}

const newButton = () => h("button.primary", { onclick: start }, icon("plus"), "New run");

function drawList({ items }) {
  const text =
    "Start with a research question, or drop a Markdown file with one into `runs`. Database exports and PDFs can be dropped into a run later.";
  if (!items.length) return empty("runs", "No literature runs yet", text, newButton());
  const row = (run) => {
    const phase = run.status !== "completed" && `at ${run.phases[run.current_phase].name.toLowerCase()}`;
    const lines = h("p.facts", joined(plain(run.run_id), phase, run.last_update && moment(run.last_update)));
    return linkedRow({ href: address("runs", run.run_id), title: titleOf(run), lines, status: run.status });
  };
  return list(items, row);
}

const titleOf = (run) => run.question ?? plain(run.run_id);

function start() {
  const year = (name) => h("input", { name, type: "number", min: 1000, max: 2999, placeholder: "Any" });
  const privacy =
    "The search terms go to scholarly services such as OpenAlex and PubMed, unless `research.offline` is set.";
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
    h("label.row", h("input", { type: "checkbox", name: "peer_reviewed_only" }), "Peer-reviewed papers only"),
    h("small", message(privacy)),
  ];
  formDialog("Start a literature run", form, "Start", async (values) => {
    const terms = (line) => line.split(/[,;]/).flatMap((term) => term.trim() || []);
    const groups = values.groups.split("\n").map(terms);
    const numbers = ["start_year", "end_year", "papers"].map((key) => [key, Number(values[key]) || null]);
    const started = await call("research_new", {
      ...values,
      ...Object.fromEntries(numbers),
      groups: groups.filter((group) => group.length),
      peer_reviewed_only: "peer_reviewed_only" in values || null,
    });
    location.hash = address("runs", started.run_id);
  });
}

function detail(name, options) {
  const [tabs, body] = [h(".tabs"), h("")];
  const [downloads, imports] = [`runs/${name}/downloads`, `runs/${name}/imports`];
  viewFolders.folder = downloads;
  viewFolders.targets = [
    { folder: downloads, symbol: "runs", name: "This run's PDFs", purpose: "Matched to their records" },
    { folder: imports, symbol: "download", name: "This run's exports", purpose: "RIS, BibTeX, CSV and others" },
  ];
  const status = () => call("research_status", { run: name }).then(({ items }) => items[0]);

  function show(chosen) {
    closeSource();
    setAddress("runs", name, { tab: chosen !== "papers" && chosen });
    redraw(tabs, segments(Object.keys(TABS), chosen, show));
    fill(body, TABS[chosen](name, status));
  }

  show(Object.hasOwn(TABS, options.tab) ? options.tab : "papers");
  return [backLink("runs", "Literature"), live(status, drawHead), tabs, body];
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
  const again = () => call("research_resume", { run: run.run_id }).then(refresh);
  const resume = hasFailed && action("button", { key: "resume" }, again, icon("retry"), "Try again");
  const remarks = run.warnings.map((text) => h("li", message(text)));
  return [
    heading(titleOf(run), [badge(run.status), " ", joined(plain(run.run_id), counts)], resume),
    h("ol.card.phases", { "aria-label": "Phases" }, run.phases.map(phase)),
    notices("bad", run.errors),
    remarks.length > 1
      ? notice("warn", disclosure("remarks", counted(remarks.length, "warning"), h("ul", remarks)))
      : notices("warn", run.warnings),
  ];
}

function phase({ number, name, status, retry_in_seconds: wait }) {
  const state = wait == null ? status : `again in ${duration(wait)}`;
  const sign = h("span.sign", status in PHASE_SIGNS ? icon(PHASE_SIGNS[status]) : String(number));
  const remark = h(["done", "waiting"].includes(state) ? "small.sr-only" : "small", state);
  return h(`li.soft.${PHASE_TONES[status] ?? "plain"}`, sign, h("span", capital(name), remark));
}
