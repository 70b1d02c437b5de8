// How a decision is named, ordered and found.

import { h } from "../../dom.js";
import { baseName, day, joined, plain } from "../../format.js";
import { address } from "../../routing.js";

/** @param {Api.Decision} decision */
export const nameOf = (decision) =>
  plain((decision.is_record && decision.title) || decision.decision_text.replace(/\s+/g, " "));
/** @param {Api.Decision} decision */
export const factsOf = (decision) =>
  joined(day(decision.decision_date), plain(decision.project), baseName(decision.source));
/** @param {Api.Decision} decision */
export const linkTo = (decision) => h("a", { href: address("decisions", `${decision.id}`) }, nameOf(decision));
/** @type {(one: Api.Decision, other: Api.Decision) => number} */
export const newestFirst = (one, other) =>
  (other.decision_date ?? "").localeCompare(one.decision_date ?? "") || other.id - one.id;

/**
 * @param {Api.Decision} decision
 * @param {string} typed
 */
export function matches(decision, typed) {
  const text = `${decision.title} ${decision.decision_text} ${decision.source}`.toLowerCase();
  const words = typed.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}
