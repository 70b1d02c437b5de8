// The evidence table's two forms: its columns, and one cell.

import { call } from "../../api.js";
import { h, keyed, redraw } from "../../dom.js";
import { joined } from "../../format.js";
import { icon } from "../../icons.js";
import { field, iconButton, inFull, toast } from "../../widgets/controls.js";
import { editDialog } from "../../widgets/edit-dialog.js";
import { prose } from "../../widgets/layout.js";

const COMMON = ["Aim", "Study design", "Country", "Sample size", "Participants", "Intervention", "Outcome measures"];
COMMON.push("Main finding", "Limitations", "Funding");

/**
 * @param {Api.EvidenceTable} table
 * @param {() => Promise<void>} refresh
 */
export function editColumns({ run_id: run, columns }, refresh) {
  const former = columns.map(({ head }) => head);
  const items = (former.length ? former : [""]).map((head, id) => ({ id, head, former: head }));
  const body = h(".column-form");
  let nextId = items.length;

  function change(edit) {
    edit();
    draw();
    body.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function add(head) {
    const blank = items.find((item) => !item.head.trim());
    const item = blank ?? { id: nextId++, head, former: "" };
    change(() => (blank ? Object.assign(blank, { head, former: "" }) : items.push(item)));
    if (!head) keyed(body, `head ${item.id}`)?.focus();
  }

  function line(item, place) {
    const name = `column ${place + 1}`;
    const oninput = ({ target }) => Object.assign(item, { head: target.value });
    const typed = { value: item.head, maxlength: 200, dir: "auto", "aria-label": `Column ${place + 1}`, oninput };
    const button = (symbol, label, edit, disabled = false) =>
      iconButton(symbol, label, { key: `${symbol} ${item.id}`, disabled, onclick: () => change(edit) });
    const move = (step) => () => items.splice(place + step, 0, ...items.splice(place, 1));
    return h(
      "li.row",
      h("input", { ...typed, key: `head ${item.id}` }),
      button("up", `Move ${name} up`, move(-1), place === 0),
      button("lower", `Move ${name} down`, move(1), place === items.length - 1),
      button("close", `Remove ${name}`, () => items.splice(place, 1)),
    );
  }

  function draw() {
    const offer = (head, label) =>
      h("button", { type: "button", key: `add ${head}`, onclick: () => add(head) }, icon("plus"), label);
    const unused = COMMON.filter((head) => !items.some((item) => item.head.toLowerCase() === head.toLowerCase()));
    redraw(
      body,
      h("p.muted", "A column is a question or a short head, in English or German."),
      h("ol", items.map(line)),
      h(".cluster", offer("", "Another column")),
      h(
        ".cluster.small",
        unused.map((head) => offer(head, head)),
      ),
    );
  }

  draw();
  editDialog("Columns", body, async () => {
    const changed = items.filter((item) => item.former && item.head.trim() && item.head !== item.former);
    const reworded = Object.fromEntries(changed.map((item) => [item.head, item.former]));
    await call("research_table_columns", { run, columns: items.map((item) => item.head), reworded, former });
    await refresh();
  });
}

/**
 * @param {string} run
 * @param {Api.TableRowItem} row
 * @param {string} column
 * @param {() => Promise<void>} refresh
 */
export async function correctCell(run, row, column, refresh) {
  const where = { run, paper: row.source_id, column };
  const found = await call("research_table_cell", where).catch((error) => void toast(inFull(error), "bad"));
  if (!found) return;
  const { cell, candidates } = found;
  const own = h("textarea", { rows: 3, maxlength: 1500, dir: "auto" });
  /** @type {[HTMLInputElement, () => Partial<Api.Sent.CorrectRequest>][]} */
  const choices = [];

  function choice(checked, request, ...label) {
    const radio = h("input", { type: "radio", name: "choice", required: true, checked });
    choices.push([radio, request]);
    return h("label.cell-choice", radio, h("", label));
  }

  const isShown = (quote) => quote.text === cell.quote?.text;
  const isOwn = Boolean(cell.quote) && !candidates.some(isShown);
  if (isOwn) own.value = cell.quote?.text ?? "";
  const candidate = (quote) =>
    choice(
      isShown(quote),
      () => ({ quote: quote.text, pdf_page: quote.pdf_page }),
      prose("q", quote.text),
      h("p.facts", joined(quote.place, quote.pdf_page && quote.section)),
    );
  const ownChoice = choice(isOwn, () => ({ quote: own.value }), "Another passage");
  own.addEventListener("input", () => ownChoice.click());
  const hint = `Copy it from the ${row.read_from === "pdf" ? "PDF" : "abstract"}. It is taken only if it stands there.`;
  const isCorrected = !["found", "empty"].includes(cell.state);
  const body = h(
    ".cell-form",
    { role: "radiogroup", "aria-label": "What the cell holds" },
    candidates.map(candidate),
    ownChoice,
    field("Its words", own, hint),
    choice(["cleared", "empty"].includes(cell.state), () => ({ action: "clear" }), "Keep the cell empty"),
    isCorrected && choice(false, () => ({ action: "reset" }), "Leave it to dropdesk again"),
  );
  editDialog(`${column} · ${row.study}`, body, async () => {
    await call("research_table_correct", { ...where, ...choices.find(([radio]) => radio.checked)?.[1]() });
    await refresh();
  });
}
