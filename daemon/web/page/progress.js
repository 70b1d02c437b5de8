// What the daemon is busy with, in words.

import { backlog, desk } from "./api.js";
import { counted } from "./format.js";

/** @type {[RegExp, string][]} */
const OUTPUTS = [
  [/^runs\//, "Working on a literature run"],
  [/^(letter|print|applicant)/, "Writing applications"],
  [/^(outbox\/answers|open questions)/, "Answering questions"],
];

/**
 * Null only when nothing is under way or due. `short` fits a table's cell, and `long` is a sentence.
 * @param {Api.Status | null} [status]
 * @returns {{short: string, long: string} | null}
 */
export function progress(status = desk.status) {
  if (!status) return null;
  const briefly = (short) => ({ short, long: `${short}.` });
  if (status.preparing_models.length) {
    const names = status.preparing_models.map((name) => name.split("/").at(-1)).join(" and ");
    const long = `Fetching and preparing the model ${names}. This happens once, and can take some minutes.`;
    return { short: "Getting a model ready", long };
  }
  if (!status.daemon.ready) return briefly("Starting");
  if (status.paused) return null;
  if (backlog(status)) return briefly(`${counted(backlog(status), "file")} to go`);
  if (status.changing_model) return { short: "Changing the model", long: "Indexing the library for more languages." };
  if (!status.outputs_due) return null;
  const named = OUTPUTS.find(([keys]) => status.building.some((key) => keys.test(key)));
  return briefly(named?.[1] ?? "Updating results");
}
