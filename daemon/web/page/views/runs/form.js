// The form that starts a run, and changes its configuration later.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { changed } from "../../live.js";
import { address } from "../../routing.js";
import { field, toast } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { disclosure } from "../../widgets/layout.js";
import { controls, styleBox } from "./form-controls.js";

const INTENSITIES = {
  quick: "Quick: 100",
  standard: "Standard: 300",
  deep: "Deep: 500",
  exhaustive: "Exhaustive: 2,000",
};
const PHASES = ["Databases", "Search strings", "Search", "Ranking", "PDFs", "Quotes", "Bibliography and report"];
const DEFAULTS = { intensity: "standard", citation_style: "APA 7", broaden: true, phases: [...PHASES.keys()] };

export async function startRun() {
  const form = runForm(DEFAULTS, await call("research_choices"));
  async function start() {
    const started = await call("research_new", { question: "", ...form.changes() });
    location.hash = address("runs", started.run_id);
  }
  editDialog("Start a literature run", form.body, start, "Start");
}

/** @param {string} run */
export async function changeRun(run) {
  const [config, choices] = await Promise.all([call("research_config", { run }), call("research_choices")]);
  const form = runForm(config.values, choices, config);
  editDialog("Edit the run", form.body, async () => {
    const [changes, style] = [form.changes(), form.styleFile.files?.[0]];
    if (style) await call("research_supply", { run, name: style.name, content: await style.text() });
    // Drafted concepts and further terms stand together, so the one that was left as it is is kept too.
    const kept = "groups" in changes || "further_terms" in changes ? form.terms() : {};
    await call("research_configure", { run, version: config.version, changes: { ...kept, ...changes } });
    toast("Saved. The run is being brought up to date.");
    changed();
  });
}

/**
 * Only what was changed is sent, so that the rest stays as its author wrote it, or goes on following the defaults.
 * @param {Record<string, any>} values
 * @param {Api.Choices} choices
 * @param {Api.Configuration} [config]
 */
function runForm(values, choices, config) {
  const { text, count, lines, choice, flag, several, read } = controls(values);
  const styleFile = h("input", { type: "file", accept: ".csl" });
  const style = styleBox(text("citation_style", { placeholder: "APA 7" }), choices.styles, config?.own_styles ?? []);
  styleFile.addEventListener("change", () => {
    style.input.value = styleFile.files?.[0]?.name ?? style.input.value;
  });
  const drafted = config?.groups_are_drafted
    ? "These were drafted for you. If you leave them, they follow the question."
    : "Without any, they are drafted from the question.";
  const year = { min: 1000, max: 2999, placeholder: "Any" };
  const named = (isAsked) =>
    choices.databases.filter((each) => each.searched_by_dropdesk === isAsked).map(({ name }) => name);
  const others = (values.databases ?? []).filter((name) => !choices.databases.some((each) => each.name === name));
  const discipline = values.discipline && !choices.disciplines.includes(values.discipline) ? [values.discipline] : [];
  const main = [
    field("Research question", text("question", { rows: 2, required: true, maxlength: 5000 }, "textarea")),
    field(
      "Concepts",
      lines("groups", { rows: 3, placeholder: "flower strip, wildflower margin\nwild bee OR pollinator*" }),
      `One a line, with commas or OR between its synonyms, and * for any ending. A paper must hold a term of each. ${drafted}`,
    ),
    h(
      ".fields",
      field("From year", count("start_year", year)),
      field("To year", count("end_year", year)),
      field("Papers wanted", count("papers", { min: 1, max: 100000, placeholder: 50 })),
    ),
    field("Citation style", [style.input, style.options], "Type a part of any style's or journal's name."),
  ];
  const search = [
    h(
      ".fields",
      field("Records a service", choice("intensity", INTENSITIES)),
      field(
        "Discipline",
        choice("discipline", [["", "From the question"], ...pairs([...discipline, ...choices.disciplines])]),
      ),
    ),
    several("databases", {
      "Services to ask (with no database ticked, the discipline decides)": pairs(named(true)),
      "Databases that you search yourself": pairs([...named(false), ...others]),
    }),
    flag("add_databases", "Add dropdesk's own choice to those ticked"),
    flag("broaden", "Try broader searches where there are too few hits"),
    flag("offline", "Ask no service, and fetch no PDF"),
    field("Key papers", lines("key_papers"), "One title or DOI a line. The report says if the search missed one."),
    field("Keywords", lines("keywords"), "One a line. They are grouped into concepts, if you give none."),
    field("Further terms", lines("further_terms"), "One a line. They count only in the ranking."),
  ];
  const preprints = [
    ["", "Unless peer-reviewed only"],
    ["true", "Take them"],
    ["false", "Leave them out"],
  ];
  const criteria = [
    flag("peer_reviewed_only", "Peer-reviewed papers only"),
    h(
      ".fields",
      field(
        "Preprints",
        choice("include_preprints", preprints, (value) => (value ? value === "true" : null)),
      ),
      field("Least citations", count("min_citations", { min: 0, placeholder: 0 })),
    ),
  ];
  const outputs = [
    field("Project title", text("title", { maxlength: 200 })),
    h(
      ".fields",
      field("Most quotes", count("quotes", { min: 1, max: 100000, placeholder: "No limit" })),
      field("Most words a quote", count("quote_words", { min: 1, placeholder: 35 })),
    ),
    config && field("A citation style of your own (.csl)", styleFile),
    several("phases", {
      "Phases that dropdesk runs (the rest wait for another program's files)": [...PHASES.entries()],
    }),
  ];
  const more = Object.entries({ "Services and search": search, Criteria: criteria, "Outputs and phases": outputs });
  const privacy = choices.offline
    ? "This desk is offline, so no service is asked."
    : "The search terms go to scholarly services such as OpenAlex and PubMed, unless you turn that off under Services.";
  const body = [
    main,
    more.map(([title, parts]) => disclosure(title, title, h(".run-fields", parts))),
    h("small", privacy),
  ];
  const before = read();
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  return {
    body,
    styleFile,
    changes: () => Object.fromEntries(Object.entries(read()).filter(isChanged)),
    terms: () => ({ groups: read().groups, further_terms: read().further_terms }),
  };
}

const pairs = (names) => names.map((name) => [name, name]);
