// The evidence table: a row for each paper, a column for each question, and in each cell a quote or nothing.

import { call } from "../../api.js";
import { h, layered, message } from "../../dom.js";
import { joined, number } from "../../format.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { cite } from "../../viewer.js";
import { download, iconButton } from "../../widgets/controls.js";
import { actions, empty, list, placeholder, prose } from "../../widgets/layout.js";
import { meter, notices } from "../../widgets/status.js";
import { correctCell, editColumns } from "./table-forms.js";

const MAX_NARROW_COLUMNS = 3;
const WITHOUT_QUOTE = {
  empty: "Nothing found",
  pending: "Waiting…",
  cleared: "Cleared by you",
  lost: "Your passage is no longer in the paper",
};

/** @param {string} run */
export function tableTab(run) {
  let scrolled = { left: 0, top: 0 };

  /**
   * @param {Api.EvidenceTable} table
   * @param {() => Promise<void>} refresh
   */
  function draw(table, refresh) {
    const { columns, rows, pending, files, errors } = table;
    const edit = (selector, symbol, label) =>
      h(selector, { key: "columns", onclick: () => editColumns(table, refresh) }, icon(symbol), label);
    if (!columns.length) {
      const text = "Name what you want to know of each paper, such as “Sample size” or “Which software was used?”.";
      return empty("runs", "No columns yet", text, edit("button.primary", "plus", "Add columns"));
    }
    const total = rows.length * columns.length;
    const done = `${number(total - pending)} of ${number(total)} cells`;
    const state =
      pending > 0 && !errors.length
        ? h(".table-progress", h("p.muted.small", done), meter(1 - pending / total, "Cells looked for"))
        : h("p.muted.small", "Each quote is verbatim. Whether it answers its column is for you to judge.");
    const saves = files.map((path) => download(path, path.endsWith(".csv") ? "CSV" : "Word"));
    const region = { tabindex: 0, role: "region", "aria-label": "Evidence table", key: "table" };
    const frame = h(".card.evidence", region, grid(table, refresh));
    frame.classList.toggle("wide", columns.length > MAX_NARROW_COLUMNS);
    // It is drawn anew with each cell that comes.
    frame.addEventListener("scroll", () => {
      scrolled = { left: frame.scrollLeft, top: frame.scrollTop };
    });
    queueMicrotask(() => frame.scrollTo(scrolled));
    return [
      h(".table-tools.cluster.spread", state, actions(edit("button", "rename", "Edit the columns"), saves)),
      notices("bad", errors),
      rows.length ? frame : placeholder("The review has no papers yet. Each that is selected or marked in gets a row."),
    ];
  }

  return live(() => call("research_table", { run }), draw);
}

/**
 * @param {Api.EvidenceTable} table
 * @param {() => Promise<void>} refresh
 */
function grid({ run_id: run, columns, rows }, refresh) {
  const head = ({ head: name, asked }) => h("th", { scope: "col", dir: "auto", title: asked }, name);
  const line = (row) => {
    const about = [
      prose("strong", row.study),
      prose("p.facts", row.title),
      row.note && h("p.facts", message(row.note)),
    ];
    const cells = row.cells.map((cell, place) => drawCell(run, row, columns[place].head, cell, refresh));
    return h("tr", h("th", { scope: "row" }, about), cells);
  };
  return h(
    "table",
    h("thead", h("tr", h("th", { scope: "col" }, "Study"), columns.map(head))),
    list(rows, line, "tbody"),
  );
}

/**
 * @param {string} run
 * @param {Api.TableRowItem} row
 * @param {string} column
 * @param {Api.TableCell} cell
 * @param {() => Promise<void>} refresh
 */
function drawCell(run, row, column, { state, quote }, refresh) {
  const key = `${row.source_id} ${column}`;
  const onclick = () => correctCell(run, row, column, refresh);
  const canChange = row.read_from && state !== "pending";
  const change = canChange && iconButton("rename", `Correct ${column} of ${row.study}`, { key: `fix ${key}`, onclick });
  const facts = quote ? joined(quote.place, state === "chosen" && "chosen by you") : WITHOUT_QUOTE[state];
  const foot = h(".cell-foot.row.spread", h("span.facts", { title: quote?.section }, facts), change);
  if (!quote) return h("td", foot);
  const words = prose("q", layered([...quote.text], quote.value ? [["strong", [quote.value]]] : []));
  const citation = row.source && quote.pdf_page && { source: row.source, page: quote.pdf_page, quote: quote.text };
  return h("td", citation ? cite("button.quote", citation, { key, title: "Open its page" }, words) : words, foot);
}
