// One application: how it stands, what waits for the user, and its match, letter, CV and interview sheet.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { baseName, joined } from "../../format.js";
import { changed, live } from "../../live.js";
import { address, current, setAddress } from "../../routing.js";
import { action, download, segments, toast } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { actions, empty, heading, list, placeholder, section } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";
import { newerNotice } from "./editing.js";
import { letterTab } from "./letter.js";
import { matchTab } from "./match.js";
import { fit, isFrozen, noteOf, titleOf, working, workOn } from "./parts.js";
import { companyQuestion, editPosting, postingTab } from "./posting.js";
import { editDetails } from "./profile-forms.js";
import { cvTab, interviewTab } from "./sheets.js";
import { followUpButton, trackingCard } from "./tracking.js";

const TABS = {
  match: { label: "Match", draw: matchTab },
  letter: { label: "Letter", draw: letterTab },
  cv: { label: "CV", draw: cvTab },
  interview: { label: "Interview", draw: interviewTab },
  posting: { label: "Posting", draw: postingTab },
  files: { label: "Files", draw: filesTab },
};
const FILES = {
  "letter.pdf": "The letter",
  "letter.docx": "The letter, for Word",
  "cv.pdf": "The tailored CV",
  "cv.docx": "The tailored CV, for Word",
  "letter.md": "The letter as text",
  "letter.new.md": "The letter’s newer draft",
  "cv.md": "The tailored CV as text",
  "cv.new.md": "The CV’s newer draft",
  "cv-changes.md": "What changed in the CV",
  "match.md": "The match report",
  "interview.md": "The interview sheet",
  "follow-up.md": "The follow-up",
  "job.toml": "Status, notes and corrections",
};

/**
 * @param {string} id
 * @param {Options} options
 */
export function applicationView(id, options) {
  let tab = Object.hasOwn(TABS, options.tab) ? options.tab : "match";
  // It outlasts each redraw, so that what is being typed stays.
  const ownWords = h("textarea.grows", { key: "own words", rows: 2, required: true, dir: "auto" });
  function open(name) {
    tab = name;
    setAddress("jobs", id, { tab });
    body.refresh();
  }

  async function load() {
    const application = await call("application", { job_id: id }).catch((error) => {
      if (error.type !== "missing") throw error;
      return null;
    });
    if (application && current().item === id && id !== application.job.short_id) {
      id = application.job.short_id; // which stays when the posting is edited
      setAddress("jobs", id, { tab });
    }
    return { application, tab, work: application && workOn(application.job) };
  }

  function draw({ application, work }) {
    if (!application) return empty("jobs", "This posting is not on the desk", "It may have been removed.");
    const { job } = application;
    const items = [{ symbol: "rename", label: "Correct the posting…", run: () => editPosting(application) }];
    const menu = fileActions(job.path ?? job.id, { items });
    const tabs = segments(Object.keys(TABS), tab, open, (name) => TABS[name].label);
    return [
      heading(titleOf(job), joined(job.company, job.location), job.fit != null && fit(job.fit), menu),
      trackingCard(application),
      working(work),
      noticesOf(application),
      h(".job-tabs", tabs),
      TABS[tab].draw(application, ownWords) || placeholder(work ? "It is on its way." : absence(job)),
    ];
  }

  const body = live(load, draw);
  return body;
}

function absence(job) {
  if (isFrozen(job)) return "This had not been written when the application was sent.";
  return job.note.startsWith("waiting for a CV")
    ? "This is written once you have added a CV."
    : "This has not been written.";
}

function noticesOf(application) {
  const { job, warnings, form_error: formError } = application;
  const reset = () => call("job_reset", { job_id: job.short_id }).then(() => [toast("Started afresh."), changed()]);
  const afresh = actions(action("button", { key: "afresh" }, reset, "Start afresh"));
  const mend = actions(
    action("button", { key: "your details" }, editDetails, "Your details…"),
    h("button", { key: "correct", onclick: () => editPosting(application) }, "Correct the posting…"),
  );
  const toProfile = h("a", { href: address("jobs", "profile") }, "Add your CV");
  const flags = list(warnings, (flag) => h("li", message(flag)), "ul");
  return [
    job.note.startsWith("waiting for a CV") &&
      notice("info", toProfile, ", and this posting gets its match and letter."),
    noteOf(job) && notice(job.duplicate_of ? "warn" : "bad", h("p", message(noteOf(job))), formError && afresh),
    job.follow_up_due && notice("warn", h("p", job.reminders.follow_up), actions(followUpButton(job, "See its draft"))),
    job.reminders.company && companyQuestion(application),
    job.newer_drafts.map((kind) => newerNotice(application, kind)),
    !isFrozen(job) && warnings.length > 0 && notice("warn", h("strong", "Before you send it"), flags, mend),
  ];
}

function filesTab({ job, files }) {
  const order = Object.keys(FILES);
  const rank = (path) => (order.includes(baseName(path)) ? order.indexOf(baseName(path)) : order.length);
  const row = (path, purpose = FILES[baseName(path)]) =>
    h("li", h("", h("strong", purpose ?? baseName(path))), download(path, baseName(path), "button.quiet.file"));
  const rows = files.toSorted((one, other) => rank(one) - rank(other)).map((path) => row(path));
  return section("Files", h("ul.card.items.job-files", rows, job.path && row(job.path, "The posting")));
}
