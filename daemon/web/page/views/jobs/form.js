// The fields of job.toml and applicant.toml. Only what the user changes is sent, with what it was.

import { h } from "../../dom.js";
import { linesOf } from "../../format.js";
import { field, select } from "../../widgets/controls.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} [type] An input's, or `lines` for a list, `long` for paragraphs, `moment` for a day with a time.
 * @property {[any, string][]} [choices]
 * @property {string} [hint]
 * @property {Attributes} [attributes]
 */

const ISO_DAY = /^(\d{4}-\d\d-\d\d)?$/;
const MAX_QUOTED = 60;

/**
 * @param {Record<string, any>} values
 * @param {Record<string, any>} [asRead] For each key that is corrected, what it would be otherwise.
 */
export function formOf(values, asRead = {}) {
  const readers = new Map();

  /** @param {Field} spec */
  function draw(spec) {
    const { element, read, write } = controlFor(spec, values[spec.key]);
    const initial = JSON.stringify(read());
    let restored;
    function restore() {
      write(asRead[spec.key]);
      restored = JSON.stringify(read());
    }
    readers.set(spec.key, () => {
      const now = JSON.stringify(read());
      return now === restored ? null : now === initial ? undefined : read();
    });
    const drawn = spec.type === "moment" ? element : field(spec.label, element, spec.hint);
    const isWide = ["lines", "long", "moment"].includes(spec.type ?? "") || spec.attributes?.["data-wide"];
    return h(isWide ? ".wide" : "", drawn, spec.key in asRead && restoreButton(spec, asRead[spec.key], restore));
  }

  return {
    /** @param {(Field | false)[]} specs */
    fields: (specs) =>
      h(
        ".fields.two",
        specs.map((spec) => spec && draw(spec)),
      ),
    changes() {
      const changed = [...readers].map(([key, read]) => [key, read()]).filter(([, value]) => value !== undefined);
      return {
        values: Object.fromEntries(changed),
        seen: Object.fromEntries(changed.map(([key]) => [key, values[key]])),
      };
    },
  };
}

function restoreButton({ label }, read, onclick) {
  const words = typeof read === "string" && read && read.length <= MAX_QUOTED ? `: ${read}` : "";
  const attributes = { type: "button", "aria-description": label, onclick };
  return h("button.link.small", attributes, `Use what was read${words}`);
}

/** @param {Field} spec */
function controlFor({ label, type = "text", choices, attributes }, value) {
  if (type === "moment") return momentControl(label, value ?? "");
  if (choices) {
    const element = select(
      attributes ?? {},
      choices.map(([, words], index) => [String(index), words]),
    );
    const write = (chosen) => {
      element.selectedIndex = Math.max(
        choices.findIndex(([each]) => each === chosen),
        0,
      );
    };
    write(value);
    return { element, write, read: () => choices[element.selectedIndex][0] };
  }
  const isArea = type === "lines" || type === "long";
  // A deadline may be words, such as "until filled".
  const kind = type === "date" && !ISO_DAY.test(value ?? "") ? "text" : type;
  const element = isArea
    ? h("textarea.grows", { dir: "auto", ...attributes })
    : h("input", { type: kind, ...attributes });
  const write = (given) => {
    if (element instanceof HTMLInputElement && type === "date" && !ISO_DAY.test(given ?? "")) element.type = "text";
    element.value = Array.isArray(given) ? given.join("\n") : (given ?? "");
  };
  write(value);
  if (type === "number") return { element, write, read: () => Number(element.value) || null };
  return { element, write, read: () => (type === "lines" ? linesOf(element.value) : element.value.trim()) };
}

function momentControl(label, value) {
  const date = h("input", { type: "date", value: value.slice(0, 10) });
  const time = h("input", { type: "time", value: value.slice(11) });
  const read = () => date.value && `${date.value} ${time.value}`.trim();
  return { element: h(".fields.two", field(label, date), field("Time", time)), read, write: (_) => {} };
}

/** @type {(legend: string, ...body: Child[]) => HTMLElement} */
export const group = (legend, ...body) => h("fieldset.group", h("legend", legend), body);
