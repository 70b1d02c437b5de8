// The list of decisions, with its filters.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { capital, number, plain } from "../../format.js";
import { live } from "../../live.js";
import { address, setAddress } from "../../routing.js";
import { addDocumentsButton } from "../../uploads.js";
import { filterBox, moreButton, segments, select } from "../../widgets/controls.js";
import { backLink, empty, heading, linkedRow, list, placeholder, prose } from "../../widgets/layout.js";
import { drawDetail } from "./detail.js";
import { STATUSES } from "./marking.js";
import { factsOf, matches, nameOf, newestFirst } from "./naming.js";

const STEP = 50;

/**
 * @param {Options} options
 * @param {string} [id]
 */
export function decisionsView(options, id) {
  const load = () => call("decision_history", { id: Number(id) });
  return id ? [backLink("decisions", "Decisions"), live(load, drawDetail)] : overview(options);
}

function overview(options) {
  const filter = { status: options.status ?? "", project: options.project ?? "", words: options.words ?? "" };
  /** @type {Api.Decision[]} */
  let all = [];
  let limit = STEP;
  const choices = live(async () => [all, filter], drawChoices, h(".bar.cluster"));
  const results = live(async () => [all, filter, limit], drawList);
  const named = { value: filter.words, "aria-label": "Filter decisions by words" };
  const box = filterBox("Filter by words", (words) => narrow({ words }), named);
  const bar = h(".bar.cluster.spread", { hidden: true }, choices, box);

  function narrow(change) {
    setAddress("decisions", null, Object.assign(filter, change));
    choices.refresh();
    results.refresh();
  }

  function drawChoices() {
    const inProject = all.filter((each) => !filter.project || each.project === filter.project);
    const count = (status) => inProject.filter((each) => !status || each.status === status).length;
    const label = (status) => [capital(status || "all"), h("span.muted", number(count(status)))];
    const names = new Set([...all.map((each) => each.project), filter.project]);
    const projects = [...names].filter(Boolean).map((name) => [name, plain(name)]);
    const onchange = ({ target }) => narrow({ project: target.value });
    const attributes = { key: "project", "aria-label": "Project", value: filter.project, onchange };
    return [
      segments(["", ...STATUSES], filter.status, (status) => narrow({ status }), label),
      select(attributes, [["", "All projects"], ...projects]),
    ];
  }

  function drawList() {
    const passes = (each) =>
      ["status", "project"].every((key) => !filter[key] || each[key] === filter[key]) && matches(each, filter.words);
    const shown = all.filter(passes);
    const more = () => {
      limit *= 4;
      results.refresh();
    };
    if (!shown.length) return all.length > 0 && placeholder("No decision matches.");
    return [list(shown.slice(0, limit), row), shown.length > limit && moreButton("Show more", more)];
  }

  function take({ items }) {
    all = items.sort(newestFirst);
    bar.hidden = !all.length;
    narrow({});
    const text = "Drop meeting notes with lines such as “Decision: …” or “We agreed to …”, or decision records.";
    return !all.length && empty("decisions", "No decisions yet", text, addDocumentsButton());
  }

  const invitation = live(() => call("decisions"), take);
  return [heading("Decisions", "What your documents say was decided, and what still holds."), invitation, bar, results];
}

function row(decision) {
  const { id, status, is_record: isRecord, decision_text: text } = decision;
  const lines = [isRecord && prose("p.clamp.soft", text), h("p.facts", factsOf(decision))];
  return linkedRow({ href: address("decisions", id), title: nameOf(decision), lines, status, clamped: true });
}
