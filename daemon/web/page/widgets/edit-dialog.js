// A roomy form for more than a few words, which never loses what was typed to a slip.

import { h, keyed } from "../dom.js";
import { refreshAll } from "../live.js";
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
    const opener = document.activeElement;
    const dialog = formDialog(title, parts, verb, async () => {
      isUnsaved = (await submit()) === false;
      await refreshAll(); // or the form could be opened again with what it had before
    });
    dialog.classList.add("roomy");
    addEventListener("beforeunload", warn);
    dialog.addEventListener("close", () => {
      removeEventListener("beforeunload", warn);
      const redrawn = !opener?.isConnected && opener?.getAttribute("data-key");
      if (redrawn) keyed(document.body, redrawn)?.focus();
      if (!isUnsaved) return;
      const reopen = () => [note.remove(), open()];
      const note = toast("What you wrote is not saved.", "warn", action("button.quiet", {}, reopen, "Go back to it"));
    });
  }
  open();
}
