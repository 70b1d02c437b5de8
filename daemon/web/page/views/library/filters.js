// What narrows the library's list, besides the project and the folder.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { capital, spaced } from "../../format.js";
import { live } from "../../live.js";
import { filterBox, select } from "../../widgets/controls.js";

const TYPING_MS = 250;
const ORDERS = { "": "Last added", newest: "Newest first", oldest: "Oldest first", title: "By title" };
const TYPES = {
  pdf: "PDF",
  csv: "CSV",
  html: "Web page",
  email: "E-mail",
  epub: "EPUB",
  rtf: "RTF",
  git: "Repository",
};
const DAY = /^[12]\d{3}-\d\d-\d\d$/;

/** @param {string} type */
export const typeName = (type) => TYPES[type] ?? capital(spaced(type));

/**
 * Whatever in the address makes no sense is left out.
 * @param {Options} options
 * @returns {Options}
 */
export function filterFrom({ project = "", folder = "", type = "", name = "", after, before, order, page }) {
  const day = (text) => (DAY.test(text) ? text : "");
  return {
    ...{ project, folder, type, name, after: day(after), before: day(before) },
    order: Object.hasOwn(ORDERS, order) ? order : "",
    page: /^[1-9]\d{0,6}$/.test(page) ? page : "",
  };
}

/**
 * @param {Options} filter
 * @param {(change: Options) => void} narrow
 */
export function filterBar(filter, narrow) {
  let typing;
  function soon(change) {
    clearTimeout(typing);
    typing = setTimeout(() => bar.isConnected && narrow(change()), TYPING_MS);
  }
  // A year that is half typed is no date yet.
  const typed = () => filterFrom({ name: box.value, after: after.value, before: before.value });
  const follow = () => soon(() => ({ name: typed().name, after: typed().after, before: typed().before }));
  const box = filterBox("Filter by name", follow, {
    "aria-label": "Filter by name",
    value: filter.name,
    maxlength: 200,
  });
  const [after, before] = ["after", "before"].map((key) =>
    h("input", { type: "date", value: filter[key], max: "2999-12-31", oninput: follow }),
  );
  const choice = (key, label, choices) =>
    select(
      { key, "aria-label": label, value: filter[key], onchange: ({ target }) => narrow({ [key]: target.value }) },
      choices,
    );
  function drawTypes(names) {
    const types = [...new Set([...names, filter.type])].filter(Boolean);
    return choice("type", "Type", [["", "All types"], ...types.map((name) => [name, typeName(name)])]);
  }
  const types = live(async () => (await call("catalog")).types.map((each) => each.name), drawTypes);
  const dates = h(".cluster.dates", h("label.row.facts", "From", after), h("label.row.facts", "Until", before));
  const bar = h(".library-filters.cluster", box, types, choice("order", "Order", ORDERS), dates);
  return bar;
}
