// How an application stands: its status, dates, pay, link and notes, and its follow-up.

import { call } from "../../api.js";
import { fill, h } from "../../dom.js";
import { capital, day } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { action, field, formDialog, toast } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { actions, prose } from "../../widgets/layout.js";
import { menuButton } from "../../widgets/menu.js";
import { badge } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";
import { formOf } from "./form.js";
import { DATE_NAMES, isFrozen, titleOf, webLink, when } from "./parts.js";

/** Each with its icon. */
export const STATUSES = {
  draft: "rename",
  sent: "send",
  interview: "person",
  offer: "check",
  rejected: "close",
  skipped: "right",
};
const ADDRESS = /[^\s<>(),;:]+@[^\s<>(),;:]+\.[a-z]{2,}/i;

/** @param {Api.JobItem} job */
export function statusButton(job) {
  const item = ([status, symbol]) =>
    status !== job.status && { symbol, label: capital(status), run: () => setStatus(job, status) };
  const label = `Status of ${titleOf(job)}: ${job.status}`;
  const button = menuButton(label, Object.entries(STATUSES).map(item), `status ${job.short_id}`);
  button.className = "quiet status";
  return fill(button, badge(job.status), icon("down"));
}

/**
 * @param {Api.JobItem} job
 * @param {any} status
 */
export async function setStatus(job, status) {
  const { values: before } = await call("application", { job_id: job.short_id });
  async function send(more = {}) {
    await call("job_set", { job_id: job.short_id, values: { status, ...more } });
    const keys = ["status", "follow_up_on", ...Object.keys(DATE_NAMES)];
    const values = Object.fromEntries(keys.map((key) => [key, job.dates[key] ?? before[key]]));
    const undo = [{ operation: "job_set", request: { job_id: job.short_id, values } }];
    const frozen = !isFrozen(job) && status !== "skipped" && job.letter_id ? " Its letter now stays as it is." : "";
    undoToast(`The status is now “${status}”.${frozen}`, undo);
  }
  if (status !== "interview") return send();
  const form = formOf(before);
  const fields = form.fields([{ key: "interview_on", label: "Date", type: "moment" }]);
  const hint = h("p.facts", "It goes into the calendar. Leave it empty if you do not know yet.");
  formDialog("When is the interview?", [fields, hint], "Save", () => send(form.changes().values));
}

/** @param {Api.Application} application */
export function trackingCard(application) {
  const { job } = application;
  const facts = [
    ["Status", statusButton(job)],
    ["Deadline", day(job.deadline)],
    ...Object.entries(job.dates).map(([key, iso]) => [DATE_NAMES[key], when(iso)]),
    ["Follow up", job.follow_up_on && followUpButton(job, day(job.follow_up_on), "button.link")],
    ["Pay", job.pay],
    ["Posting", webLink(job.link)],
  ];
  const shown = facts.map(([name, value]) => value && h("", h("dt", name), h("dd", value)));
  const edit = h("button", { key: "track", onclick: () => editTracking(application) }, "Dates and notes…");
  const top = h(".cluster.spread", h("dl.facts-row", shown), edit);
  return h(".card.padded.tracking", top, job.notes && prose("p.lines.soft.notes", job.notes));
}

/** @param {Api.Application} application */
export function editTracking({ job, values }) {
  const form = formOf({ ...values, ...job.dates });
  const stages = ["sent", "interview", "offer", "rejected"];
  const reached = stages.slice(0, stages.indexOf(job.status) + 1);
  const date = (key, label = DATE_NAMES[key], hint = "") => ({ key, label, hint, type: "date" });
  const waits = ["sent", "interview"].includes(job.status);
  const fields = form.fields([
    date("deadline", "Deadline"),
    { key: "pay", label: "Pay" },
    {
      key: "link",
      label: "Link to the posting",
      type: "url",
      attributes: { placeholder: "https://", "data-wide": true },
    },
    ...reached.map((stage) => ({ ...date(`${stage}_on`), type: stage === "interview" ? "moment" : "date" })),
    waits && date("follow_up_on", "Follow up", job.follow_up_on ? `Due ${day(job.follow_up_on)}` : ""),
    waits && date("followed_up_on"),
    { key: "notes", label: "Notes", type: "long", attributes: { rows: 4 } },
  ]);
  editDialog("Dates and notes", fields, () =>
    call("job_set", { job_id: job.short_id, ...form.changes() }).then(changed),
  );
}

/** @type {(job: Api.JobItem, label: string, selector?: string) => HTMLElement} */
export const followUpButton = (job, label, selector = "button") =>
  action(selector, { key: `follow up ${label} ${job.short_id}` }, () => showFollowUp(job), label);

async function showFollowUp(job) {
  const draft = await call("follow_up", { job_id: job.short_id });
  const subject = h("input", { value: draft.subject });
  const text = h("textarea.grows", { value: draft.text, rows: 9 });
  const copy = () => navigator.clipboard.writeText(text.value).then(() => toast("Copied."));
  function aim({ currentTarget }) {
    const [to, title, body] = [draft.to?.match(ADDRESS)?.[0] ?? "", subject.value, text.value].map(encodeURIComponent);
    currentTarget.href = `mailto:${to.replace("%40", "@")}?subject=${title}&body=${body.replaceAll("%0A", "%0D%0A")}`;
  }
  const ways = actions(
    action("button", {}, copy, icon("copy"), "Copy"),
    h("a.button", { href: "mailto:", onclick: aim }, icon("send"), "Open in your mail program"),
  );
  async function done() {
    await call("job_set", { job_id: job.short_id, values: { followed_up_on: "today" } });
    const request = { job_id: job.short_id, values: { followed_up_on: job.dates.followed_up_on ?? null } };
    undoToast("Noted that you have followed up.", [{ operation: "job_set", request }]);
  }
  editDialog("Follow up", [field("Subject", subject), field("Message", text), ways], done, "I have sent it");
}
