// Questions that are kept answered.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { baseName } from "../../format.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { address } from "../../routing.js";
import { cite } from "../../viewer.js";
import { action, download, toast } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { list, placeholder, prose, section } from "../../widgets/layout.js";
import { newQuestion } from "../../widgets/note-editor.js";
import { badge } from "../../widgets/status.js";

const STATES = { waiting: ["waiting", "info"], answered: ["answered", "good"], not_found: ["not found", "plain"] };

/** @param {Api.Sent.AskRequest} request */
export function keepButton({ query, project, type, after, before }) {
  async function keep() {
    const { already_there: isKnown } = await call("question_keep", { query, project, type });
    const news = isKnown ? "This question is already kept answered." : "This question is now kept answered.";
    const link = h("a.button.quiet", { href: address("search") }, "Show");
    toast(after || before ? `${news} The dates are left out.` : news, "good", link);
  }
  const title = "Answer it again whenever your documents change";
  return action("button.quiet.keep.small", { key: "keep", title }, keep, icon("question"), "Keep answered");
}

export function standingQuestions() {
  return live(() => call("standing_questions"), drawAll);
}

function drawAll({ items }) {
  const add = h("button", { key: "add question", onclick: newQuestion }, icon("plus"), "New question");
  const none = placeholder("A question that you keep here is answered again whenever your documents change.");
  return section("Kept answered", items.length ? list(items, drawOne, "ul.card.items.standing") : none, add);
}

function drawOne({ path, question, state, answer, sources, answer_path: newest, edited_path: edited }) {
  const href = address("search", null, { q: question, ask: "1" });
  const source = (each, index) =>
    cite("button.link", each, { key: `${path} ${index}` }, `[${index + 1}] ${baseName(each.source)}`);
  const files = [
    newest && download(newest, edited ? "The newest answer" : "Answer file", "button.link"),
    edited && download(edited, "Your edited answer", "button.link"),
  ];
  const words = h(
    "",
    h("a.row-link", { href, key: path, dir: "auto" }, question),
    answer && prose("p.soft", answer),
    h(".cluster.small", sources.map(source), files),
  );
  return h("li", words, badge(STATES[state][0], STATES[state][1]), fileActions(path, { name: question }));
}
