// What each database gave, and the search strings for those that must be searched by hand.

import { fetchFile } from "../../api.js";
import { h, message } from "../../dom.js";
import { number } from "../../format.js";
import { live } from "../../live.js";
import { copyButton } from "../../widgets/controls.js";
import { empty, list, section, table } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

const STRINGS = "metadata/search_strings.json";

/**
 * @param {string} _run
 * @param {() => Promise<Api.RunItem>} status
 */
export function searchesTab(_run, status) {
  async function load() {
    const run = await status();
    const read = async () => JSON.parse(await (await fetchFile(`${run.path}/${STRINGS}`)).text()).databases;
    return { searches: run.searches, strings: (run.files.includes(STRINGS) && (await read().catch(() => null))) || {} };
  }
  return live(load, draw);
}

function draw({ searches, strings }) {
  const row = ({ database, status, query, hits, records, cut_short: cut, error }) => [
    [
      h("strong", database.replace(/^(imports|downloads)\//, "")),
      query && status !== "skipped" && h("small", h("code", query)),
      [error, cut].map((text) => text && h(status === "failed" ? "small.bad" : "small", message(text))),
    ],
    badge(status),
    hits != null && number(hits),
    status !== "skipped" && number(records),
  ];
  const wasAsked = (name) =>
    searches.some(({ database, status }) => database === name && ["ok", "empty"].includes(status));
  const byHand = Object.entries(strings).filter(([database]) => !wasAsked(database));
  const string = ([database, text]) => {
    const words = h("", h("strong", database), h("p", h("code", String(text))));
    return h("li", words, copyButton(text, `Copy the string for ${database}`));
  };
  if (!searches.length && !byHand.length)
    return empty("search", "Nothing searched yet", "Each database's query and hits will show here.");
  const advice = h("span.muted", "Paste the string there, and drop the export here.");
  return [
    searches.length > 0 && table({ Database: "main", Outcome: "", Hits: "figure", Taken: "figure" }, searches.map(row)),
    byHand.length > 0 && section("To search by hand", list(byHand, string), advice),
  ];
}
