// Headings, sections, lists and tables.

import { h, message } from "../dom.js";
import { icon } from "../icons.js";
import { address } from "../routing.js";
import { badge } from "./status.js";

/** @param {...Child} buttons */
export const actions = (...buttons) => h(".actions.cluster", buttons);
/** @param {...Child} parts */
export const sectionHead = (...parts) => h(".section-head.cluster.spread", parts);
/** @type {(title: Child, body: Child, aside?: Child) => HTMLElement} */
export const section = (title, body, aside) => h("section", sectionHead(h("h2", title), aside), body);
/** @type {<Item>(items: readonly Item[], draw: (item: Item, index: number) => Child, selector?: string) => HTMLElement} */
export const list = (items, draw, selector = "ul.card.items") => h(selector, items.map(draw));
/** @param {string} text */
export const placeholder = (text) => h("p.card.padded.muted", message(text));
/** @type {(view: string, title: string) => HTMLElement} */
export const backLink = (view, title) => h("a.back", { href: address(view) }, icon("left"), title);

/**
 * Words from a document, which may run from right to left.
 * @type {(selector: string, ...words: Child[]) => HTMLElement}
 */
export const prose = (selector, ...words) => h(selector, { dir: "auto" }, words);

/**
 * @param {Child} title
 * @param {Child} [lead]
 * @param {...Child} buttons
 */
export function heading(title, lead, ...buttons) {
  const words = h("", prose("h1", title), lead && h("p.lead.muted", lead));
  return h(".heading.cluster.spread", words, actions(buttons));
}

/**
 * @param {string} symbol
 * @param {string} title
 * @param {string} text
 * @param {...Child} buttons
 */
export function empty(symbol, title, text, ...buttons) {
  return h(".empty", icon(symbol), h("h2", title), h("p.muted", message(text)), actions(buttons));
}

/**
 * A list's row that leads to an item of a view.
 * @param {{href: string, title: Child, lines?: Child, status: string, before?: Child, clamped?: boolean}} row
 */
export function linkedRow({ href, title, lines, status, before, clamped }) {
  const link = h(`a.row-link.stretched${clamped ? ".clamp" : ""}`, { href, key: href, dir: "auto" }, title);
  return h("li.linked", before, h("", link, lines), badge(status));
}

/**
 * @param {string} key
 * @param {Child} summary
 * @param {Child} body
 */
export function disclosure(key, summary, body, selector = "details") {
  return h(selector, { key }, h("summary", { key: `summary ${key}` }, summary), body);
}

/**
 * `columns` maps each heading to the class of its cells.
 * @param {Record<string, string>} columns
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  const [names, kinds] = [Object.keys(columns), Object.values(columns)];
  const cell = (content, index) => h("td", { class: kinds[index], "data-label": names[index] }, content);
  const head = list(names, (name, index) => h("th", { scope: "col", class: kinds[index] }, name), "tr");
  const body = list(rows, (row) => list(row, cell, "tr"), "tbody");
  return h(".card", h("table.rows", h("thead", head), body));
}
