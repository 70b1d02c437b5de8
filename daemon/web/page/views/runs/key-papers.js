// The papers that a search ought to find: which concept misses each, and the term that would let it in.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { icon } from "../../icons.js";
import { action, field, formDialog, iconButton, toast } from "../../widgets/controls.js";
import { list, placeholder, prose, section } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

/**
 * @param {Api.SearchCoverage} coverage
 * @param {() => Promise<unknown>} done
 */
export function keyPapers({ run_id: run, key_papers: checked, pending_key_papers: pending }, done) {
  async function change(edit) {
    const { values, version } = await call("research_config", { run });
    await call("research_configure", { run, version, changes: { key_papers: edit(values.key_papers) } });
    await done();
  }

  function add() {
    const lines = h("textarea", { rows: 4, required: true, maxlength: 20000 });
    const typed = () => lines.value.split("\n").flatMap((line) => line.trim() || []);
    const body = field("Papers", lines, "One DOI or title a line.");
    formDialog("Add key papers", body, "Add", () => change((names) => [...new Set([...names, ...typed()])]));
  }

  async function widen(concept, term) {
    await call("research_widen", { run, concept, term });
    toast(`Added “${term}”. The search runs again.`);
    await done();
  }

  function row(named, title, state, ...lines) {
    const onclick = () => change((names) => names.filter((name) => name !== named));
    const remove = iconButton("close", `Remove ${title}`, { key: `remove ${named}`, onclick });
    return h("li", h("", prose("h3", title), lines), state, remove);
  }

  const rows = [
    ...checked.map(({ named, title, found_in: sources, misses, remarks }) =>
      row(
        named,
        title ?? named,
        sources.length ? badge("found", "good") : badge("missed", "bad"),
        sources.length > 0 && h("p.facts", `In ${sources.join(", ")}`),
        misses.map((miss) => drawMiss(miss, named, widen)),
        remarks.map((remark) => h("p.facts", remark)),
      ),
    ),
    ...pending.map((named) => row(named, named, badge("not tried yet"))),
  ];
  const none = "Name papers that you know the search must find. You then see which concept misses one, and why.";
  const button = h("button", { key: "add key papers", onclick: add }, icon("plus"), "Add key papers");
  return section(
    "Key papers",
    rows.length ? list(rows, (one) => one, "ul.card.items.papers") : placeholder(none),
    button,
  );
}

/** @param {Api.Miss} miss */
function drawMiss({ concept, is_negated: isNegated, strings, term }, named, widen) {
  const fault = isNegated ? "It is shut out by NOT " : "It has no term of ";
  const words = h("span.soft", fault, h("code", concept.join(" OR ")), `, so it is missed by ${strings.join(", ")}.`);
  const key = `widen ${named} ${concept[0]}`;
  const button = term && action("button", { key }, () => widen(concept[0], term), icon("plus"), `Add “${term}”`);
  return h("p.cluster.miss", words, button);
}
