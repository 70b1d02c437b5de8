// The small parts that all views are made of.

import { downloadAddress } from "./api.js";
import { fill, h, message } from "./dom.js";
import { icon } from "./icons.js";

const TOAST_MS = 6000;
const TONES = {
  good: ["processed", "decided", "met", "completed", "ok", "offer", "interview"],
  warn: ["superseded", "partly met"],
  bad: ["failed", "missing", "rejected"],
  info: ["processing", "proposed", "running", "sent"],
};

export function badge(text, tone = Object.keys(TONES).find((name) => TONES[name].includes(text)) ?? "plain") {
  return h(`span.badge.${tone}`, text);
}

export function heading(title, lead, ...actions) {
  return h(".heading", h("", h("h1", { dir: "auto" }, title), lead && h("p.lead", lead)), h(".actions", actions));
}

export function section(title, aside, ...body) {
  return h("section", h(".section-head", h("h2", title), aside), body);
}

export function empty(symbol, title, text, ...actions) {
  return h(".empty", icon(symbol), h("h2", title), h("p", message(text)), h(".actions", actions));
}

export function notice(tone, ...body) {
  return h(`.notice.${tone}`, icon(tone === "info" ? "bulb" : "warning"), h("", body));
}

/** A warning that lists several things. */
export function listNotice(title, lines) {
  const items = lines.map((line) => h("li", line));
  return items.length > 0 && notice("warn", h("strong", title), h("ul", items));
}

export function problem(error) {
  if (!error.hints) console.error(error);
  const hints = (error.hints ?? []).map((hint) => h("p.muted", message(hint)));
  return h("", { role: "alert" }, notice("bad", h("p", message(error.message)), hints));
}

export function meter(share, label, tone = "accent") {
  const amount = { role: "meter", "aria-label": label, "aria-valuenow": Math.round(share * 100) };
  return h(`span.meter.${tone}`, amount, h("span", { style: { width: `${share * 100}%` } }));
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** `choices` are pairs of a value and its label. */
export function select(attributes, choices) {
  const options = choices.map(([value, label]) => h("option", { value }, label));
  return h("select", attributes, options);
}

/** A column is its heading, or a pair of that and the class of its cells. */
export function table(columns, rows) {
  const [names, kinds] = [0, 1].map((part) => columns.map((column) => [column].flat()[part]));
  const cells = (row) => row.map((cell, index) => h("td", { class: kinds[index], "data-label": names[index] }, cell));
  const head = names.map((name, index) => h("th", { scope: "col", class: kinds[index] }, name));
  const body = rows.map((row) => h("tr", cells(row)));
  return h(".card", h("table.rows", h("thead", h("tr", head)), h("tbody", body)));
}

export function download(path, label) {
  return h(
    "a.button",
    { href: downloadAddress(path), download: true, key: `download ${path}` },
    icon("download"),
    label,
  );
}

export function iconButton(symbol, label, attributes) {
  return h(
    "button.quiet.square",
    { type: "button", title: label, "aria-label": label, key: label, ...attributes },
    icon(symbol),
  );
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
  const note = h(`.toast.${tone}`, body, iconButton("close", "Dismiss", { onclick: () => note.remove() }));
  const show = (words) => fill(body, message(words));
  show(text);
  document.getElementById("toasts").append(note);
  if (tone === "good") setTimeout(() => note.remove(), TOAST_MS);
  return { show, remove: () => note.remove() };
}

/** A modal form. It closes once `submit(values)` has succeeded, and else shows why it has not. */
export function ask(title, body, verb, submit) {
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
  const form = h("form", { onsubmit }, h("h2", title), body, trouble, h(".actions", cancel, button));
  const dialog = h("dialog.modal", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
