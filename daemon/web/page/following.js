// Tells a view when the library has changed, for what is too costly to load after every event.

import { backlog, desk } from "./api.js";
import { h } from "./dom.js";
import { live } from "./live.js";

const MAX_WAIT_MS = 10000;
let settled, busySince;

/** A file is stored and then embedded, which is one change. A long backlog is followed in steps. */
async function version() {
  const { status } = desk;
  if (settled && backlog() && !status?.paused) {
    busySince ??= performance.now();
    if (performance.now() - busySince < MAX_WAIT_MS) return settled;
  }
  busySince = null;
  settled = [status?.library_version, status?.counts.failed, Boolean(status?.unembedded_chunks)];
  return settled;
}

/**
 * A hidden element that calls `update` after each change, for as long as it is in the document.
 * @param {() => unknown} update
 */
export function following(update) {
  let isFirst = true;
  function onVersion() {
    if (!isFirst) update();
    isFirst = false;
    return null;
  }
  return live(version, onVersion, h("span", { hidden: true }));
}
