// The desk, live: the backlog, what failed, and each file's state.

import { backlog, call, desk } from "../api.js";
import { h, message } from "../dom.js";
import {
  baseName,
  capital,
  counted,
  duration,
  folderOf,
  joined,
  moment,
  number,
  plain,
  shortPath,
  size,
  spaced,
} from "../format.js";
import { icon } from "../icons.js";
import { changed, live } from "../live.js";
import { setAddress } from "../routing.js";
import { addDocumentsButton } from "../uploads.js";
import { cite } from "../viewer.js";
import { action, filterBox, moreButton, toast } from "../widgets/controls.js";
import { empty, heading, list, section, table } from "../widgets/layout.js";
import { badge, figure, meter, notices } from "../widgets/status.js";

const STEP = 25;
const MAX_FILES = 1000;
const MAX_FAILURES = 5;
const TONES = { processing: "info", failed: "bad" };

export function deskView(options) {
  const filter = { state: options.state ?? null, name: "", limit: STEP };

  function narrow(change) {
    Object.assign(filter, { limit: STEP }, change);
    setAddress("desk", null, { state: filter.state });
    summary.refresh();
    results.refresh();
  }

  function drawTop([status, chosen]) {
    files.hidden = !status || !Object.values(status.counts).some(Boolean);
    const text =
      "Drag documents, a question, a job posting or your CV onto this page, or copy them into the `inbox` folder. Each shows here as it is read.";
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
  const named = { "aria-label": "Filter files by name", maxlength: 200 };
  const box = filterBox("Filter by name", (name) => narrow({ name }), named);
  const files = section("Files", results, box);
  const folders = live(async () => desk.status?.folders.filter((each) => each.kind !== "desk") ?? [], drawFolders);
  return [heading("Desk", plain(desk.status?.desk ?? ""), controls), summary, failures, files, folders];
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
  const all = left + status.counts.processed + status.counts.failed;
  const time = status.paused ? "paused" : status.seconds_left != null && `about ${duration(status.seconds_left)} left`;
  const embedding = status.unembedded_chunks && `${counted(status.unembedded_chunks, "passage")} to embed`;
  const library = `${counted(status.documents, "document")} in ${counted(status.chunks, "passage")}`;
  const progress = left
    ? [meter(1 - left / all, "Files handled"), h("p", joined(`${counted(left, "file")} to go`, embedding, time))]
    : h("p.muted", `${status.paused ? "Paused" : "Up to date"}. The library has ${library}.`);
  return h(".card", h(".stages", Object.entries(status.counts).map(stage)), h(".backlog", progress));
}

function retryButton(paths, label, name = label) {
  async function retry() {
    toast(`Queued ${counted((await call("retry", { paths })).queued, "file")} again.`);
    changed();
  }
  return action("button", { key: `retry ${paths}`, "aria-label": name }, retry, icon("retry"), label);
}

const retryFile = (path) => retryButton([path], "Retry", `Retry ${baseName(path)}`);

/** The message begins with the file's name, which stands above it already. */
const cause = (path, error) => plain(error.message).replace(`${baseName(path)} `, "It ");

function drawFailures({ items, total }, narrow) {
  if (!total) return null;
  const failure = ({ path, error }) => {
    const name = [h("strong", baseName(path)), " ", badge(spaced(error.type), "bad"), " "];
    const words = [h("p", name, h("span.muted", folderOf(path))), h("p.soft", message(cause(path, error)))];
    return h("li", h("", words), retryFile(path));
  };
  const rest = h("button.more", { onclick: () => narrow({ state: "failed" }) }, `List all ${number(total)} below`);
  const body = [list(items, failure, "ul.card.items.failures"), total > items.length && rest];
  return section("Could not be read", body, total > 1 && retryButton([], "Retry all"));
}

function drawFiles(items, activities) {
  if (!items.length) return h("p.muted", "No file matches.");
  const row = ({ path, state, handler, error, warnings: remarks, size: bytes, started_at: started }) => {
    const isReadable = state === "processed" && handler.includes("library");
    const doing = activities.find((each) => each.path === path)?.doing;
    const name = isReadable
      ? cite("button.link.name", { source: path }, {}, baseName(path))
      : h("span.name", baseName(path));
    const remark = (text) => text && h(error ? "small.bad" : "small.warn", message(plain(text)));
    return [
      [name, h("small", folderOf(path)), [error && cause(path, error), ...remarks].map(remark)],
      [badge(state), doing && h("small", doing), error && retryFile(path)],
      size(bytes),
      started && moment(new Date(started * 1000).toISOString()),
    ];
  };
  return table({ File: "main", State: "state", Size: "figure minor", Read: "figure minor" }, items.map(row));
}

function drawFolders(folders) {
  const kindOf = ({ kind, offline }) => (offline ? badge("offline", "warn") : badge(kind));
  function nameOf({ path, skipped_endings: endings }) {
    const counts = Object.entries(endings).map(([ending, count]) => `${number(count)} ${plain(ending)}`);
    return [shortPath(path), counts.length > 0 && h("small", `Passed over: ${counts.join(", ")}`)];
  }
  const rows = folders.map((folder) => [nameOf(folder), plain(folder.project ?? ""), kindOf(folder)]);
  return rows.length > 0 && section("Other folders", table({ Folder: "main", Project: "", Kind: "" }, rows));
}
