// Elements are built, never parsed from strings, so no document's text can become markup.

import { worded } from "./wording.js";

/**
 * `h("a.button.quiet", {href, onclick}, ...children)`. A child that is null, false or "" is left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Attributes | Child} [attributes]
 * @param {...Child} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  return populate(element, attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes | Child} [attributes]
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Filled
 * @param {Filled} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
export const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * One of the elements of index.html.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

function populate(element, attributes, children) {
  if (attributes?.constructor !== Object) return fill(element, attributes, children);
  fill(element, children);
  for (const [name, value] of Object.entries(attributes)) {
    const isAria = name.startsWith("aria-");
    if (value == null || (value === false && !isAria)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "value" && "value" in element) element.value = value;
    else element.setAttribute(name === "key" ? "data-key" : name, value === true && !isAria ? "" : value);
  }
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");
}

/**
 * @param {Element} within
 * @param {string | undefined} key
 */
export function keyed(within, key) {
  return all(within, "[data-key]").find((each) => each.dataset.key === key);
}

/**
 * Replace what is in `element`, and keep the focus and the open sections of those parts that have a `key`.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function redraw(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  const focused = document.activeElement?.getAttribute("data-key") ?? undefined;
  const opened = all(element, "details[data-key]");
  fill(element, children);
  for (const each of opened) keyed(element, each.dataset.key)?.toggleAttribute("open", each.hasAttribute("open"));
  if (!hadFocus) return;
  element.tabIndex = -1;
  (keyed(element, focused) ?? element).focus({ preventScroll: true });
}

/**
 * A stretch of text with layers of spans, such as `[["mark", [[0, 4]]]]`, the outermost first.
 * `characters` is the text as an array, since the API counts code points and JavaScript does not.
 * @param {string[]} characters
 * @param {any[][]} layers
 * @returns {Child}
 */
export function layered(characters, layers, from = 0, to = characters.length) {
  if (!layers.length) return characters.slice(from, to).join("");
  const [[selector, spans], ...inner] = layers;
  const parts = [];
  for (const [low, high] of spans) {
    const [start, end] = [Math.max(low, from), Math.min(high, to)];
    if (start >= end) continue;
    parts.push(layered(characters, inner, from, start), h(selector, layered(characters, inner, start, end)));
    from = end;
  }
  return [...parts, layered(characters, inner, from, to)];
}

/**
 * The layers that draw a line through these spans, in place of their tildes.
 * @param {string[]} characters
 * @param {number[][]} spans
 * @returns {[string, number[][]][]}
 */
export function struckLayers(characters, spans) {
  const isMark = (start) => characters[start] === "~" && characters[start + 1] === "~";
  const ends = spans.flatMap(([start, end]) => [start, end - 2]);
  return [
    ["s", spans],
    ["span.strike-mark", ends.filter(isMark).map((start) => [start, start + 2])],
  ];
}

/**
 * One of dropdesk's own messages, with links in place of the commands and settings that it names.
 * @param {string} text
 * @returns {Child}
 */
export function message(text) {
  return worded(text).map((part) => {
    if (typeof part === "string") return part;
    return "code" in part ? h("code", part.code) : h("a", { href: part.href }, part.label);
  });
}
