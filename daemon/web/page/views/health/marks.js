// The answers that were marked as right or wrong.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { baseName, counted, day, joined, plain } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { cite } from "../../viewer.js";
import { action, saveAs } from "../../widgets/controls.js";
import { disclosure, list, prose, section } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

export function markedAnswers() {
  return live(() => call("feedback_list"), draw);
}

function draw({ items, golden }) {
  const save = () => saveAs("golden.jsonl", golden.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  const button = action("button", { key: "golden" }, save, icon("download"), "Save as a golden set");
  const all = disclosure("marks", counted(items.length, "mark"), list(items.toReversed(), row, "ul.card.items.after"));
  return items.length > 0 && section("Marked answers", all, golden.length > 0 && button);
}

function row({ mark, question, project, verdict, source, passage_id: id, quote, marked_at: at }) {
  const takeBack = () => call("feedback", { mark, verdict: "none" }).then(changed);
  const words = h(
    "",
    prose("p", h("strong", plain(question))),
    prose("p.soft.clamp", quote ?? "The file no longer has the marked words."),
    h("p.facts", joined(project.map(plain), day(at))),
    h(
      ".means.cluster.small",
      cite("button.link", { id, source, quote: quote ?? "" }, { key: `mark ${mark}` }, baseName(source)),
      action("button.link", { key: `unmark ${mark}` }, takeBack, "Take back"),
    ),
  );
  return h("li.task", badge(verdict, verdict === "right" ? "good" : "bad"), words);
}
