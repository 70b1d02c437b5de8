// Asks what to do when a file's name is in use.

import { h } from "../dom.js";
import { number, plain } from "../format.js";
import { openModal } from "./controls.js";
import { actions } from "./layout.js";

const MAX_NAMED = 8;

/**
 * One answer for all of them. It is null if the files are to be left out.
 * @param {string[]} names
 * @param {boolean} [mayReplace]
 * @param {string} [reason] A title in place of the usual one.
 * @returns {Promise<"replace" | "keep_both" | null>}
 */
export function askAboutClash(names, mayReplace = true, reason) {
  const isOne = names.length === 1;
  const usual = isOne ? `There is already a “${plain(names[0])}”` : `${number(names.length)} names are already in use`;
  const title = reason || usual;
  const rest = names.length > MAX_NAMED && h("li.muted", `and ${number(names.length - MAX_NAMED)} more`);
  const listed = !isOne && h("ul.named", [...names.slice(0, MAX_NAMED).map((name) => h("li", plain(name))), rest]);
  const ways = [
    mayReplace && "What you replace goes to the trash.",
    "If you keep both, a number is added to the name.",
  ];
  return new Promise((answer) => {
    const choice = (selector, value, label) =>
      h(selector, { type: "button", onclick: () => dialog.close(value) }, label);
    const buttons = [
      choice("button", "", "Cancel"),
      choice("button", "keep_both", "Keep both"),
      mayReplace && choice("button.primary", "replace", isOne ? "Replace" : "Replace all"),
    ];
    const body = h("form", h("h2", title), listed, h("p.soft", ways.filter(Boolean).join(" ")), actions(buttons));
    const dialog = openModal(title, body);
    dialog.addEventListener("close", () => answer(/** @type {any} */ (dialog.returnValue || null)));
  });
}

/**
 * Try without touching what is there, and ask if that is refused. Null if the user gives up.
 * @template Result
 * @param {(ifTaken: "refuse" | "replace" | "keep_both") => Promise<Result>} attempt
 * @param {boolean} [mayReplace]
 * @param {string} [reason]
 * @returns {Promise<Result | null>}
 */
export async function askingAboutClash(attempt, mayReplace = true, reason) {
  try {
    return await attempt("refuse");
  } catch (error) {
    if (error.type !== "exists") throw error;
    const choice = await askAboutClash([error.message.match(/"(.*)"/s)[1]], mayReplace, reason);
    return choice && attempt(choice);
  }
}
