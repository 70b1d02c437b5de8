// What each database gave, and the search strings for those that must be searched by hand.

import { downloadAddress } from "../api.js";
import { h, message } from "../dom.js";
import { live } from "../live.js";
import { badge, copyButton, empty, section, table } from "../widgets.js";
import { number } from "../words.js";

const STRINGS = "metadata/search_strings.json";

export function searchesTab(name, status) {
  const body = h("");
  async function load() {
    const run = await status();
    const reply =
      run.files.includes(STRINGS) && (await fetch(downloadAddress(`${run.path}/${STRINGS}`)).catch(() => null));
    return [run.searches, (reply?.ok && (await reply.json().catch(() => null))?.databases) || {}];
  }
  live(body, load, draw);
  return body;
}

function draw([searches, strings]) {
  const row = ({ database, status, query, hits, records, cut_short: cut, error }) => [
    [
      h("strong", database),
      query && status !== "skipped" && h("small", h("code", query)),
      [error, cut].map((text) => text && h(status === "failed" ? "small.bad" : "small", message(text))),
    ],
    badge(status),
    hits != null && number(hits),
    status !== "skipped" && number(records),
  ];
  const asked = new Set(
    searches.filter((search) => ["ok", "empty"].includes(search.status)).map((search) => search.database),
  );
  const byHand = Object.entries(strings).filter(([database]) => !asked.has(database));
  const string = ([database, text]) =>
    h(
      "li",
      h("", h("strong", database), h("p", h("code", String(text)))),
      copyButton(text, `Copy the string for ${database}`),
    );
  if (!searches.length && !byHand.length)
    return empty("search", "Nothing searched yet", "Each database's query and hits will show here.");
  return [
    searches.length > 0 &&
      table([["Database", "main"], "Outcome", ["Hits", "figure"], ["Taken", "figure"]], searches.map(row)),
    byHand.length > 0 &&
      section(
        "To search by hand",
        h("span.muted", "Paste the string there, and drop the export here."),
        h("ul.card.items", byHand.map(string)),
      ),
  ];
}
