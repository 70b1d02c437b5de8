// The templates by which letters are laid out.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { changed, live } from "../../live.js";
import { action, field } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { disclosure, heading, list, section } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";
import { undoToast } from "../../widgets/undo.js";

const LANGUAGES = { en: "English", de: "German" };
const VARIABLES = {
  "paragraphs, outlook": "The body, and a sentence with which the last paragraph may begin",
  "sender, recipient, enclosures": "Lists. The filter “lines” puts each entry on a line",
  "name, city, date, title, company, reference, tone": "Text, empty where it is unknown",
  "contact.name, contact.surname, contact.form": "The form is f, m or empty",
  "posting, profile": "All their fields",
};

const nameOf = ({ tone }) => (tone ? `For the ${tone} tone` : "For every tone");

export function templatesView() {
  const lead =
    "A template lays a letter out and words its greeting and close. Its own text is not checked against your CV.";
  return [heading("Letter templates", lead), live(() => call("letter_templates"), draw)];
}

function draw({ items }) {
  function row(template) {
    const about = `${LANGUAGES[template.language]}, ${nameOf(template).toLowerCase()}`;
    const named = (verb) => ({ key: `${verb} ${about}`, "aria-label": `${verb}: ${about}` });
    const remove = action("button.quiet", named("Remove"), () => save(template, null), "Remove");
    const edit = h("button", { ...named("Edit"), onclick: () => openEditor(template, about) }, "Edit");
    return h(
      "li",
      h("", nameOf(template), " ", template.is_own && badge("yours", "accent")),
      template.is_own && remove,
      edit,
    );
  }
  const ofLanguage = (code) => items.filter((each) => each.language === code);
  return Object.entries(LANGUAGES).map(([code, name]) => section(name, list(ofLanguage(code), row)));
}

async function save({ language, tone, version }, source) {
  const former = await call("letter_template_save", { language, tone, source, version });
  const request = { language, tone, source: former.is_own ? former.source : null };
  const done = source === null ? "Your template is removed." : "Your template is saved.";
  undoToast(`${done} Letters that have not gone out follow.`, [{ operation: "letter_template_save", request }]);
  changed();
}

function openEditor(template, about) {
  const text = h("textarea.editor.code", { value: template.source, required: true, spellcheck: "false" });
  const hint = "It is written in Jinja. What stands in {{ }} is filled in, and the first heading is the subject.";
  const variables = Object.entries(VARIABLES).map(([names, use]) => [h("dt", h("code", names)), h("dd", use)]);
  const help = disclosure("variables", "What can be filled in", h("dl.pairs.small.after", variables));
  editDialog(`Template: ${about}`, [field("Template", text, hint), help], () => save(template, text.value));
  text.setSelectionRange(0, 0);
  text.scrollTop = 0;
}
