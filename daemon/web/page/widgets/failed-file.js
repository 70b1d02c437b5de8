// A file that could not be read: why, and a button for each way on.

import { call } from "../api.js";
import { h, message } from "../dom.js";
import { baseName, counted, plain } from "../format.js";
import { changed } from "../live.js";
import { action, toast } from "./controls.js";
import { inDesk, isChangeable, moveInto, removeFiles, replaceFile } from "./file-actions.js";
import { LIBRARY } from "./folder-picker.js";
import { actions } from "./layout.js";

const PASSING = ["timeout", "crashed", "unreadable", "unavailable", "model", "internal"];
const TO_LIBRARY = [LIBRARY, "Move to the library"];
const BETTER_PLACES = {
  not_a_posting: [["inbox/profile", "It is my CV"], TO_LIBRARY],
  not_a_cv: [["inbox/jobs", "It is a posting"], TO_LIBRARY],
};

/** @param {string[]} paths All that have failed, if there are none. */
export async function retryFiles(paths) {
  const { queued } = await call("retry", { paths });
  toast(`Queued ${counted(queued, "file")} again.`); // or a file that fails anew would look as if nothing had happened
  changed();
}

/**
 * The message begins with the file's name, which stands above it already. Where it belongs, buttons say.
 * @param {string} path
 * @param {Api.FileError} error
 */
export function causeOf(path, error) {
  const words = plain(error.message).replace(`${baseName(path)} `, "It ");
  return message(words.replace(/ A \w+ belongs in inbox\/.*/, ""));
}

/**
 * @param {string} path
 * @param {Api.FileError} error
 * @param {(path: string | null) => unknown} [onChange] As for `fileActions`.
 */
export function nextSteps(path, error, onChange) {
  const step = (label, work) =>
    action("button.small", { key: `${label} ${path}`, "aria-label": `${label}: ${baseName(path)}` }, work, label);
  const retry = () => retryFiles([path]).then(() => onChange?.(path));
  if (!isChangeable(path)) return actions(step("Retry", retry));
  // Outside the library, a sound document may be refused only for what it is not.
  const mayBeDocument = /^(inbox\/questions|runs\/[^/]+\/imports)\//.test(inDesk(path));
  const places = BETTER_PLACES[error.type] ?? (mayBeDocument && !PASSING.includes(error.type) ? [TO_LIBRARY] : []);
  return actions(
    (PASSING.includes(error.type) || !places.length) && step("Retry", retry),
    places.map(([folder, label]) => step(label, () => moveInto(folder, [path], { onChange }))),
    step("Replace…", () => replaceFile(path, { onChange })),
    step("Remove", () => removeFiles([path], { onChange })),
  );
}

/**
 * @param {{path: string, error?: Api.FileError | null}} file
 * @param {(path: string | null) => unknown} [onChange]
 */
export function failedFile({ path, error }, onChange) {
  if (!error) return null;
  const name = h("strong", baseName(path));
  return h(".failed-file", name, h("p.soft.small", causeOf(path, error)), nextSteps(path, error, onChange));
}
