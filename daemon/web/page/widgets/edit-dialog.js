// A roomy form for more than a few words, which never loses what was typed to a slip.

import { h } from "../dom.js";
import { action, formDialog, toast } from "./controls.js";

/**
 * Closing it unsaved offers the way back, and leaving the page asks first.
 * @param {string} title
 * @param {Child} body
 * @param {() => unknown} submit It returns false if the user gave up saving.
 */
export function editDialog(title, body, submit, verb = "Save") {
  const parts = h(".form-parts", body);
  let isUnsaved = false;
  parts.addEventListener("input", () => {
    isUnsaved = true;
  });
  const warn = (event) => isUnsaved && event.preventDefault();

  function open() {
    const dialog = formDialog(title, parts, verb, async () => {
      isUnsaved = (await submit()) === false;
    });
    dialog.classList.add("roomy");
    addEventListener("beforeunload", warn);
    dialog.addEventListener("close", () => {
      removeEventListener("beforeunload", warn);
      if (!isUnsaved) return;
      const reopen = () => [note.remove(), open()];
      const note = toast("What you wrote is not saved.", "warn", action("button.quiet", {}, reopen, "Go back to it"));
    });
  }
  open();
}
