// Fields and buttons, and the dialogs and toasts that they bring up.

import { fetchFile } from "../api.js";
import { fill, h, message } from "../dom.js";
import { baseName, capital } from "../format.js";
import { icon } from "../icons.js";
import { actions, list } from "./layout.js";
import { problem } from "./status.js";

const TOAST_MS = 6000;
const SAVING_MS = 60000;

export function field(label, control, hint) {
  return h("label.field", h("span.soft", label), control, hint && h("small", hint));
}

/** `choices` maps each value to its label, as an object or as pairs. */
export function select(attributes, choices) {
  const pairs = Array.isArray(choices) ? choices : Object.entries(choices);
  const options = pairs.map(([value, label]) => h("option", { value }, label));
  return h("select", attributes, options);
}

export function filterBox(placeholder, filter, attributes) {
  return h("input", { type: "search", placeholder, oninput: ({ target }) => filter(target.value), ...attributes });
}

/** A button for each name, of which the chosen one is pressed. */
export function segments(names, chosen, choose, label = capital) {
  const attributes = (name) => ({ key: name, "aria-pressed": name === chosen, onclick: () => choose(name) });
  return list(names, (name) => h("button", attributes(name), label(name)), ".segments");
}

export const moreButton = (label, onclick) => h("button.more", { key: "more", onclick }, label);

export function download(path, label, selector = "button") {
  return action(selector, { key: `download ${path}` }, () => save(path), icon("download"), label);
}

/** A plain link could not send the key. The type is dropped, since a drawing would run its scripts as this page. */
async function save(path) {
  const href = URL.createObjectURL(new Blob([await fetchFile(path)], { type: "application/octet-stream" }));
  h("a", { href, download: baseName(path).toWellFormed() }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

export function iconButton(symbol, label, attributes) {
  const named = { type: "button", title: label, "aria-label": label, key: label };
  return h("button.quiet.square", { ...named, ...attributes }, icon(symbol));
}

export function copyButton(text, label) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."));
  return action("button.quiet.square", { key: label, title: label, "aria-label": label }, copy, icon("copy"));
}

/** A second press is ignored until `work` has ended. */
async function whileBusy(button, work, onError) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    onError(error);
  } finally {
    button.ariaBusy = null;
  }
}

export const inFull = (error) => [error.message, ...(error.hints ?? [])].join(" ");

/** A button that does something slow, and reports a refusal. */
export function action(selector, attributes, work, ...label) {
  const onclick = ({ currentTarget }) => whileBusy(currentTarget, work, (error) => toast(inFull(error), "bad"));
  return h(selector, { type: "button", ...attributes, onclick }, label);
}

/** A refusal stays until it is dismissed. */
export function toast(text, tone = "good") {
  const body = h("p");
  const note = h(
    `.toast.card.row.spread.${tone}`,
    body,
    iconButton("close", "Dismiss", { onclick: () => note.remove() }),
  );
  const show = (words) => fill(body, message(words));
  show(text);
  document.getElementById("toasts").append(note);
  if (tone === "good") setTimeout(() => note.remove(), TOAST_MS);
  return { show, remove: () => note.remove() };
}

/** A modal form. It closes once `submit(values)` has succeeded, and else shows why it has not. */
export function formDialog(title, body, verb, submit) {
  const trouble = h("");
  const button = h("button.primary", verb);
  async function send() {
    await submit(Object.fromEntries(new FormData(form)));
    dialog.close();
  }
  function onsubmit(event) {
    event.preventDefault();
    whileBusy(button, send, (error) => fill(trouble, problem(error)));
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h("form", { onsubmit }, h("h2", title), body, trouble, actions(cancel, button));
  const dialog = h("dialog.modal.card", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
