// Says what was changed, and offers to take it back.

import { call } from "../api.js";
import { h } from "../dom.js";
import { changed } from "../live.js";
import { action, toast } from "./controls.js";

const OFFER_MS = 20000;

/**
 * @param {string} text
 * @param {{operation: string, request: any}[]} steps An operation's `undo`.
 * @param {() => unknown} [onUndone]
 */
export function undoToast(text, steps, onUndone) {
  changed();
  const note = toast(text, "accent", steps.length > 0 && undoButton(steps, () => [note.remove(), onUndone?.()]));
  setTimeout(note.remove, OFFER_MS);
}

/**
 * @param {{operation: string, request: any}[]} steps
 * @param {() => unknown} onUndone
 */
export function undoButton(steps, onUndone) {
  const left = [...steps]; // after a refusal, a second press goes on where the first stopped
  async function undo() {
    for (; left.length; left.shift()) await call(/** @type {any} */ (left[0].operation), left[0].request);
    onUndone();
    toast("Undone.");
    changed();
  }
  return action("button.quiet.undo", { "aria-keyshortcuts": "Control+Z Meta+Z" }, undo, h("span", "Undo"));
}

addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
  const isTyping = document.activeElement?.matches("input:not([type=checkbox]), textarea");
  const newest = [...document.querySelectorAll(".toast .undo")].at(-1);
  if (!isUndo || isTyping || !(newest instanceof HTMLElement) || document.querySelector(":modal")) return;
  event.preventDefault();
  newest.click();
});
