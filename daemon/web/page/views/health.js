// The fix queue, evaluations over time, coverage, and Coach Mode's switch.

import { call } from "../api.js";
import { h, message, redraw } from "../dom.js";
import { counted, day, joined, moment, number, percent, plain, shortPath } from "../format.js";
import { live } from "../live.js";
import { address } from "../routing.js";
import { cite } from "../viewer.js";
import { action, select, toast } from "../widgets/controls.js";
import { disclosure, heading, list, placeholder, section, table } from "../widgets/layout.js";
import { badge, figure } from "../widgets/status.js";
import { evaluations } from "./evaluations.js";

const FIRST_TASKS = 6;
const GROUPS = { broken: ["broken", "bad"], upkeep: ["upkeep", "warn"], growth: ["idea", "plain"] };
const COACH_MODES = { auto: "As the desk", on: "On", off: "Off" };

export function healthView() {
  const facts = h("");
  // One request serves two places.
  function drawQueue([health, settings]) {
    redraw(facts, drawFacts(health, settings, refresh));
    return [figures(health), fixQueue(health.fix_queue)];
  }
  function refresh() {
    coach.refresh();
    queue.refresh();
  }
  const loadCoach = () => call("coach");
  const coach = live(loadCoach, (settings) => coachSwitch(settings, refresh));
  const queue = live(() => Promise.all([call("health"), loadCoach()]), drawQueue);
  const evals = live(() => call("eval_history"), evaluations);
  return [heading("Health", "What would make the answers better, the most useful first.", coach), queue, evals, facts];
}

function coachSwitch({ global_mode_default: mode }, refresh) {
  const isOn = mode === "coach";
  const toggle = () => call("coach", { mode: isOn ? "off" : "on" }).then(refresh);
  const title = "Adds up to three suggestions to each answer";
  const attributes = { key: "coach", role: "switch", "aria-checked": isOn, title };
  return action("button.switch", attributes, toggle, h("span.track"), "Coach Mode");
}

function figures({ projects, failures, stale, not_found: unanswered }) {
  const documents = projects.reduce((sum, each) => sum + each.documents, 0);
  const [days, old] = Object.entries(stale.older_than_days)[0];
  const all = [
    figure("div", documents, "Documents"),
    figure("div", failures.filter((each) => !each.resolved).length, "Failed files", "bad"),
    figure("div", old, `Over ${days} days old`),
    figure("div", unanswered.length, "Unanswered"),
  ];
  return h(".card", h(".stages", all));
}

function fixQueue(queue) {
  const tasks = Object.keys(GROUPS).flatMap((group) => queue.filter((each) => each.group === group));
  const nothing = "Nothing needs fixing. Failed files, stale notes and unanswered questions will show here.";
  if (!tasks.length) return section("Fix queue", placeholder(nothing));
  const rest = tasks.slice(FIRST_TASKS);
  const more = disclosure("tasks", `${number(rest.length)} more`, list(rest, task, "ul.items"), "details.rest");
  const body = h(".card", list(tasks.slice(0, FIRST_TASKS), task, "ul.items"), rest.length > 0 && more);
  return section("Fix queue", body, h("span.muted", counted(tasks.length, "task")));
}

function task({ id, group, kind, reason, action: advice, target, project, files }) {
  const file = (source) => h("li", cite("button.link", { source }, { key: `${id} ${source}` }, shortPath(source)));
  const retry = [" ", h("a", { href: address("desk", null, { state: "failed" }) }, "Retry on the desk")];
  const asking = { q: target, project: project?.includes(", ") ? null : project, ask: "1", again: "1" };
  const askAgain = [" ", h("a", { href: address("search", null, asking) }, "Ask again")];
  const text = [
    h("p", h("strong", message(plain(reason))), project && h("span.muted", ` · ${plain(project)}`)),
    h("p.soft", message(advice), kind === "ingestion" && retry, kind === "wrong_answer" && askAgain),
    files.length > 0 && disclosure(id, files.length > 1 ? "Files" : "File", list(files, file, "ul.paths.small")),
  ];
  return h("li.task", badge(...GROUPS[group]), h("", text));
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
  const listing = (title, columns, rows) => rows.length > 0 && section(title, table(columns, rows));
  const measures = { Documents: "figure", "Searches this week": "figure", Found: "figure", "Coach Mode": "figure" };
  const asked = { Question: "main", Times: "figure", "Last asked": "figure" };
  return [
    listing("Projects", { Project: "main", ...measures }, projects.map(coverage)),
    listing("Asked, but not found", asked, unanswered.map(question)),
    listing("Index runs", { Started: "main", Read: "figure", Failed: "figure", Status: "" }, runs.slice(0, 5).map(run)),
  ];
}

function projectMode(project, { per_project_mode: modes }, refresh) {
  const own = Object.entries(modes).find(([name]) => name.toLowerCase() === project.toLowerCase())?.[1];
  const value = { coach: "on", boring: "off" }[own] ?? "auto";
  const onchange = ({ target }) =>
    call("coach", { project, mode: target.value }).then(refresh, (error) => toast(error.message, "bad"));
  return select({ key: `coach ${project}`, "aria-label": `Coach Mode in ${project}`, value, onchange }, COACH_MODES);
}
