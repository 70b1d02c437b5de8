// One setting's row: its name, its meaning, and a control that suits its type.

import { h, message } from "../../dom.js";
import { capital, counted } from "../../format.js";
import { SETTING_NAMES } from "../../setting-names.js";
import { select } from "../../widgets/controls.js";

const CHOICES = { "": "As each posting", de: "German", en: "English", onnx: "ONNX", pdfium: "PDFium", pypdf: "pypdf" };
const CAUTIONS = {
  "web.enabled": "Turning it off closes this page, which then cannot turn it on again.",
  "web.port": "With another port, this browser has to be signed in again.",
};
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * `change()` gives the value to write, null for the default, or undefined if there is nothing to write.
 * @param {Api.Setting} setting
 * @param {() => void} onChange
 */
export function settingRow(setting, onChange) {
  const { key, meaning, fixed } = setting;
  const id = `setting-${key}`;
  const name = SETTING_NAMES[key] ?? key;
  const attributes = { id, key, disabled: Boolean(fixed), "aria-describedby": `${id}-meaning`, oninput: update };
  const control = setting.secret ? secretControl(setting, attributes) : plainControl(setting, attributes);
  const onclick = () => {
    control.reset();
    control.element.focus();
    update();
  };
  const verb = setting.secret ? "Remove" : "Reset";
  const reset = h("button.link.small", { type: "button", "aria-label": `${verb} ${name}`, onclick }, verb);

  function update() {
    reset.hidden = control.isDefault();
    onChange();
  }
  reset.hidden = Boolean(fixed) || control.isDefault();
  const notes = [fixed, CAUTIONS[key]].filter(Boolean).map((note) => h("small.warn", note));
  const about = h("", { id: `${id}-meaning` }, h("small", message(meaning)), notes);
  const words = h("", h("label.name", { for: id }, name), about);
  const element = h("li.setting", words, h(".setting-control", control.element, reset));
  return { setting, element, change: () => (fixed ? undefined : control.change()) };
}

function plainControl(setting, attributes) {
  const { element, read, write } = inputFor(setting, attributes);
  write(setting.value);
  const isDefault = () => same(read(), setting.default);
  const change = () => (same(read(), setting.value) ? undefined : isDefault() ? null : read());
  return { element, isDefault, change, reset: () => write(setting.default) };
}

function inputFor({ type, is_list: isList, choices }, attributes) {
  if (type === "boolean") {
    const box = h("input.toggle", { type: "checkbox", role: "switch", ...attributes });
    return { element: box, read: () => box.checked, write: (checked) => Object.assign(box, { checked }) };
  }
  // What is no number is sent as it is, for the daemon to refuse.
  const parsed = (text) => (type !== "string" && text.trim() && Number.isFinite(+text) ? +text : text);
  const label = (choice) => [choice, CHOICES[choice] ?? capital(choice)];
  const typed = { spellcheck: "false", autocomplete: "off", inputmode: type === "string" ? null : "decimal" };
  const element = choices
    ? select(attributes, choices.map(label))
    : isList
      ? h("textarea", { ...attributes, spellcheck: "false", rows: 3, placeholder: "One on each line" })
      : h("input", { ...attributes, ...typed });
  const lines = () => element.value.split("\n").filter((line) => line.trim());
  const read = () => (isList ? lines().map(parsed) : parsed(element.value));
  return { element, read, write: (value) => Object.assign(element, { value: isList ? value.join("\n") : value }) };
}

/** The page never has a secret. It can add or replace one, and remove what is there. */
function secretControl({ value: count, is_list: isList }, attributes) {
  let isRemoved = false;
  const state = isList ? `${counted(count, "password")} saved; add another` : "Saved; type to replace it";
  const placeholder = count ? state : "None";
  const element = h("input", { ...attributes, type: "password", autocomplete: "new-password", placeholder });
  function reset() {
    isRemoved = count > 0;
    Object.assign(element, { value: "", placeholder: "None" });
  }
  function change() {
    if (!element.value) return isRemoved ? null : undefined;
    return isList ? { added: element.value, replaces: isRemoved } : element.value;
  }
  return { element, reset, change, isDefault: () => !element.value && (isRemoved || !count) };
}
