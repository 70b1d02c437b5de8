// Loads the hits and the answer for what the address says.

import { call } from "../../api.js";

const FIRST_HITS = 15;
const MAX_HITS = 10000;

/**
 * @typedef {object} Extras
 * @property {Api.Sent.AskRequest} request The query with its filters.
 * @property {Api.AskResult | null} answer
 * @property {Api.Feedback[]} marks What has been said of the question.
 * @property {number} k
 * @property {boolean} byMeaning Whether the words were not meant to match.
 * @typedef {Api.SearchResult & Extras} Found
 */

/**
 * @param {Options} options
 * @param {boolean} remember Whether it counts as an asking.
 * @param {Found | null} [shown] Its answer is kept while the library has nothing new for the question.
 * @param {() => unknown} [onOutdated] Called when that answer no longer holds, well before the new one is there.
 * @returns {Promise<Found>}
 */
export async function find(options, remember, shown, onOutdated) {
  const { q: query, ask, project, type, after, before } = options;
  const filters = Object.entries({ project, type, after, before }).filter(([, value]) => value);
  const request = { query, ...Object.fromEntries(filters) };
  const k = Math.min(Number.parseInt(options.k, 10) || FIRST_HITS, MAX_HITS);
  const mode = /** @type {any} */ (options.mode || "hybrid");
  const ranking = { k, mode, rerank: Boolean(options.rerank), excerpts: true };
  const searching = call("search", { ...request, ...ranking, remember: remember && !ask });
  const earlier = !remember && JSON.stringify(shown?.request) === JSON.stringify(request) ? shown?.answer : null;

  async function answering() {
    const coach = { on: true, off: false }[options.coach];
    const advice = coach === false ? { suggestions: [], resting: [] } : {};
    if (earlier && (await stillHolds(earlier, request, await searching))) return { ...earlier, ...advice };
    if (earlier) onOutdated?.();
    return call("ask", { ...request, remember, coach });
  }

  const [found, answer, said] = await Promise.all([
    searching,
    ask ? answering() : null,
    ask ? call("feedback_list", { query, project: project ? [project] : [] }) : null,
  ]);
  return { ...found, request, answer, marks: said?.items ?? [], k, byMeaning: mode === "semantic" };
}

async function stillHolds(answer, request, found) {
  const isPartial = ({ incomplete }) => Object.values(incomplete).some(Boolean);
  if (isPartial(answer) && !isPartial(found)) return false;
  const cited = [...answer.citations, ...answer.nearest].map((each) => each.id);
  return (await call("answer_basis", { ...request, cited })).basis === answer.basis;
}
