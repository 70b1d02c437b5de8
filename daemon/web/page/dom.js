// Elements are built, never parsed from strings, so no document's text can become markup.

/** `h("a.button.quiet", {href, onclick}, ...children)`. A child that is null, false or "" is left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  return populate(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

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

export function keyed(within, key) {
  return [...within.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
}

/** Replace what is in `element`, and keep the focus and the open sections of those parts that have a `key`. */
export function redraw(element, ...children) {
  const hadFocus = element.contains(document.activeElement);
  const focused = document.activeElement?.dataset?.key;
  const opened = [...element.querySelectorAll("details[data-key]")].map((each) => [each.dataset.key, each.open]);
  fill(element, children);
  for (const [key, open] of opened) keyed(element, key)?.toggleAttribute("open", open);
  if (!hadFocus) return;
  element.tabIndex = -1;
  (keyed(element, focused) ?? element).focus({ preventScroll: true });
}

/**
 * A stretch of text with layers of spans, such as `[["mark", [[0, 4]]]]`, the outermost first.
 * `characters` is the text as an array, since the API counts code points and JavaScript does not.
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

/** The layers that draw a line through these spans, in place of their tildes. */
export function struckLayers(characters, spans) {
  const isMark = ([start]) => characters[start] === "~" && characters[start + 1] === "~";
  const ends = spans.flatMap(([start, end]) => [start, end - 2]).map((start) => [start, start + 2]);
  return [
    ["s", spans],
    ["span.strike-mark", ends.filter(isMark)],
  ];
}

/** One of dropdesk's own messages, in which `backticks` set off a command. */
export function message(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", part) : part));
}
