// Postings by fit, and each one's match and letter.

import { call } from "../api.js";
import { h, layered, message } from "../dom.js";
import { addButton, here } from "../dropping.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address } from "../routing.js";
import {
  ask,
  badge,
  download,
  empty,
  field,
  heading,
  listNotice,
  meter,
  notice,
  section,
  select,
  table,
  toast,
} from "../widgets.js";
import { baseName, capital, counted, day, joined, percent, plain } from "../words.js";

const DOWNLOADS = {
  "letter.pdf": "PDF",
  "letter.docx": "Word",
  "letter.md": "Markdown",
  "letter.new.md": "Newer text",
};
const TONES = ["professional", "modern", "formal"].map((tone) => [tone, capital(tone)]);

const titleOf = (job) => job.title ?? "Untitled job";
const factsOf = (job) => joined(job.company, job.location, job.deadline && `apply by ${day(job.deadline)}`);

export function jobsView(options, id) {
  here.folder = "inbox/jobs";
  const body = h("");
  if (!id) {
    live(
      body,
      () => Promise.all([call("jobs"), call("profile").then(({ items }) => items.map((cv) => cv.source))]),
      drawList,
    );
    return [
      heading(
        "Jobs",
        "Postings by how well your CV meets them.",
        addButton("inbox/profile", "Add a CV"),
        addButton("inbox/jobs", "Add postings"),
      ),
      body,
    ];
  }
  const refresh = live(
    body,
    () => call("application", { job_id: id }),
    (found) => drawApplication(found, refresh),
  );
  return [h("a.back", { href: address("jobs") }, icon("left"), "Jobs"), body];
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
    const link = h("a.row-link", { href: address("jobs", job.short_id), key: job.id, dir: "auto" }, titleOf(job));
    return h(
      "li.linked",
      fit(job.fit),
      h("", link, h("p.facts", factsOf(job)), job.note && h("p.facts.warn", message(capital(job.note)))),
      badge(job.status),
    );
  };
  return [
    !cvs.length && notice("info", "Drop your CV into Profile, and each posting gets its match and its letter."),
    h("ul.card.items", items.map(row)),
    cvs.length > 0 && h("p.facts.after", `From ${cvs.map(plain).join(", ")}`),
  ];
}

function drawApplication({ job, matches, letter, edited, files }, refresh) {
  const links = Object.entries(DOWNLOADS).flatMap(([name, label]) =>
    files.filter((path) => baseName(path) === name).map((path) => download(path, label)),
  );
  const flags = job.red_flags.filter((flag) => !flag.startsWith("Missing"));
  const count = (verdict) => `${matches.filter((each) => each.verdict === verdict).length} ${verdict}`;
  const again =
    letter &&
    h("button", { key: "again", onclick: () => rewrite(job, letter, refresh) }, icon("retry"), "Write again…");
  return [
    heading(titleOf(job), [badge(job.status), " ", factsOf(job)], job.fit != null && fit(job.fit)),
    job.note && notice("warn", message(capital(job.note))),
    listNotice("Before you send it", flags.map(message)),
    matches.length > 0 &&
      section("Match", h("span.muted", joined(["met", "partly met", "missing"].map(count))), matchTable(matches)),
    !matches.length &&
      job.posting.requirements.length > 0 &&
      section(
        "What it asks for",
        null,
        h(
          "ul.card.items",
          job.posting.requirements.map((text) => h("li", text)),
        ),
      ),
    letter &&
      section(
        "Letter",
        h(".actions", links, again),
        edited && notice("info", "You have edited letter.md. The downloads have your text; below is dropdesk's."),
        drawLetter(letter),
        h("p.facts.after", counted(letter.word_count, "word")),
      ),
  ];
}

function matchTable(matches) {
  const row = ({ group, requirement, optional, verdict, quotes, note }) => [
    [requirement, optional && h("small", "optional"), /hard/i.test(group) && h("small.bad", "a hard requirement")],
    badge(verdict),
    [quotes.map((quote) => h("blockquote", quote)), note && h("small", note)],
  ];
  return table([["Requirement", "half"], "Verdict", ["What your CV says", "half"]], matches.map(row));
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
    const element = h(
      ".evidence",
      mark(),
      h(
        "",
        claim.quotes.map((quote) => [h("q", quote), " "]),
        h("small", joined(claim.evidence)),
      ),
    );
    sentence?.append(mark());
    const pair = [element, sentence].filter(Boolean);
    for (const each of pair)
      each.onmouseenter = each.onmouseleave = ({ type }) =>
        pair.forEach((part) => part.classList.toggle("lit", type === "mouseenter"));
    return element;
  };
  const rows = text.split(/\n{2,}/).map(paragraph);
  const rest = [...unplaced].map((claim) => h(".letter-row", h("p.soft", claim.claim), h("aside", evidence(claim))));
  return h(
    ".card.letter",
    { lang: language },
    h(".letter-row.captions", h("p"), h("aside", "What backs each claim")),
    rows,
    rest,
  );
}

/** After a German salutation, a sentence loses its capital. */
function spanOf(sentence, words) {
  const start = words.indexOf(sentence.slice(1), 1) - 1;
  return start >= 0 ? [start, start + sentence.length] : null;
}

function rewrite(job, letter, refresh) {
  const fields = h(
    ".fields",
    field(
      "Language",
      select({ name: "language", value: letter.language }, [
        ["en", "English"],
        ["de", "German"],
      ]),
    ),
    field("Tone", select({ name: "tone", value: letter.tone }, TONES)),
    field("Most words", h("input", { name: "words", type: "number", min: 50, max: 1000, placeholder: "As before" })),
  );
  ask("Write the letter again", fields, "Write", async ({ language, tone, words }) => {
    const written = await call("letter", { job_id: job.id, language, tone, max_words: Number(words) || null });
    toast(
      written.kept_edits ? "Your edited letter.md is kept. The new text is letter.new.md." : "The letter is written.",
    );
    refresh();
  });
}
