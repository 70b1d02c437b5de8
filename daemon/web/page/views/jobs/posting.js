// What was understood of a posting, and the forms that correct it and set its letter's options.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { capital, day, titled } from "../../format.js";
import { changed } from "../../live.js";
import { action, field, formDialog } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { actions, disclosure, list, prose, section } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";
import { carryOffer } from "./editing.js";
import { formOf, group } from "./form.js";
import { isFrozen, webLink } from "./parts.js";

const EMPLOYMENT = ["unknown", "full-time", "part-time", "contract", "internship"];
const LISTS = { requirements: "Requirements", optional_requirements: "Nice to have", responsibilities: "Tasks" };

/** @param {Api.Application} application */
export function postingTab(application) {
  const { job, values, as_read: asRead, posting_text: text } = application;
  /** @type {[key: string, label: string, shown?: Child][]} */
  const facts = [
    ["title", "Title"],
    ["company", "Company"],
    ["location", "Location"],
    ["employment_type", "Employment", capital(values.employment_type.replace("unknown", ""))],
    ["pay", "Pay"],
    ["deadline", "Deadline", day(job.deadline)],
    ["contact_person", "Contact"],
    ["postal_address", "Address", values.postal_address.join(", ")],
    ["reference", "Reference"],
    ["apply_to", "Apply to"],
    ["link", "Link", webLink(job.link) ?? ""],
  ];
  const mark = (key) => key in asRead && h("span.badge.accent", "corrected");
  const rows = facts.map(
    ([key, label, shown = values[key]]) => shown && [h("dt", label), h("dd", shown, " ", mark(key))],
  );
  const lines = ([key, label]) =>
    values[key].length > 0 && [
      h("h3", label, " ", mark(key)),
      list(values[key], (line) => prose("li", line), "ul.bullets"),
    ];
  const original = text && disclosure("posting text", "The posting’s text", prose("p.lines.small.soft.after", text));
  const card = h(".card.padded", h("dl.pairs", rows), Object.entries(LISTS).map(lines), original);
  const edit = h("button", { key: "correct posting", onclick: () => editPosting(application) }, "Correct…");
  return section("What was understood", card, edit);
}

/** Save a form, and carry its corrections into the user's own text if they want that. */
function jobDialog(title, application, form, fields) {
  const { job } = application;
  const carry = carryOffer(application);
  const frozen = isFrozen(job) && job.letter_id && h("p.facts", "The letter has gone out, so it stays as it is.");
  editDialog(title, [carry.checkbox, frozen, fields], async () => {
    await carry.after(await call("job_set", { job_id: job.short_id, ...form.changes() }));
    changed();
  });
}

/** @param {Api.Application} application */
export function editPosting(application) {
  const form = formOf(application.values, application.as_read);
  const about = form.fields([
    { key: "title", label: "Title" },
    { key: "company", label: "Company" },
    { key: "location", label: "Location" },
    { key: "employment_type", label: "Employment", choices: titled(EMPLOYMENT) },
    { key: "pay", label: "Pay" },
    { key: "deadline", label: "Deadline", type: "date" },
  ]);
  const applying = form.fields([
    { key: "contact_person", label: "Contact", hint: "With Ms, Mr, Frau or Herr, if you know it" },
    { key: "reference", label: "Reference" },
    { key: "apply_to", label: "Apply to" },
    { key: "link", label: "Link", type: "url" },
    { key: "postal_address", label: "Postal address", type: "lines" },
  ]);
  const asks = form.fields(Object.entries(LISTS).map(([key, label]) => ({ key, label, type: "lines" })));
  const fields = [about, group("Applying", applying), group("What it asks for, one a line", asks)];
  jobDialog("Correct the posting", application, form, fields);
}

/** @param {Api.Application} application */
export async function editOptions(application) {
  const { cvs } = await call("applicant");
  const form = formOf(application.values);
  /** @type {(...pairs: [any, string][]) => [any, string][]} */
  const orUsual = (...pairs) => [[null, "As usual"], ...pairs];
  const usual = { placeholder: "As in your profile" };
  const fields = form.fields([
    { key: "language", label: "Language", choices: orUsual(["en", "English"], ["de", "German"]) },
    { key: "tone", label: "Tone", choices: orUsual(...titled(["professional", "modern", "formal"])) },
    {
      key: "max_words",
      label: "Most words",
      type: "number",
      attributes: { min: 50, max: 1000, placeholder: "As usual" },
    },
    {
      key: "profile",
      label: "CV",
      choices: orUsual(...cvs.map(({ source }) => /** @type {[any, string]} */ ([source, source]))),
    },
    { key: "date", label: "Date of the letter", type: "date", hint: "If empty, the day it is written" },
    {
      key: "include_enclosures",
      label: "Enclosures",
      choices: orUsual([true, "List them"], [false, "Leave them out"]),
    },
    { key: "start_date", label: "Earliest start", type: "date", hint: "If empty, as in your profile" },
    { key: "salary", label: "Salary expectation", attributes: usual },
    { key: "city", label: "Town beside the date", attributes: usual },
    { key: "sentences", label: "Why you want to work there", type: "lines", hint: "In your own words" },
  ]);
  jobDialog("Options for this letter", application, form, fields);
}

/** @param {Api.Application} application */
export function companyQuestion(application) {
  const { job } = application;
  async function answer(company) {
    await call("job_set", { job_id: job.short_id, values: { company } });
    changed();
  }
  const guess = (name) => action("button.wraps", { key: `company ${name}` }, () => answer(name), name);
  const name = field("Company", h("input", { name: "company", required: true }));
  const ask = () => formDialog("Which company is it?", name, "Save", ({ company }) => answer(company));
  const other = h("button", { key: "other company", onclick: ask }, "Another…");
  const question = h("p", h("strong", "Which company is this?"), " The posting leaves it in doubt.");
  return notice("warn", question, actions(job.company_guesses.map(guess), other));
}
