// Fields and buttons, and the dialogs and toasts that they bring up.

import { fetchFile } from "../api.js";
import { byId, fill, h, message } from "../dom.js";
import { baseName, capital } from "../format.js";
import { icon } from "../icons.js";
import { actions, list } from "./layout.js";
import { problem, sentences } from "./status.js";

const TOAST_MS = 6000;
const SAVING_MS = 60000;

/**
 * @param {Child} label
 * @param {Child} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  return h("label.field", h("span.soft", label), control, hint && h("small", hint));
}

/**
 * `choices` maps each value to its label, as an object or as pairs.
 * @param {Attributes} attributes
 * @param {Record<string, string> | readonly (readonly any[])[]} choices
 */
export function select(attributes, choices) {
  const pairs = Array.isArray(choices) ? choices : Object.entries(choices);
  const options = pairs.map(([value, label]) => h("option", { value }, label));
  return h("select", attributes, options);
}

/**
 * @param {string} placeholder
 * @param {(words: string) => unknown} filter
 * @param {Attributes} [attributes]
 */
export function filterBox(placeholder, filter, attributes) {
  return h("input", { type: "search", placeholder, oninput: ({ target }) => filter(target.value), ...attributes });
}

/**
 * A button for each name, of which the chosen one is pressed.
 * @template {string} Name
 * @param {readonly Name[]} names
 * @param {string | null | undefined} chosen
 * @param {(name: Name) => unknown} choose
 * @param {(name: Name) => Child} [label]
 */
export function segments(names, chosen, choose, label = capital) {
  const attributes = (name) => ({ key: name, "aria-pressed": name === chosen, onclick: () => choose(name) });
  return list(names, (name) => h("button", attributes(name), label(name)), ".segments");
}

/** @type {(label: string, onclick: () => unknown) => HTMLButtonElement} */
export const moreButton = (label, onclick) => h("button.more", { key: "more", onclick }, label);

/**
 * @param {string} path
 * @param {Child} label
 */
export function download(path, label, selector = "button") {
  return action(selector, { key: `download ${path}` }, () => save(path), icon("download"), label);
}

/**
 * A plain link could not send the key.
 * @param {string} path
 */
export async function save(path) {
  saveAs(baseName(path), await fetchFile(path));
}

/**
 * The type is dropped, since a drawing would run its scripts as this page.
 * @param {string} name
 * @param {Blob | string} content
 */
export function saveAs(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name.toWellFormed() }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/**
 * @param {string} symbol
 * @param {string} label
 * @param {Attributes} [attributes]
 */
export function iconButton(symbol, label, attributes) {
  const named = { type: "button", title: label, "aria-label": label, key: label };
  return h("button.quiet.square", { ...named, ...attributes }, icon(symbol));
}

/**
 * @param {string} text
 * @param {string} label
 */
export function copyButton(text, label) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast("Copied."));
  return action("button.quiet.square", { key: label, title: label, "aria-label": label }, copy, icon("copy"));
}

/**
 * A second press is ignored until `work` has ended.
 * @param {HTMLElement} button
 * @param {() => unknown} work
 * @param {(error: any) => unknown} onError
 */
export async function whileBusy(button, work, onError) {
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

/** @param {Error & {hints?: string[]}} error */
export const inFull = (error) => sentences(error).join(" ");

/**
 * A button that does something slow, and reports a refusal.
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {() => unknown} work
 * @param {...Child} label
 */
export function action(selector, attributes, work, ...label) {
  const onclick = ({ currentTarget }) => whileBusy(currentTarget, work, (error) => toast(inFull(error), "bad"));
  return h(selector, { type: "button", ...attributes, onclick }, label);
}

/**
 * A refusal stays until it is dismissed.
 * @param {string} text
 * @param {Tone} [tone]
 * @param {...Child} buttons
 */
export function toast(text, tone = "good", ...buttons) {
  const body = h("p");
  const note = h(
    `.toast.card.row.spread.${tone}`,
    body,
    buttons,
    iconButton("close", "Dismiss", { onclick: () => note.remove() }),
  );
  const show = (words) => fill(body, message(words));
  show(text);
  byId("toasts").append(note);
  if (tone === "good") setTimeout(() => note.remove(), TOAST_MS);
  return { show, remove: () => note.remove() };
}

/**
 * A modal form. It closes once `submit(values)` has succeeded, and else shows why it has not.
 * @param {string} title
 * @param {Child} body
 * @param {string} verb
 * @param {(values: any) => unknown} submit
 */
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
  const dialog = openModal(title, form);
  return dialog;
}

/**
 * @param {string} title
 * @param {Child} body
 */
export function openModal(title, body) {
  const dialog = h("dialog.modal.card", { "aria-label": title, onclose: () => dialog.remove() }, body);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
