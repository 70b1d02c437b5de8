// Postings by fit, and each one's match and letter.

import { call } from "../api.js";
import { h, layered, message } from "../dom.js";
import { baseName, capital, counted, day, joined, percent, plain, titled } from "../format.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address } from "../routing.js";
import { addButton, viewFolders } from "../uploads.js";
import { download, field, formDialog, select, toast } from "../widgets/controls.js";
import { actions, backLink, empty, heading, linkedRow, list, section, table } from "../widgets/layout.js";
import { badge, listNotice, meter, notice } from "../widgets/status.js";

const DOWNLOADS = {
  "letter.pdf": "PDF",
  "letter.docx": "Word",
  "letter.md": "Markdown",
  "letter.new.md": "Newer text",
};
const LANGUAGES = { en: "English", de: "German" };
const TONES = titled(["professional", "modern", "formal"]);

const titleOf = (job) => job.title ?? "Untitled job";
const factsOf = (job) => joined(job.company, job.location, job.deadline && `apply by ${day(job.deadline)}`);

export function jobsView(options, id) {
  viewFolders.folder = "inbox/jobs";
  if (id) return [backLink("jobs", "Jobs"), live(() => call("application", { job_id: id }), drawApplication)];
  const cvs = () => call("profile").then(({ items }) => items.map((cv) => cv.source));
  const body = live(() => Promise.all([call("jobs"), cvs()]), drawList);
  const adding = [addButton("inbox/profile", "Add a CV"), addButton("inbox/jobs", "Add postings")];
  return [heading("Jobs", "Postings by how well your CV meets them.", adding), body];
}

function fit(share) {
  const tone = share >= 0.6 ? "good" : share >= 0.3 ? "warn" : "plain";
  return h(".fit", h("strong", percent(share)), share != null && meter(share, "Fit", tone));
}

function drawList([{ items }, cvs]) {
  if (!items.length) {
    const text = `Drop a job posting (a PDF, a saved web page or text)${cvs.length ? "" : " and your CV"}. Each posting gets a match table, and a letter that claims only what the CV says.`;
    return empty("jobs", "No postings yet", text, addButton("inbox/jobs", "Add a posting", "button.primary"));
  }
  const row = (job) => {
    const lines = [h("p.facts", factsOf(job)), job.note && h("p.facts.warn", message(capital(job.note)))];
    const href = address("jobs", job.short_id);
    return linkedRow({ href, title: titleOf(job), lines, status: job.status, before: fit(job.fit) });
  };
  return [
    !cvs.length && notice("info", "Drop your CV into Profile, and each posting gets its match and its letter."),
    list(items, row),
    cvs.length > 0 && h("p.facts.after", `From ${cvs.map(plain).join(", ")}`),
  ];
}

function drawApplication({ job, matches, letter, edited, files }, refresh) {
  const links = Object.entries(DOWNLOADS).flatMap(([name, label]) =>
    files.filter((path) => baseName(path) === name).map((path) => download(path, label)),
  );
  const flags = job.red_flags.filter((flag) => !flag.startsWith("Missing"));
  const count = (verdict) => `${matches.filter((each) => each.verdict === verdict).length} ${verdict}`;
  const counts = h("span.muted", joined(["met", "partly met", "missing"].map(count)));
  const required = job.posting.requirements.map((text) => h("li", text));
  const again = h(
    "button",
    { key: "again", onclick: () => rewrite(job, letter, refresh) },
    icon("retry"),
    "Write again…",
  );
  const written = letter && [
    edited && notice("info", "You have edited letter.md. The downloads have your text; below is dropdesk's."),
    drawLetter(letter),
    h("p.facts.after", counted(letter.word_count, "word")),
  ];
  return [
    heading(titleOf(job), [badge(job.status), " ", factsOf(job)], job.fit != null && fit(job.fit)),
    job.note && notice("warn", message(capital(job.note))),
    listNotice("Before you send it", flags.map(message)),
    matches.length > 0 && section("Match", matchTable(matches), counts),
    !matches.length && required.length > 0 && section("What it asks for", h("ul.card.items", required)),
    letter && section("Letter", written, actions(links, again)),
  ];
}

function matchTable(matches) {
  const row = ({ group, requirement, optional, verdict, quotes, note }) => [
    [requirement, optional && h("small", "optional"), /hard/i.test(group) && h("small.bad", "a hard requirement")],
    badge(verdict),
    [quotes.map((quote) => h("blockquote", quote)), note && h("small", note)],
  ];
  return table({ Requirement: "half", Verdict: "", "What your CV says": "half" }, matches.map(row));
}

/** Each paragraph has, beside it, the evidence for the claims that it makes. */
function drawLetter({ full_text: text, claims, language }) {
  const unplaced = new Set(claims);
  const paragraph = (words) => {
    const spans = claims
      .filter((claim) => unplaced.has(claim))
      .map((claim) => [spanOf(claim.claim, words), claim])
      .filter(([span]) => span);
    spans.sort(([one], [other]) => one[0] - other[0]).forEach(([, claim]) => unplaced.delete(claim));
    const marked = h("p", layered(words.split(""), [["span.claim", spans.map(([span]) => span)]]));
    const notes = spans.map(([, claim], index) => evidence(claim, marked.querySelectorAll(".claim")[index]));
    return h(".letter-row", marked, h("aside", notes));
  };
  const evidence = (claim, sentence) => {
    const mark = () => h("span.ref", String(claims.indexOf(claim) + 1));
    const quotes = claim.quotes.map((quote) => [h("q.soft", quote), " "]);
    const element = h(".evidence.row.baseline", mark(), h("", quotes, h("small", joined(claim.evidence))));
    sentence?.append(mark());
    const pair = [element, sentence].filter(Boolean);
    for (const each of pair)
      each.onmouseenter = each.onmouseleave = ({ type }) =>
        pair.forEach((part) => part.classList.toggle("lit", type === "mouseenter"));
    return element;
  };
  const rows = text.split(/\n{2,}/).map(paragraph);
  const rest = [...unplaced].map((claim) => h(".letter-row", h("p.soft", claim.claim), h("aside", evidence(claim))));
  const captions = h(".letter-row.captions", h("p"), h("aside", "What backs each claim"));
  return h(".card.letter", { lang: language }, captions, rows, rest);
}

/** After a German salutation, a sentence loses its capital. */
function spanOf(sentence, words) {
  const start = words.indexOf(sentence.slice(1), 1) - 1;
  return start >= 0 ? [start, start + sentence.length] : null;
}

function rewrite(job, letter, refresh) {
  const fields = h(
    ".fields",
    field("Language", select({ name: "language", value: letter.language }, LANGUAGES)),
    field("Tone", select({ name: "tone", value: letter.tone }, TONES)),
    field("Most words", h("input", { name: "words", type: "number", min: 50, max: 1000, placeholder: "As before" })),
  );
  formDialog("Write the letter again", fields, "Write", async ({ language, tone, words }) => {
    const written = await call("letter", { job_id: job.id, language, tone, max_words: Number(words) || null });
    const kept = "Your edited letter.md is kept. The new text is letter.new.md.";
    toast(written.kept_edits ? kept : "The letter is written.");
    refresh();
  });
}
