// Badges, meters and notices.

import { h, message } from "../dom.js";
import { number } from "../format.js";
import { icon } from "../icons.js";

const TONES = {
  good: ["processed", "decided", "met", "completed", "ok", "offer", "interview"],
  warn: ["empty", "incomplete", "superseded", "partly met"],
  bad: ["failed", "missing", "rejected"],
  info: ["processing", "proposed", "running", "sent"],
};

/**
 * @param {string} text
 * @param {string} [tone]
 */
export function badge(text, tone = Object.keys(TONES).find((name) => TONES[name].includes(text)) ?? "plain") {
  return h(`span.badge.${tone}`, text);
}

/**
 * @param {number} share
 * @param {string} label
 * @param {string} [tone]
 */
export function meter(share, label, tone = "accent") {
  const amount = { role: "meter", "aria-label": label, "aria-valuenow": Math.round(share * 100) };
  return h(`span.meter.${tone}`, amount, h("span", { style: { width: `${share * 100}%` } }));
}

/**
 * A large number above its label.
 * @param {string} tag
 * @param {number} count
 * @param {string} label
 * @param {string} [tone]
 * @param {Attributes} [attributes]
 */
export function figure(tag, count, label, tone, attributes = {}) {
  const selector = [tag, "stage", count ? tone : "plain"].filter(Boolean).join(".");
  return h(selector, attributes, h("strong", number(count)), h("span.muted.small", label));
}

/**
 * @param {Tone} tone
 * @param {...Child} body
 */
export function notice(tone, ...body) {
  return h(`.notice.${tone}`, icon(tone === "info" ? "bulb" : "warning"), h("", body));
}

/** @type {(tone: Tone, texts: string[]) => Child} */
export const notices = (tone, texts) => texts.map((text) => notice(tone, message(text)));

/**
 * A warning that lists several things.
 * @param {string} title
 * @param {Child[]} lines
 */
export function listNotice(title, lines) {
  const items = lines.map((line) => h("li", line));
  return items.length > 0 && notice("warn", h("strong", title), h("ul", items));
}

/** @param {Error & {hints?: string[]}} error */
export function problem(error) {
  const [cause, ...hints] = sentences(error);
  const advice = hints.map((hint) => h("p.muted", message(hint)));
  return h("", { role: "alert" }, notice("bad", h("p", message(cause)), advice));
}

/**
 * A refusal's cause and hints. What a script or the browser throws is for the console, and not for a person.
 * @param {Error & {hints?: string[]}} error
 */
export function sentences(error) {
  if (error.hints) return [error.message, ...error.hints];
  console.error(error);
  return ["The page could not do that.", "Reload it, and try again."];
}
