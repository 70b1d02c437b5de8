// The desk, live: the backlog, what failed, and each file's state.

import { call } from "../api.js";
import { h, message } from "../dom.js";
import { addDocumentsButton } from "../dropping.js";
import { icon } from "../icons.js";
import { backlog, changed, desk, live } from "../live.js";
import { note } from "../routing.js";
import { cite } from "../viewer.js";
import { action, badge, empty, heading, meter, notice, section, table, toast } from "../widgets.js";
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
} from "../words.js";

const STEP = 25;
const MAX_FAILURES = 5;

export function deskView(options) {
  const [controls, summary, failures, list, folders] = Array.from({ length: 5 }, () => h(""));
  const filter = { state: options.state ?? null, name: "", limit: STEP };
  const box = h("input", {
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter files by name",
    maxlength: 200,
  });
  const files = section("Files", box, list);

  function narrow(change) {
    Object.assign(filter, change);
    note("desk", null, { state: filter.state });
    refreshSummary();
    refreshList();
  }

  box.addEventListener("input", () => narrow({ name: box.value, limit: STEP }));
  live(controls, async () => desk.status?.paused, pauseButton);
  const refreshSummary = live(
    summary,
    async () => [desk.status, filter.state],
    ([status, chosen]) => {
      files.hidden = !status || !Object.values(status.counts).some(Boolean);
      return status && (files.hidden ? invitation(status) : drawSummary(status, chosen, narrow));
    },
  );
  live(
    failures,
    () => call("recent_files", { state: "failed", limit: MAX_FAILURES }),
    (found) => drawFailures(found, narrow),
  );
  const refreshList = live(
    list,
    async () => [await call("recent_files", filter), desk.status?.working_on],
    ([found, activities]) => [
      drawFiles(found.items, activities ?? []),
      found.total > found.items.length &&
        found.items.length < 1000 &&
        h(
          "button.more",
          { key: "more", onclick: () => narrow({ limit: Math.min(filter.limit * 4, 1000) }) },
          `Show more of ${number(found.total)}`,
        ),
    ],
  );
  live(folders, async () => desk.status?.folders.filter((each) => each.kind !== "desk") ?? [], drawFolders);
  return [heading("Desk", plain(desk.status?.desk ?? ""), controls), summary, failures, files, folders];
}

function pauseButton(isPaused) {
  const toggle = () => call(isPaused ? "resume" : "pause").then(changed);
  return action("button", { key: "pause" }, toggle, icon(isPaused ? "play" : "pause"), isPaused ? "Resume" : "Pause");
}

const warnings = (status) => status.warnings.map((warning) => notice("warn", message(warning)));

function invitation(status) {
  const text =
    "Drag documents, a question, a job posting or your CV onto this page, or copy them into the `inbox` folder. Each shows here as it is read.";
  return [warnings(status), empty("desk", "Nothing on the desk yet", text, addDocumentsButton())];
}

function drawSummary(status, chosen, narrow) {
  const stage = ([state, count]) => {
    const onclick = () => narrow({ state: state === chosen ? null : state, limit: STEP });
    const attributes = { key: state, "aria-pressed": state === chosen, title: `Show only ${state} files`, onclick };
    return h(
      `button.stage.${count ? state : "none"}`,
      attributes,
      h("strong", number(count)),
      h("span", capital(state)),
    );
  };
  const left = backlog(status);
  const all = left + status.counts.processed + status.counts.failed;
  const time = status.paused ? "paused" : status.seconds_left != null && `about ${duration(status.seconds_left)} left`;
  const embedding = status.unembedded_chunks && `${counted(status.unembedded_chunks, "passage")} to embed`;
  const progress = left
    ? [meter(1 - left / all, "Files handled"), h("p", joined(`${counted(left, "file")} to go`, embedding, time))]
    : h(
        "p.muted",
        `${status.paused ? "Paused" : "Up to date"}. The library has ${counted(status.documents, "document")} in ${counted(status.chunks, "passage")}.`,
      );
  return [
    warnings(status),
    h(".card", h(".stages", Object.entries(status.counts).map(stage)), h(".backlog", progress)),
  ];
}

function retryButton(paths, label, name = label) {
  async function retry() {
    toast(`Queued ${counted((await call("retry", { paths })).queued, "file")} again.`);
    changed();
  }
  return action("button", { key: `retry ${paths}`, "aria-label": name }, retry, icon("retry"), label);
}

/** The message begins with the file's name, which stands above it already. */
const cause = (path, error) => plain(error.message).replace(`${baseName(path)} `, "It ");

function drawFailures({ items, total }, narrow) {
  if (!total) return null;
  const failure = ({ path, error }) =>
    h(
      "li",
      h(
        "",
        h(
          "p",
          h("strong", baseName(path)),
          " ",
          badge(spaced(error.type), "bad"),
          " ",
          h("span.muted", folderOf(path)),
        ),
        h("p.soft", message(cause(path, error))),
      ),
      retryButton([path], "Retry", `Retry ${baseName(path)}`),
    );
  const rest =
    total > items.length &&
    h("button.more", { onclick: () => narrow({ state: "failed", limit: STEP }) }, `List all ${number(total)} below`);
  return section(
    "Could not be read",
    total > 1 && retryButton([], "Retry all"),
    h("ul.card.items.failures", items.map(failure)),
    rest,
  );
}

function drawFiles(items, activities) {
  if (!items.length) return h("p.muted", "No file matches.");
  const row = ({ path, state, handler, error, warnings: remarks, size: bytes, started_at: started }) => {
    const isReadable = state === "processed" && handler.includes("library");
    const doing = activities.find((each) => each.path === path)?.doing;
    return [
      [
        isReadable ? cite("button.link.name", { source: path }, {}, baseName(path)) : h("span.name", baseName(path)),
        h("small", folderOf(path)),
        [error && cause(path, error), ...remarks]
          .filter(Boolean)
          .map((text) => h(error ? "small.bad" : "small.warn", message(plain(text)))),
      ],
      [badge(state), doing && h("small", doing), error && retryButton([path], "Retry", `Retry ${baseName(path)}`)],
      size(bytes),
      started && moment(new Date(started * 1000).toISOString()),
    ];
  };
  return table(
    [
      ["File", "main"],
      ["State", "state"],
      ["Size", "figure minor"],
      ["Read", "figure minor"],
    ],
    items.map(row),
  );
}

function drawFolders(folders) {
  const row = ({ path, kind, project, offline }) => [
    shortPath(path),
    plain(project ?? ""),
    offline ? badge("offline", "warn") : badge(kind),
  ];
  return (
    folders.length > 0 &&
    section("Other folders", null, table([["Folder", "main"], "Project", "Kind"], folders.map(row)))
  );
}
