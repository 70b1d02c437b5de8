// The address after the # says what is shown, so Back, reloading and bookmarks work.

/**
 * `#/jobs/1a2b?x=y` gives `{view: "jobs", item: "1a2b", options: {x: "y"}}`.
 * @returns {{view: string, item: string | undefined, options: Options}}
 */
export function current() {
  const [path, query] = location.hash.slice(2).split(/\?(.*)/s);
  const [view, item] = path.split("/");
  const decoded = item && new URLSearchParams(`item=${item}`).get("item"); // which, unlike decodeURI, never throws
  return { view, item: decoded ?? undefined, options: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * @param {string} view
 * @param {string | null} [item]
 * @param {Record<string, any>} [options]
 * @returns {string}
 */
export function address(view, item, options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return `#/${view}${item ? `/${encodeURIComponent(item)}` : ""}${query && `?${query}`}`;
}

/**
 * Note a view's new state in the address, without drawing the view afresh.
 * @param {string} view
 * @param {string | null} [item]
 * @param {Record<string, any>} [options]
 */
export function setAddress(view, item, options, isNewStep = false) {
  const target = address(view, item, options);
  if (target !== location.hash) history[isNewStep ? "pushState" : "replaceState"](null, "", target);
}
