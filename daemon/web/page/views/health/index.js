// The fix queue, evaluations, marked answers, coverage, and Coach Mode's switch.

import { call } from "../../api.js";
import { h, redraw } from "../../dom.js";
import { changed, live } from "../../live.js";
import { loadCatalog, projectTitle } from "../../projects.js";
import { setAddress } from "../../routing.js";
import { action, select } from "../../widgets/controls.js";
import { heading } from "../../widgets/layout.js";
import { figure } from "../../widgets/status.js";
import { evaluations } from "./evaluations.js";
import { drawFacts } from "./facts.js";
import { markedAnswers } from "./marks.js";
import { fixQueue } from "./tasks.js";

/** @param {Options} options */
export function healthView({ project = "" }) {
  const facts = h("");
  async function load() {
    const within = { project: project ? [project] : [] };
    const [health, coach] = await Promise.all([call("health", within), call("coach"), loadCatalog()]);
    const wanted = new Set([...health.fix_queue, ...health.dismissed].flatMap((each) => each.decisions));
    const { items } = wanted.size ? await call("decisions", within) : { items: [] };
    return { health, coach, decisions: items.filter((each) => wanted.has(each.id)) };
  }
  // One request serves two places.
  function draw({ health, coach, decisions }) {
    redraw(facts, drawFacts(health, coach));
    return [figures(health), fixQueue(health, decisions)];
  }
  function projectMenu(names) {
    function onchange({ target }) {
      project = target.value;
      setAddress("health", null, { project });
      queue.refresh();
    }
    const choices = [...new Set([...names, project])].filter(Boolean).map((name) => [name, projectTitle(name)]);
    const attributes = { key: "project", "aria-label": "Project", value: project, onchange };
    return (names.length > 1 || project) && select(attributes, [["", "All projects"], ...choices]);
  }
  const queue = live(load, draw);
  const menu = live(
    async () => (await loadCatalog()).projects.map((each) => each.name),
    projectMenu,
    h(".project-menu"),
  );
  const coach = live(() => call("coach"), coachSwitch);
  const lead = "What would make the answers better, the most useful first.";
  return [heading("Health", lead, menu, coach), queue, evaluations(), markedAnswers(), facts];
}

function coachSwitch({ global_mode_default: mode }) {
  const isOn = mode === "coach";
  const toggle = () => call("coach", { mode: isOn ? "off" : "on" }).then(changed);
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
