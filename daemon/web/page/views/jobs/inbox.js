// Postings and CVs on their way in: pasted, being read, or refused.

import { call, desk } from "../../api.js";
import { h } from "../../dom.js";
import { baseName } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { progress } from "../../progress.js";
import { field, toast } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { failedFile } from "../../widgets/failed-file.js";
import { list, section } from "../../widgets/layout.js";
import { working } from "./parts.js";

const MAX_FILES = 100;
const NOUNS = { posting: "posting", cv: "CV" };

/**
 * @param {"posting" | "cv"} kind
 * @param {string} [selector]
 */
export function pasteButton(kind, selector = "button") {
  function onclick() {
    const text = h("textarea", { required: true, rows: 14, dir: "auto" });
    const hint = kind === "posting" && "Copy the whole page. Menus and other clutter are left out.";
    async function send() {
      const saved = await call("paste", { kind, text: text.value });
      if (saved.already_there) toast(`That ${NOUNS[kind]} is here already.`);
      changed();
    }
    editDialog(`Paste a ${NOUNS[kind]}`, field("Its text", text, hint), send, "Add");
  }
  return h(selector, { type: "button", key: `paste ${kind}`, onclick }, icon("copy"), `Paste a ${NOUNS[kind]}`);
}

/**
 * The files of these folders that are not done with, and what the daemon is doing about them.
 * @param {string[]} folders
 */
export async function unfinished(folders) {
  const ask = (name, state) => call("recent_files", { name: `${name}/`, state, limit: MAX_FILES });
  const found = async (state) =>
    (await Promise.all(folders.map((name) => ask(name, state)))).flatMap(({ items }) => items);
  const [recent, failed] = await Promise.all([found(null), found("failed")]);
  const reading = recent.filter((file) => !["processed", "failed"].includes(file.state)).map((file) => file.path);
  const model = desk.status?.preparing_models.length && progress()?.short;
  return { reading, failed, doing: desk.status?.paused ? "Waiting, since the desk is paused" : model || "Reading it" };
}

/** @param {Awaited<ReturnType<typeof unfinished>>} files */
export function drawUnfinished({ reading, failed, doing }) {
  const row = (path) => h("li", h("", h("strong", baseName(path)), working(doing)));
  const parts = [
    failed.length > 0 &&
      section(
        "Could not be used",
        list(failed, (file) => h("li", failedFile(file))),
      ),
    reading.length > 0 && section("Being read", list(reading, row)),
  ];
  return parts.some(Boolean) && h(".unfinished", parts);
}
