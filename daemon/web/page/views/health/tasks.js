// The fix queue, with the means to do or to dismiss each task.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { baseName, counted, day, folderOf, number, plain } from "../../format.js";
import { changed } from "../../live.js";
import { address } from "../../routing.js";
import { addButton } from "../../uploads.js";
import { cite } from "../../viewer.js";
import { action, toast } from "../../widgets/controls.js";
import { retryFiles } from "../../widgets/failed-file.js";
import { fileActions } from "../../widgets/file-actions.js";
import { folderName } from "../../widgets/folder-picker.js";
import { disclosure, list, placeholder, section } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";
import { confirmButton } from "../decisions/marking.js";
import { linkTo } from "../decisions/naming.js";

const FIRST_TASKS = 6;
const MAX_UNFOLDED = 3;
const GROUPS = { broken: ["broken", "bad"], upkeep: ["upkeep", "warn"], growth: ["idea", "plain"] };
const WANTS_DOCUMENTS = ["not_found", "low_volume", "low_hit_rate"];
const ABOUT_A_QUESTION = ["wrong_answer", "not_found", "repeated_questions"];

/**
 * @param {Api.Health} health
 * @param {Api.Decision[]} decisions Those that the tasks name.
 */
export function fixQueue({ fix_queue: queue, dismissed, file_warnings: warnings }, decisions) {
  const tasks = Object.keys(GROUPS).flatMap((group) => queue.filter((each) => each.group === group));
  const draw = (some) => list(some, (each) => task(each, decisions, warnings), "ul.items");
  const rest = tasks.slice(FIRST_TASKS);
  const more = rest.length > 0 && disclosure("tasks", `${number(rest.length)} more`, draw(rest), "details.rest");
  const nothing = "Nothing needs fixing. Failed files, stale notes and unanswered questions will show here.";
  const put = disclosure(
    "dismissed",
    `${number(dismissed.length)} dismissed`,
    list(dismissed, restorable, "ul.card.items.after"),
    "details.after",
  );
  const body = tasks.length ? h(".card", draw(tasks.slice(0, FIRST_TASKS)), more) : placeholder(nothing);
  const count = tasks.length > 0 && h("span.muted", counted(tasks.length, "task"));
  return section("Fix queue", [body, dismissed.length > 0 && put], count);
}

function title({ kind, reason, project, target }) {
  const words = kind === "not_found" ? `Nothing was found for “${plain(target)}”` : message(plain(reason));
  // A posting or a CV is in no project.
  const place = kind === "ingestion" ? folderName(folderOf(target)) : plain(project ?? "");
  return h("p", h("strong", words), place && h("span.muted", ` · ${place}`));
}

function task(each, decisions, warnings) {
  const { id, group, kind, reason, action: advice } = each;
  async function dismiss() {
    await call("health_dismiss", { task: id });
    undoToast("Task dismissed.", [{ operation: "health_dismiss", request: { task: id, undo: true } }]);
  }
  const text = [
    title(each),
    h("p.soft", kind === "not_found" ? `Add a document that answers it. ${reason}` : message(advice)),
    each.decisions.length ? decisionList(each, decisions) : fileList(each, warnings),
    h(".means.cluster.small", means(each), action("button.link", { key: `dismiss ${id}` }, dismiss, "Dismiss")),
  ];
  const menu = kind === "ingestion" && fileActions(each.target);
  return h("li.task", badge(GROUPS[group][0], GROUPS[group][1]), h("", text), menu);
}

function means({ id, kind, target, project }) {
  const projects = project?.split(", ") ?? [];
  const typed = projects.length > 1 ? projects.map((name) => ` project:"${name}"`).join("") : "";
  const asking = { q: target + typed, project: !typed && project, ask: "1" };
  const link = (label, href) => h("a", { href, key: `${label} ${id}` }, label);
  const button = (label, work, news) => {
    const run = () => work().then(() => [toast(news), changed()]);
    return action("button.link", { key: `${label} ${id}` }, run, label);
  };
  const keep = () => call("question_keep", { query: target, project: projects });
  const folder = projects.length === 1 && project !== "default" ? `inbox/library/${project}` : "inbox/library";
  return [
    kind === "ingestion" && action("button.link", { key: `Retry ${id}` }, () => retryFiles([target]), "Retry"),
    WANTS_DOCUMENTS.includes(kind) && addButton(folder, "Add documents", "button.link"),
    kind === "repeated_questions" && button("Keep answered", keep, "This question is now kept answered."),
    ABOUT_A_QUESTION.includes(kind) &&
      link(kind === "wrong_answer" ? "Ask again" : "Open the question", address("search", null, asking)),
  ];
}

function decisionList({ id, kind, decisions: ids }, known) {
  const decisions = ids.flatMap((wanted) => known.filter((each) => each.id === wanted));
  function row(decision) {
    const words = h("", h("span.clamp", linkTo(decision)), h("small", day(decision.decision_date)));
    return h("li.row.spread", words, kind === "staleness" && confirmButton(decision, "button.quiet"));
  }
  return subjects(id, "Decisions", decisions, row);
}

function fileList({ id, kind, files }, warnings) {
  function row(source) {
    const said = kind === "warning" ? (warnings.find((each) => each.path === source)?.warnings ?? []) : [];
    const link = cite("button.link", { source }, { key: `${id} ${source}` }, baseName(source));
    const place = h("span.muted", ` · ${folderName(folderOf(source))}`);
    const remarks = said.map((text) => h("small", message(text)));
    return h("li.row.spread", h("", link, place, remarks), fileActions(source));
  }
  return subjects(id, "Files", files, row);
}

function subjects(key, label, items, row) {
  const rows = items.length > 0 && list(items, row, "ul.paths.small");
  return items.length > MAX_UNFOLDED ? disclosure(key, label, rows) : rows;
}

function restorable(each) {
  const restore = () => call("health_dismiss", { task: each.id, undo: true }).then(changed);
  return h("li", h("", title(each)), action("button", { key: `restore ${each.id}` }, restore, "Put back"));
}
