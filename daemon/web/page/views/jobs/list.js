// All postings in one list, each with its fit, status, dates, pay, link and notes.

import { call, desk } from "../../api.js";
import { h, message } from "../../dom.js";
import { capital, joined, plain } from "../../format.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { progress } from "../../progress.js";
import { address, setAddress } from "../../routing.js";
import { addButton } from "../../uploads.js";
import { download, filterBox, segments, select } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { actions, empty, heading, list, placeholder, prose } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";
import { drawUnfinished, pasteButton, unfinished } from "./inbox.js";
import { datesOf, fit, isPast, noteOf, titleOf, webLink, working, workOn } from "./parts.js";
import { editTracking, followUpButton, STATUSES, statusButton } from "./tracking.js";

const nextDate = (job) =>
  [job.status === "draft" && job.deadline, job.dates.interview_on, job.follow_up_on]
    .filter((iso) => iso && /^\d{4}-/.test(iso) && (!isPast(iso) || iso === job.follow_up_on))
    .sort()[0] ?? "9";
const ORDERS = {
  fit: { label: "Best fit first", key: () => "" },
  date: { label: "Next date first", key: nextDate },
  company: { label: "By company", key: (job) => job.company ?? "\uffff" },
};

/** @param {Options} options */
export function listView(options) {
  const filter = { status: options.status ?? "", order: options.order ?? "", words: options.words ?? "" };
  function narrow(change) {
    setAddress("jobs", null, Object.assign(filter, change));
    body.refresh();
  }
  // These outlast each redraw, so that typing in them is never cut short.
  const named = { key: "words", "aria-label": "Filter postings", value: filter.words };
  const box = filterBox("Filter", (words) => narrow({ words }), named);
  const orders = Object.entries(ORDERS).map(([name, { label }]) => [name, label]);
  const onchange = ({ target }) => narrow({ order: target.value });
  const order = select({ key: "order", "aria-label": "Order", value: filter.order || "fit", onchange }, orders);

  async function load() {
    const inbox = unfinished(["inbox/jobs", "inbox/profile"]);
    const [{ items, calendar }, { cvs, error }, files] = await Promise.all([call("jobs"), call("applicant"), inbox]);
    const model = desk.status?.preparing_models.length ? progress()?.long : "";
    const jobs = items.map((job) => ({ ...job, work: workOn(job) }));
    return { jobs, calendar, cvs: cvs.map((cv) => cv.source), error, files, model, filter: { ...filter } };
  }

  function draw({ jobs, calendar, cvs, error, files, model }) {
    const shown = chosen(jobs, filter);
    const awaitsCv = !cvs.length && !files.reading.some((path) => path.includes("/inbox/profile/"));
    const present = Object.keys(STATUSES).filter((name) => name === filter.status || count(jobs, name));
    const label = (name) => [capital(name || "all"), h("span.muted", String(count(jobs, name)))];
    const tabs = segments(["", ...present], filter.status, (status) => narrow({ status }), label);
    const source = h("p.facts", cvs.length > 0 && `Matched against ${cvs.map(plain).join(", ")}`);
    return [
      model && notice("info", model),
      error &&
        notice("bad", h("p", message(error)), h("a", { href: address("jobs", "profile") }, "Go to your profile")),
      awaitsCv && cvInvitation(),
      drawUnfinished(files),
      jobs.length > 0 && [
        h(".bar.cluster.spread.job-filters", tabs, h(".cluster", box, order)),
        shown.length ? list(shown, row, "ul.card.items.jobs") : placeholder("No posting matches."),
        h(".cluster.spread.after", source, calendar && download(calendar, "Dates for your calendar", "button.quiet")),
      ],
      !jobs.length && !files.reading.length && invitation(),
    ];
  }

  const body = live(load, draw);
  const profile = h("a.button", { href: address("jobs", "profile") }, icon("person"), "Your profile");
  const adding = [profile, pasteButton("posting"), addButton("inbox/jobs", "Add postings")];
  return [heading("Jobs", "Postings by how well your CV meets them.", adding), body];
}

const count = (jobs, status) => jobs.filter((job) => !status || job.status === status).length;

function chosen(jobs, { status, order, words }) {
  const wanted = words.toLowerCase().split(/\s+/);
  const textOf = (job) => joined(job.title, job.company, job.location, job.notes).toLowerCase();
  const { key } = Object.hasOwn(ORDERS, order) ? ORDERS[order] : ORDERS.fit;
  return jobs
    .filter((job) => (!status || job.status === status) && wanted.every((word) => textOf(job).includes(word)))
    .sort((one, other) => key(one).localeCompare(key(other)));
}

function row(job) {
  const href = address("jobs", job.short_id);
  const reminder = ([kind, words]) =>
    h("p.facts.warn", words, " ", kind === "follow_up" && followUpButton(job, "See its draft", "button.link"));
  const lines = [
    h("p.facts", joined(job.company, job.location, job.pay), job.link && [" · ", webLink(job.link)]),
    h("p.facts", datesOf(job)),
    job.notes && prose("p.soft.small.clamp", job.notes),
    job.capped_by.length > 0 && !job.dates.sent_on && h("p.facts.clamp", `Fit capped by: ${job.capped_by.join("; ")}`),
    noteOf(job) && h("p.facts.warn", message(noteOf(job))),
    Object.entries(job.reminders).map(reminder),
    working(job.work),
  ];
  const track = () => call("application", { job_id: job.short_id }).then(editTracking);
  const items = [{ symbol: "calendar", label: "Dates and notes…", run: track }];
  const link = h("a.row-link.stretched", { href, key: href, dir: "auto" }, titleOf(job));
  const menu = fileActions(job.path ?? job.id, { items });
  return h("li.linked", fit(job.fit), h("", link, lines), h("span.row.ends", statusButton(job), menu));
}

function invitation() {
  const text = "Drop a posting here as a PDF, a saved web page or text, or paste it from a job board.";
  return empty(
    "jobs",
    "No postings yet",
    text,
    pasteButton("posting", "button.primary"),
    addButton("inbox/jobs", "Add postings"),
  );
}

function cvInvitation() {
  const words = h("p", "Add your CV, and each posting gets its match and a letter that claims only what the CV says.");
  return notice("info", words, actions(addButton("inbox/profile", "Add a CV"), pasteButton("cv")));
}
