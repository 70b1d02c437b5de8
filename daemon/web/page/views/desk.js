// The desk, live: the backlog, what failed, and each file's state.

import { backlog, call, desk } from "../api.js";
import { h, message } from "../dom.js";
import { baseName, capital, counted, duration, folderOf, joined, moment, number, plain, size } from "../format.js";
import { icon } from "../icons.js";
import { changed, live } from "../live.js";
import { progress } from "../progress.js";
import { setAddress } from "../routing.js";
import { addDocumentsButton } from "../uploads.js";
import { cite } from "../viewer.js";
import { action, filterBox, inFull, moreButton, toast } from "../widgets/controls.js";
import { causeOf, nextSteps, retryFiles } from "../widgets/failed-file.js";
import { fileActions } from "../widgets/file-actions.js";
import { empty, heading, list, placeholder, section, table } from "../widgets/layout.js";
import { badge, figure, meter, notices } from "../widgets/status.js";
import { foldersSection } from "./folders.js";

const STEP = 25;
const MAX_FILES = 1000;
const MAX_FAILURES = 5;
const TONES = { processing: "info", failed: "bad" };

/** @param {Options} options */
export function deskView(options) {
  /** @type {any} */
  const state = Object.hasOwn(desk.status?.counts ?? {}, options.state) ? options.state : null;
  const filter = { state, name: options.name ?? "", limit: STEP };

  function narrow(change) {
    Object.assign(filter, { limit: STEP }, change);
    setAddress("desk", null, { state: filter.state, name: filter.name });
    summary.refresh();
    results.refresh();
  }

  function drawTop([status, chosen]) {
    files.hidden = !status || !Object.values(status.counts).some(Boolean);
    const text = "Drag documents, a question, a job posting or your CV onto this page. Each shows here as it is read.";
    const invitation = empty("desk", "Nothing on the desk yet", text, addDocumentsButton());
    const body = files.hidden ? invitation : drawSummary(status, chosen, narrow);
    return status && [notices("warn", status.warnings), body];
  }

  function drawResults([{ items, total }, activities]) {
    const more = () => narrow({ limit: Math.min(filter.limit * 4, MAX_FILES) });
    const hasMore = items.length < Math.min(total, MAX_FILES);
    return [drawFiles(items, activities ?? []), hasMore && moreButton(`Show more of ${number(total)}`, more)];
  }

  const controls = live(async () => desk.status?.paused, pauseButton);
  const summary = live(async () => [desk.status, filter.state], drawTop);
  const loadFailures = () => call("recent_files", { state: "failed", limit: MAX_FAILURES });
  const failures = live(loadFailures, (found) => drawFailures(found, narrow));
  const results = live(async () => [await call("recent_files", filter), desk.status?.working_on], drawResults);
  const named = { "aria-label": "Filter files by name", maxlength: 200, value: filter.name };
  const box = filterBox("Filter by name", (name) => narrow({ name }), named);
  const files = section("Files", results, box);
  return [heading("Desk", plain(desk.status?.desk ?? ""), controls), summary, failures, files, foldersSection()];
}

function pauseButton(isPaused) {
  const toggle = () => call(isPaused ? "resume" : "pause").then(changed);
  return action("button", { key: "pause" }, toggle, icon(isPaused ? "play" : "pause"), isPaused ? "Resume" : "Pause");
}

function drawSummary(status, chosen, narrow) {
  const stage = ([state, count]) => {
    const onclick = () => narrow({ state: state === chosen ? null : state });
    const attributes = { key: state, "aria-pressed": state === chosen, title: `Show only ${state} files`, onclick };
    return figure("button", count, capital(state), TONES[state], attributes);
  };
  const left = backlog(status);
  const library = `${counted(status.documents, "document")} in ${counted(status.chunks, "passage")}`;
  const doing = progress(status);
  const outlook = left
    ? drawBacklog(status, left)
    : h("p.muted", `${doing?.long ?? (status.paused ? "Paused." : "Up to date.")} The library has ${library}.`);
  return h(".card", h(".stages", Object.entries(status.counts).map(stage)), h(".backlog", outlook));
}

/** @type {(status: Api.Status, left: number) => Child} */
function drawBacklog({ indexing, paused, seconds_left: seconds, unseen_files: unseen, unembedded_chunks: due }, left) {
  const time = paused ? "paused" : seconds != null && `about ${duration(seconds)} left`;
  const reach = joined(
    `${counted(indexing.found, "file")} found${unseen ? " so far" : ""}`,
    `${number(indexing.by_keyword)} searchable by keyword`,
    `${number(indexing.by_meaning)} by meaning`,
  );
  return [
    meter(indexing.share_done ?? 0, "Work done"),
    h("p", joined(`${counted(left, "file")} to go`, due && `${counted(due, "passage")} to index`, time)),
    h("p.muted.small", reach),
  ];
}

function retryButton(paths, label, name = label) {
  const retry = () => retryFiles(paths);
  return action("button", { key: `retry ${paths}`, "aria-label": name }, retry, icon("retry"), label);
}

function readAgain(path) {
  const run = () => call("reindex", { paths: [path] }).then(changed, (error) => toast(inFull(error), "bad"));
  return { symbol: "retry", label: "Read again", run };
}

function drawFailures({ items, total }, narrow) {
  if (!total) return null;
  const failure = ({ path, error }) => {
    const name = [h("strong", baseName(path)), " "];
    const words = [h("p", name, h("span.muted", folderOf(path))), h("p.soft", causeOf(path, error))];
    return h("li", h(".failed-file", words, nextSteps(path, error)));
  };
  const rest = h("button.more", { onclick: () => narrow({ state: "failed" }) }, `List all ${number(total)} below`);
  const body = [list(items, failure, "ul.card.items.failures"), total > items.length && rest];
  return section("Could not be read", body, total > 1 && retryButton([], "Retry all"));
}

function drawFiles(items, activities) {
  if (!items.length) return placeholder("No file matches.");
  const row = ({ path, state, handler, error, warnings: remarks, size: bytes, started_at: started }) => {
    const isReadable = state === "processed" && handler.includes("library");
    const doing = state !== "processed" && activities.find((each) => each.path === path)?.doing;
    const name = isReadable
      ? cite("button.link.name", { source: path }, {}, baseName(path))
      : h("span.name", baseName(path));
    const remark = (text) => h("small.warn", message(plain(text)));
    return [
      [name, h("small", folderOf(path)), error && h("small.bad", causeOf(path, error)), remarks.map(remark)],
      [badge(state), doing && h("small", doing), error && retryButton([path], "Retry", `Retry ${baseName(path)}`)],
      size(bytes),
      started && moment(new Date(started * 1000).toISOString()),
      fileActions(path, { items: [state === "processed" && readAgain(path)] }),
    ];
  };
  return table(
    { File: "main", State: "state", Size: "figure minor", Read: "figure minor", Actions: "tools" },
    items.map(row),
  );
}
