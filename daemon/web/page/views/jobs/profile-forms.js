// The forms for applicant.toml: the applicant's details and signature, and corrections of what a CV was read as.

import { call, upload } from "../../api.js";
import { h } from "../../dom.js";
import { baseName } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { field } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { formOf, group } from "./form.js";

export const CV_LISTS = {
  skills: "Skills",
  basic_skills: "Only the basics of",
  languages: "Languages",
  certificates: "Certificates and licences",
  other: "Other",
};
const PERSON = ["name", "email", "phone", "address", "city"];
const MONTH = { placeholder: "Year, or month and year" };
/** @type {Record<string, {noun: string, fields: import("./form.js").Field[]}>} */
const ENTRIES = {
  experience: {
    noun: "Job",
    fields: [
      { key: "role", label: "Role" },
      { key: "company", label: "Employer" },
      { key: "unit", label: "Ward, department or site" },
      {
        key: "current",
        label: "Still there",
        choices: [
          [false, "No"],
          [true, "Yes"],
        ],
      },
      { key: "start", label: "From", attributes: MONTH },
      { key: "end", label: "Until", attributes: MONTH },
      { key: "highlights", label: "What you did, one a line", type: "lines" },
    ],
  },
  education: {
    noun: "Course",
    fields: [
      { key: "degree", label: "Degree or course" },
      { key: "institution", label: "Where" },
      {
        key: "ongoing",
        label: "Completed",
        choices: [
          [false, "Yes"],
          [true, "No, or not yet"],
        ],
      },
      { key: "end", label: "Until", attributes: MONTH },
      { key: "details", label: "Details, one a line", type: "lines" },
    ],
  },
};

const isFilled = (value) => value?.length > 0;
const pick = (keys, read) => Object.fromEntries(keys.map((key) => [key, read(key)]));

/**
 * @param {Api.ApplicantForm} form
 * @param {Api.ProfileItem} cv
 * @returns {Record<string, any>}
 */
export function withCorrections({ values }, { profile, language }) {
  const lists = [...Object.keys(CV_LISTS), ...Object.keys(ENTRIES)];
  return {
    ...profile,
    ...pick(PERSON, (key) => (isFilled(values[key]) ? values[key] : profile[key])),
    ...pick(lists, (key) => values[`cv.${language}.${key}`] ?? profile[key]),
  };
}

export async function editDetails() {
  const applicant = await call("applicant");
  const { values, cvs, pictures } = applicant;
  const read = cvs[0]?.profile ?? {};
  const corrected = PERSON.filter((key) => isFilled(values[key]) && isFilled(read[key]));
  const person = pick(PERSON, (key) => (isFilled(values[key]) ? values[key] : read[key]));
  const form = formOf(
    { ...values, ...person },
    pick(corrected, (key) => read[key]),
  );
  const contact = form.fields([
    { key: "name", label: "Name" },
    { key: "email", label: "E-mail", type: "email" },
    { key: "phone", label: "Phone", type: "tel" },
    { key: "city", label: "Town" },
    { key: "address", label: "Address", type: "lines" },
  ]);
  const signatures = /** @type {[string, string][]} */ ([["", "None"], ...pictures.map((name) => [name, name])]);
  const letters = form.fields([
    { key: "start_date", label: "Earliest start", type: "date" },
    { key: "salary", label: "Salary expectation", hint: "Stated only where a posting asks for it" },
    {
      key: "sentences",
      label: "Sentences for every letter",
      type: "lines",
      hint: "Each goes into the letters in its language",
    },
    { key: "signature", label: "Signature", choices: signatures },
  ]);
  const picker = h("input", { type: "file", accept: "image/png,image/jpeg" });
  letters.append(field("Or a new picture of it", picker));
  editDialog("Your details", [contact, group("For your letters", letters)], async () => {
    const changes = form.changes().values;
    for (const key of PERSON) if (changes[key] === null) changes[key] = "";
    for (const file of picker.files ?? []) {
      const name = `inbox/profile/signature.${file.type === "image/png" ? "png" : "jpg"}`;
      changes.signature = baseName((await upload(name, file, { if_taken: "keep_both" })).path);
    }
    await call("applicant_set", { values: changes, seen: pick(Object.keys(changes), (key) => values[key]) });
    changed();
  });
}

async function saveCv({ values }, { language }, lists) {
  const keys = Object.keys(lists).map((key) => `cv.${language}.${key}`);
  await call("applicant_set", {
    values: { cv: { [language]: lists } },
    seen: pick(keys, (key) => values[key] ?? null),
  });
  changed();
}

/**
 * @param {Api.ApplicantForm} applicant
 * @param {Api.ProfileItem} cv
 */
export function editLists(applicant, cv) {
  const corrected = Object.keys(CV_LISTS).filter((key) => applicant.values[`cv.${cv.language}.${key}`]);
  const form = formOf(
    withCorrections(applicant, cv),
    pick(corrected, (key) => cv.profile[key]),
  );
  const fields = form.fields(Object.entries(CV_LISTS).map(([key, label]) => ({ key, label, type: "lines" })));
  const hint = h("p.facts", "One a line. A list that you change replaces what is read, also from a newer CV.");
  editDialog("Correct your skills", [hint, fields], () => saveCv(applicant, cv, form.changes().values));
}

/**
 * @param {Api.ApplicantForm} applicant
 * @param {Api.ProfileItem} cv
 * @param {"experience" | "education"} key
 */
export function editEntries(applicant, cv, key) {
  const { noun, fields } = ENTRIES[key];
  const [before, readers, entries] = [withCorrections(applicant, cv)[key], new Map(), h(".form-parts")];
  function add(entry) {
    const form = formOf(entry);
    function remove() {
      element.remove();
      adder.focus();
    }
    const remover = h("button.link.small", { type: "button", onclick: remove }, `Remove this ${noun.toLowerCase()}`);
    const element = entries.appendChild(group(noun, form.fields(fields), remover));
    readers.set(element, () => {
      const { values } = form.changes();
      const isRedated = ["start", "end", "current"].some((name) => name in values);
      return { ...entry, ...values, ...(isRedated && { period: null }) }; // the CV's spelling of the former dates
    });
    return element;
  }
  function show(list) {
    entries.replaceChildren();
    list.forEach(add);
  }
  const onclick = () => add({}).querySelector("input")?.focus();
  const adder = h("button", { type: "button", onclick }, icon("plus"), `Add a ${noun.toLowerCase()}`);
  const restore = h("button", { type: "button", onclick: () => show(cv.profile[key]) }, "Use what was read");
  const hint = h("p.facts", "Once you change this list, it replaces what is read, also from a newer CV.");
  show(before);
  editDialog(
    `Correct your ${key}`,
    [hint, entries, h(".cluster", adder, before !== cv.profile[key] && restore)],
    () => {
      const now = [...entries.children].map((each) => readers.get(each)()).filter((each) => Object.keys(each).length);
      return saveCv(applicant, cv, { [key]: JSON.stringify(now) === JSON.stringify(cv.profile[key]) ? null : now });
    },
  );
}
