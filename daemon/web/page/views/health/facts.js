// Projects with their Coach Mode, the questions that found nothing, and what was read and passed over.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { day, joined, moment, number, percent, plain, shortPath } from "../../format.js";
import { changed } from "../../live.js";
import { projectTitle } from "../../projects.js";
import { address } from "../../routing.js";
import { cite } from "../../viewer.js";
import { inFull, select, toast } from "../../widgets/controls.js";
import { section, table } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

const MAX_ROWS = 5;
const COACH_MODES = { auto: "As the desk", on: "On", off: "Off" };
const PAUSES = [0, 1, 3, 7, 14, 30];

const setCoach = (request) => call("coach", request).then(changed, (error) => toast(inFull(error), "bad"));
const listing = (title, columns, rows, aside) => rows.length > 0 && section(title, table(columns, rows), aside);

/**
 * @param {Api.Health} health
 * @param {Api.CoachSettings} coach
 * @returns {Child}
 */
export function drawFacts({ projects, not_found: unanswered, index_runs: runs, stale, skipped }, coach) {
  const coverage = ({ project, documents, searches, hit_rate: rate }) => [
    projectTitle(project),
    number(documents),
    number(searches),
    percent(rate),
    projectMode(project, coach),
  ];
  const question = ({ query, project, count, last_asked_at: at }) => [
    h(
      "a",
      { href: address("search", null, { q: query, ask: "1", project: !project?.includes(", ") && project }) },
      query,
    ),
    number(count),
    day(at),
  ];
  const run = (each) => [
    joined(moment(each.started_at), each.project && plain(each.project)),
    number(each.files_indexed),
    number(each.files_failed),
    badge(each.status),
  ];
  const old = ({ source, source_date: date }) => [cite("button.link", { source }, {}, shortPath(source)), day(date)];
  const passed = ({ folder, reason, count }) => [`${plain(folder)}: ${reason}`, number(count)];
  const measures = { Documents: "figure", "Searches this week": "figure", Found: "figure", "Coach Mode": "figure" };
  const asked = { Question: "main", Times: "figure", "Last asked": "figure" };
  const read = { Started: "main", Read: "figure", Failed: "figure", Status: "" };
  return [
    listing("Projects", { Project: "main", ...measures }, projects.map(coverage), pause(coach)),
    listing("Asked, but not found", asked, unanswered.map(question)),
    listing("The oldest sources", { File: "main", Dated: "figure" }, stale.oldest.slice(0, MAX_ROWS).map(old)),
    listing("Index runs", read, runs.slice(0, MAX_ROWS).map(run)),
    listing("Passed over", { Why: "main", Files: "figure" }, skipped.map(passed)),
  ];
}

function projectMode(project, { per_project_mode: modes }) {
  const own = Object.entries(modes).find(([name]) => name.toLowerCase() === project.toLowerCase())?.[1];
  const value = { coach: "on", boring: "off" }[own] ?? "auto";
  const onchange = ({ target }) => setCoach({ project, mode: target.value });
  return select({ key: `coach ${project}`, "aria-label": `Coach Mode in ${project}`, value, onchange }, COACH_MODES);
}

function pause({ coach_cooldown_days: days }) {
  const label = (count) => (count ? `after ${count} ${count === 1 ? "day" : "days"}` : "with every answer");
  const choices = [...new Set([...PAUSES, days])].sort((one, other) => one - other).map((n) => [`${n}`, label(n)]);
  const onchange = ({ target }) => setCoach({ cooldown_days: Number(target.value) });
  return h(
    "label.cluster.muted.small",
    "Repeat a kind of tip",
    select({ key: "pause", value: `${days}`, onchange }, choices),
  );
}
