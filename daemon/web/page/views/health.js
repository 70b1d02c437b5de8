// The fix queue, evaluations over time, coverage, and Coach Mode's switch.

import { call } from "../api.js";
import { h, message, redraw } from "../dom.js";
import { live } from "../live.js";
import { address } from "../routing.js";
import { cite } from "../viewer.js";
import { action, badge, heading, section, select, table, toast } from "../widgets.js";
import { counted, day, joined, moment, number, percent, plain, shortPath } from "../words.js";
import { evaluations } from "./evaluations.js";

const FIRST_TASKS = 6;
const GROUPS = {
  broken: ["broken", "bad"],
  upkeep: ["upkeep", "warn"],
  growth: ["idea", "plain"],
};

export function healthView() {
  const [coach, queue, evals, facts] = Array.from({ length: 4 }, () => h(""));
  const refreshCoach = live(
    coach,
    () => call("coach"),
    (settings) => coachSwitch(settings, refresh),
  );
  // One request serves two places.
  const refreshQueue = live(
    queue,
    () => Promise.all([call("health"), call("coach")]),
    ([health, settings]) => {
      redraw(facts, drawFacts(health, settings, refresh));
      return [figures(health), fixQueue(byGroup(health.fix_queue))];
    },
  );
  live(
    evals,
    () => call("eval_history"),
    ({ runs }) => evaluations(runs),
  );
  function refresh() {
    refreshCoach();
    refreshQueue();
  }
  return [heading("Health", "What would make the answers better, the most useful first.", coach), queue, evals, facts];
}

function coachSwitch({ global_mode_default: mode }, refresh) {
  const isOn = mode === "coach";
  const toggle = () => call("coach", { mode: isOn ? "off" : "on" }).then(refresh);
  const title = "Adds up to three suggestions to each answer";
  return action(
    "button.switch",
    { key: "coach", role: "switch", "aria-checked": isOn, title },
    toggle,
    h("span.track"),
    "Coach Mode",
  );
}

function figures({ projects, failures, stale, not_found: unanswered }) {
  const figure = (count, label, tone) =>
    h(`.stage.${count ? tone : "none"}`, h("strong", number(count)), h("span", label));
  const [days, old] = Object.entries(stale.older_than_days)[0];
  return h(
    ".card",
    h(
      ".stages",
      figure(
        projects.reduce((sum, each) => sum + each.documents, 0),
        "Documents",
        "plain",
      ),
      figure(failures.filter((each) => !each.resolved).length, "Failed files", "failed"),
      figure(old, `Over ${days} days old`, "plain"),
      figure(unanswered.length, "Unanswered", "plain"),
    ),
  );
}

function byGroup(tasks) {
  return Object.keys(GROUPS).flatMap((group) => tasks.filter((each) => each.group === group));
}

function fixQueue(tasks) {
  if (!tasks.length)
    return section(
      "Fix queue",
      null,
      h(
        "p.card.padded.muted",
        "Nothing needs fixing. Failed files, stale notes and unanswered questions will show here.",
      ),
    );
  const rest = tasks.slice(FIRST_TASKS);
  const more =
    rest.length > 0 &&
    h(
      "details.rest",
      { key: "tasks" },
      h("summary", { key: "rest" }, `${number(rest.length)} more`),
      h("ul.items", rest.map(task)),
    );
  return section(
    "Fix queue",
    h("span.muted", counted(tasks.length, "task")),
    h(".card", h("ul.items", tasks.slice(0, FIRST_TASKS).map(task)), more),
  );
}

function task({ id, group, kind, reason, action: advice, project, files }) {
  const file = (source) => h("li", cite("button.link", { source }, { key: `${id} ${source}` }, shortPath(source)));
  const listed =
    files.length > 0 &&
    h(
      "details",
      { key: id },
      h("summary", { key: `files ${id}` }, files.length > 1 ? "Files" : "File"),
      h("ul.paths", files.map(file)),
    );
  const retry = kind === "ingestion" && [
    " ",
    h("a", { href: address("desk", null, { state: "failed" }) }, "Retry on the desk"),
  ];
  const text = [
    h("p", h("strong", message(plain(reason))), project && h("span.muted", ` · ${plain(project)}`)),
    h("p.soft", message(advice), retry),
  ];
  return h("li.task", badge(...GROUPS[group]), h("", text, listed));
}

function drawFacts({ projects, not_found: unanswered, index_runs: runs }, settings, refresh) {
  const coverage = ({ project, documents, searches, hit_rate: rate }) => [
    plain(project),
    number(documents),
    number(searches),
    percent(rate),
    projectMode(project, settings, refresh),
  ];
  const question = ({ query, count, last_asked_at: at }) => [
    h("a", { href: address("search", null, { q: query, ask: "1" }) }, query),
    number(count),
    day(at),
  ];
  const run = (each) => [
    joined(moment(each.started_at), each.project && plain(each.project)),
    number(each.files_indexed),
    number(each.files_failed),
    badge(each.status),
  ];
  const listing = (title, columns, rows) => rows.length > 0 && section(title, null, table(columns, rows));
  return [
    listing(
      "Projects",
      [
        ["Project", "main"],
        ["Documents", "figure"],
        ["Searches this week", "figure"],
        ["Found", "figure"],
        ["Coach Mode", "figure"],
      ],
      projects.map(coverage),
    ),
    listing(
      "Asked, but not found",
      [
        ["Question", "main"],
        ["Times", "figure"],
        ["Last asked", "figure"],
      ],
      unanswered.map(question),
    ),
    listing(
      "Index runs",
      [["Started", "main"], ["Read", "figure"], ["Failed", "figure"], "Status"],
      runs.slice(0, 5).map(run),
    ),
  ];
}

function projectMode(project, { per_project_mode: modes }, refresh) {
  const own = Object.entries(modes).find(([name]) => name.toLowerCase() === project.toLowerCase())?.[1];
  const onchange = ({ target }) =>
    call("coach", { project, mode: target.value }).then(refresh, (error) => toast(error.message, "bad"));
  const attributes = {
    key: `coach ${project}`,
    "aria-label": `Coach Mode in ${project}`,
    value: { coach: "on", boring: "off" }[own] ?? "auto",
    onchange,
  };
  return select(attributes, [
    ["auto", "As the desk"],
    ["on", "On"],
    ["off", "Off"],
  ]);
}
