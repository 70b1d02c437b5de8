// The controls of a run's form.

import { call } from "../../api.js";
import { fill, h } from "../../dom.js";
import { linesOf } from "../../format.js";
import { latest } from "../../live.js";
import { select } from "../../widgets/controls.js";

/**
 * The makers of the controls, each for one of `values`, and `read()` for what they all hold.
 * @param {Record<string, any>} values
 */
export function controls(values) {
  const readers = {};
  function control(name, element, reader) {
    readers[name] = () => reader(element);
    return element;
  }
  const made = (tag, name, attributes, value = values[name]) => h(tag, { name, value: value ?? "", ...attributes });
  const ticked = (label, attributes) => h("label.row", h("input", { type: "checkbox", ...attributes }), label);
  return {
    text: (name, attributes, tag = "input") => control(name, made(tag, name, attributes), ({ value }) => value.trim()),
    count: (name, attributes) =>
      control(name, made("input", name, { type: "number", ...attributes }), ({ value }) => (value ? +value : null)),
    lines: (name, attributes) =>
      control(name, made("textarea", name, { rows: 2, ...attributes }, values[name]?.join("\n")), ({ value }) =>
        linesOf(value),
      ),
    choice: (name, choices, meaning = (value) => value) =>
      control(name, select({ name, value: String(values[name] ?? "") }, choices), ({ value }) => meaning(value)),
    flag: (name, label) =>
      control(name, ticked(label, { name, checked: Boolean(values[name]) }), (row) => row.control.checked),
    several(name, sets) {
      const box = ([value, label]) => ticked(label, { checked: values[name]?.includes(value) ?? false });
      const set = ([legend, pairs]) => h("fieldset", h("legend.soft", legend), h(".ticks", pairs.map(box)));
      const all = Object.values(sets).flat();
      return control(name, h(".run-fields", Object.entries(sets).map(set)), (element) =>
        [...element.querySelectorAll("input")].flatMap((input, place) => (input.checked ? [all[place][0]] : [])),
      );
    },
    read: () => Object.fromEntries(Object.entries(readers).map(([name, reader]) => [name, reader()])),
  };
}

/**
 * There are ten thousand styles, so the list holds those nearest to what is typed.
 * @param {HTMLInputElement} input
 * @param {string[]} usual
 * @param {string[]} own
 */
export function styleBox(input, usual, own) {
  const options = h("datalist", { id: "citation-styles" });
  const offer = (names) =>
    fill(
      options,
      [...own, ...names].map((value) => h("option", { value })),
    );
  const find = latest(
    () => call("research_choices", { style: input.value.slice(0, 200) }),
    (found) => found && offer(found.styles),
  );
  offer(usual);
  input.setAttribute("list", options.id);
  input.addEventListener("input", find);
  return { input, options };
}
