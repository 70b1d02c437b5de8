// One hit: its place, its decision, and its words or its rows.

import { h, layered, struckLayers } from "../../dom.js";
import { baseName, counted, day, joined, place, plain } from "../../format.js";
import { projectTitle } from "../../projects.js";
import { address } from "../../routing.js";
import { cite } from "../../viewer.js";
import { list, prose } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

/**
 * @param {Api.SearchHit} hit
 * @param {string} query
 * @param {import("./verdicts.js").Judge} [judge]
 */
export function drawHit({ id, title, metadata, excerpt, copies, decision }, query, judge) {
  if (!excerpt) return null;
  const { quote, locator, table } = excerpt;
  const elsewhere = copies.length > 0 && `also in ${counted(copies.length, "other file")}`;
  const target = { id, source: metadata.source, locator, quote, query };
  const link = cite("button.hit-title.stretched", target, { dir: "auto" }, plain(title));
  return h(
    "li.hit",
    h("h3.cluster.baseline", link, decisionBadge(decision)),
    h("p.facts", joined(projectTitle(metadata.project), where({ ...metadata, title, locator }), elsewhere)),
    table ? h(".excerpt.soft", drawTable(table)) : prose("p.excerpt.soft", marked(excerpt)),
    judge?.({ id, quote }),
  );
}

/**
 * Where there is little room, each cell stands after its heading instead.
 * @param {Api.Table} table
 */
export function drawTable({ columns, rows, columns_left_out: leftOut }) {
  const cell = (each, index) => h("td", { dir: "auto", "data-label": columns[index] }, marked(each));
  const heading = (name) => (name ? h("th", { scope: "col", dir: "auto" }, name) : h("td"));
  const head = columns.some(Boolean) && h("thead", list(columns, heading, "tr"));
  const body = list(rows, (row) => list(row, cell, "tr"), "tbody");
  return [h("table.quoted-rows", head, body), leftOut > 0 && h("small", `and ${counted(leftOut, "more column")}`)];
}

/** @param {{source: string, source_date: string | null, date_is_guess: boolean, title: string, locator: Record<string, any>, cell?: Api.CellName | null}} cited */
export function where({ source, title, locator, cell, source_date: date, date_is_guess: isGuess }) {
  const heading = locator.heading === title ? "" : locator.heading;
  const inTable = cell && `row “${plain(cell.row)}”${cell.column && `, column “${plain(cell.column)}”`}`;
  const name = baseName(source) !== title && baseName(source);
  return joined(name, place({ ...locator, heading }), inTable, !isGuess && day(date));
}

/** @param {Api.PassageDecision | null} decision */
export function decisionBadge(decision) {
  if (!decision) return null;
  const tone = decision.status === "decided" ? "good" : "warn";
  return h("a", { href: address("decisions", `${decision.id}`) }, badge(`decision: ${decision.status}`, tone));
}

function marked({ text, struck, marks }) {
  const characters = [...text];
  return layered(characters, [...struckLayers(characters, struck), ["mark", marks]]);
}
