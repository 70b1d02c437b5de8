// The filters and options under the search box.

import { all, h } from "../../dom.js";
import { plain } from "../../format.js";
import { live } from "../../live.js";
import { loadCatalog, projectTitle } from "../../projects.js";
import { field, select } from "../../widgets/controls.js";

const TYPING_MS = 900;
const MODES = { "": "Words and meaning", keyword: "Words only", semantic: "Meaning only" };
const ORDERS = { "": "Quick", on: "Reranked" };
const COACHING = { "": "As set", on: "On", off: "Off" };
const NAMES = ["project", "type", "after", "before", "mode", "rerank", "coach"];

/**
 * @param {() => Options} current What is in force.
 * @param {(name: string) => unknown} onChange Called once a filter has a new and complete value.
 */
export function filterBar(current, onChange) {
  let timer;
  const controls = () => /** @type {HTMLInputElement[]} */ (all(element, "[name]"));
  const isNew = ({ name, value, validity }) => validity.valid && value !== (current()[name] ?? "");
  function commit(control) {
    clearTimeout(timer);
    if (control.isConnected && isNew(control)) onChange(control.name);
  }
  // A date field reports a change for each digit, and passes through the years 2, 20 and 202.
  function onchange({ target }) {
    clearTimeout(timer);
    if (target.type === "date") timer = setTimeout(commit, TYPING_MS, target);
    else commit(target);
  }
  const onkeydown = ({ key, target }) => key === "Enter" && target.type === "date" && commit(target);
  const element = live(loadNames, (known) => draw(known, current()), h(".filters", { onchange, onkeydown }));

  /** @returns {Options} */
  function values() {
    const changes = controls().filter(isNew);
    const pairs = [...NAMES.map((name) => [name, current()[name]]), ...changes.map((each) => [each.name, each.value])];
    return Object.fromEntries(pairs);
  }
  return { element, values };
}

async function loadNames() {
  const { projects, types } = await loadCatalog();
  return { projects: projects.map((each) => each.name), types: types.map((each) => each.name) };
}

function draw({ projects, types }, options) {
  const menu = (name, choices) => select({ name, key: name, value: options[name] ?? "" }, choices);
  const choice = (name, known) => {
    const values = [...new Set([...known, options[name]])].filter(Boolean);
    return menu(name, [
      ["", "All"],
      ...values.map((value) => [value, name === "project" ? projectTitle(value) : plain(value)]),
    ]);
  };
  const years = { min: "1000-01-01", max: "9999-12-31" };
  const date = (name) => h("input", { name, key: name, type: "date", value: options[name], ...years });
  const isOpen = Boolean(options.mode || options.rerank || options.coach);
  const mode = menu("mode", MODES);
  const others = [
    field("Match", mode),
    field("Order", menu("rerank", ORDERS)),
    field("Coach", menu("coach", COACHING)),
  ];
  for (const each of others) each.hidden = !isOpen;
  function open({ currentTarget }) {
    for (const each of others) each.hidden = false;
    mode.focus();
    currentTarget.remove();
  }
  return [
    field("Project", choice("project", projects)),
    field("Type", choice("type", types)),
    field("From", date("after")),
    field("Until", date("before")),
    !isOpen && h("button.quiet.small.muted", { type: "button", onclick: open }, "More options"),
    others,
  ];
}
