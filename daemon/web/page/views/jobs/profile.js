// The applicant: their files, their details, their answers, and what was understood of each CV.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { baseName, counted, day, joined } from "../../format.js";
import { changed, live } from "../../live.js";
import { address } from "../../routing.js";
import { addButton } from "../../uploads.js";
import { action, download, iconButton, toast } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { actions, empty, heading, list, prose, section } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";
import { drawUnfinished, pasteButton, unfinished } from "./inbox.js";
import { editAnswer, saveAnswer } from "./match.js";
import { CV_LISTS, editDetails, editEntries, editLists, withCorrections } from "./profile-forms.js";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export function profileView() {
  const done = () => call("recent_files", { name: "inbox/profile/", state: "processed", limit: 200 });
  const load = () => Promise.all([call("applicant"), done(), unfinished(["inbox/profile"])]);
  const templates = h("a.button", { href: address("jobs", "templates") }, "Letter templates");
  const adding = [templates, pasteButton("cv"), addButton("inbox/profile", "Add files")];
  return [heading("Your profile", "What matches and letters go by.", adding), live(load, draw)];
}

function draw([form, { items: files }, inbox]) {
  const firstOfLanguage = form.cvs.filter((cv) => cv === form.cvs.find((each) => each.language === cv.language));
  const text = "Drop it here as a PDF, a Word file or text. Certificates and references are listed as enclosures.";
  return [
    trouble(form),
    drawUnfinished(inbox),
    !form.cvs.length &&
      !inbox.reading.length &&
      empty("person", "No CV yet", text, addButton("inbox/profile", "Add a CV", "button.primary")),
    files.length > 0 && section("Files", drawFiles(files, form)),
    form.cvs.length > 0 &&
      form.applies &&
      !form.error && [
        drawDetails(form),
        drawAnswers(form.values.answers),
        firstOfLanguage.map((cv) => drawCv(form, cv)),
      ],
  ];
}

function trouble({ error, applies, cvs }) {
  const reset = () => call("applicant_reset").then(() => [toast("Started afresh."), changed()]);
  const afresh = action("button", { key: "afresh" }, reset, "Start afresh");
  if (error) return notice("bad", h("p", message(error)), actions(afresh));
  if (applies) return null;
  const owner = cvs[0].profile.name ?? cvs[0].source;
  const claim = () => call("applicant_set", { values: { belongs_to: [owner], name: "", email: "" } }).then(changed);
  const words = h(
    "p",
    `The details and answers on this desk were given for someone else than ${owner}, so they are not used.`,
  );
  return notice("warn", words, actions(action("button", { key: "mine" }, claim, "They are mine"), afresh));
}

function drawFiles(files, { cvs, pictures, values }) {
  function purpose(path) {
    const cv = cvs.find((each) => each.path === path);
    if (cv) return joined(`CV in ${LANGUAGES.of(cv.language)}`, cv.profile.name);
    if (values.signature === baseName(path)) return "Your signature";
    return pictures.includes(baseName(path)) ? "A picture" : "An enclosure, or a CV that is not in use";
  }
  const row = ({ path }) =>
    h(
      "li",
      h("", h("strong", baseName(path)), h("p.facts", purpose(path))),
      download(path, h("span.sr-only", `Download ${baseName(path)}`), "button.quiet.square"),
      fileActions(path),
    );
  return list(
    files.toSorted((one, other) => one.path.localeCompare(other.path)),
    row,
  );
}

const pairs = (facts) =>
  h(
    "dl.pairs",
    facts.map(([label, value]) => [h("dt", label), value ? prose("dd", value) : h("dd.muted", "–")]),
  );

function drawDetails(form) {
  const [person, { values }] = [withCorrections(form, form.cvs[0]), form];
  const facts = [
    ["Name", person.name],
    ["E-mail", person.email],
    ["Phone", person.phone],
    ["Address", person.address.join(", ") || person.city],
    ["Earliest start", day(values.start_date)],
    ["Salary", values.salary],
    ["Signature", values.signature],
    ["In every letter", values.sentences.join(" ")],
  ];
  return section(
    "Your details",
    h(".card.padded", pairs(facts)),
    action("button", { key: "details" }, editDetails, "Edit details…"),
  );
}

function drawAnswers(answers) {
  const row = (answer) =>
    h(
      "li",
      h("", prose("p.facts", answer.requirement), prose("p", answer.words)),
      iconButton("rename", `Change your answer to ${answer.requirement}`, { onclick: () => editAnswer(answer) }),
      action("button.quiet", { "aria-description": answer.requirement }, () => saveAnswer(answer, ""), "Withdraw"),
    );
  return answers.length > 0 && section("What you have that your CV does not show", list(answers, row));
}

function drawCv(form, cv) {
  const profile = withCorrections(form, cv);
  const mark = (...keys) =>
    keys.some((key) => form.values[`cv.${cv.language}.${key}`]) && h("span.badge.accent", "corrected");
  const part = (title, keys, edit, body) => {
    const button = h(
      "button.link",
      { key: `${title} ${cv.language}`, onclick: edit },
      `Correct ${title.toLowerCase()}…`,
    );
    return h("li", h("", h(".cluster.spread", h("h3", title, " ", mark(...keys)), button), body));
  };
  const period = (entry) =>
    entry.period ?? [entry.start, entry.current ? "now" : entry.end].filter(Boolean).join(" – ");
  const entry = (title, ...facts) => h("p.after", h("strong", title), h("small", joined(facts)));
  const jobs = profile.experience.map((job) =>
    entry(job.role, job.company, job.unit, period(job), counted(job.highlights.length, "line")),
  );
  const schools = profile.education.map((each) =>
    entry(each.degree, each.institution, period(each), each.ongoing && "not completed"),
  );
  const lists = pairs(Object.entries(CV_LISTS).map(([key, label]) => [label, profile[key].join(" · ")]));
  const parts = [
    part("Experience", ["experience"], () => editEntries(form, cv, "experience"), jobs),
    part("Education", ["education"], () => editEntries(form, cv, "education"), schools),
    part("Skills", Object.keys(CV_LISTS), () => editLists(form, cv), lists),
  ];
  return section(`What was read from ${cv.source}`, h("ul.card.items", parts));
}
