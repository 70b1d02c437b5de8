// What a project is called on the page. A literature run's name is often only the time at which it began.

import { call } from "./api.js";
import { plain } from "./format.js";

/** @type {Map<string, string>} */
const titles = new Map();

/** @param {{titles: Record<string, string>}} listing */
export function noteTitles(listing) {
  for (const [name, title] of Object.entries(listing.titles)) titles.set(name, title);
}

/** The catalog, after which `projectTitle` knows its projects. */
export async function loadCatalog() {
  const catalog = await call("catalog");
  noteTitles(catalog);
  return catalog;
}

/** @param {string} name */
export const projectTitle = (name) => plain(titles.get(name) ?? name);
