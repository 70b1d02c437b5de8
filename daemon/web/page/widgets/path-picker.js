// Choose a folder on the daemon's machine. A browser's own picker tells no path.

import { call } from "../api.js";
import { h, redraw } from "../dom.js";
import { number, plain } from "../format.js";
import { icon } from "../icons.js";
import { latest } from "../live.js";
import { field, iconButton, inFull } from "./controls.js";
import { list } from "./layout.js";

/**
 * The form gets the path as `name`. It may be typed too, and need not exist.
 * @param {string} name
 * @param {string} label
 * @param {string} [start]
 */
export function pathPicker(name, label, start = "~") {
  let parent = null;
  const attributes = { name, value: start, required: true, spellcheck: "false", autocomplete: "off" };
  const input = h("input", { ...attributes, onchange: () => open(input.value, true) });
  const inside = h(".choices.subfolders", { role: "group", "aria-label": "Folders inside it" });
  const up = iconButton("up", "Go up one folder", { onclick: () => parent && open(parent) });

  const load = async (path, isTyped = false) => {
    const before = input.value;
    return { ...(await call("subfolders", { path })), isTyped, before };
  };
  const open = latest(load, (found, error) => {
    if (error) return redraw(inside, h("p.muted.small", inFull(error)));
    // What is typed stays as it is, also while a list is on its way.
    if (!found.isTyped && input.value === found.before) {
      input.value = found.path;
      input.scrollLeft = input.scrollWidth;
    }
    parent = found.parent;
    up.ariaDisabled = String(!parent);
    redraw(inside, entries(found));
  });

  function entries({ path, names, total }) {
    if (!total) return h("p.muted.small", "There are no folders inside it.");
    const entry = (child) => {
      const onclick = () => open(`${path.replace(/\/$/, "")}/${child}`);
      return h("li", h("button.quiet", { type: "button", onclick }, icon("folder"), plain(child)));
    };
    const rest = total > names.length && h("p.muted.small", `Type the name of any of the ${number(total)} above.`);
    return [list(names, entry, "ul"), rest];
  }

  open(start);
  return h(".picker", h(".row", field(label, input), up), inside);
}
