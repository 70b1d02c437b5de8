// Keeps what is shown current. Events only say that something changed; the operations say what.

import { desk, readStatus } from "./api.js";
import { h, redraw } from "./dom.js";
import { progress } from "./progress.js";
import { signedFetch } from "./session.js";
import { problem } from "./widgets/status.js";

const MIN_PAUSE_MS = 300;
const MAX_PRESS_MS = 1000;
const MAX_REFRESH_MS = 3000;
const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 15000;
const MAX_STATUS_PAUSE_MS = 1500;

const followers = new Set();
let stream, poll, released;

// A button that is replaced between press and release gets no click, so nothing is redrawn meanwhile.
addEventListener("pointerdown", () => {
  released = new Promise((done) => {
    addEventListener("pointerup", () => setTimeout(done), { once: true });
    setTimeout(done, MAX_PRESS_MS);
  });
});

/**
 * An element that shows `draw(await load(), refresh)`, now and after each change, for as long as it is in the document.
 * Its `refresh()` does so at once.
 * @template {[] | {} | null | undefined} Data (the `[]` makes a list that `load` returns a tuple)
 * @param {() => Promise<Data>} load
 * @param {(data: Data, refresh: () => Promise<void>) => Child} draw
 * @param {HTMLElement} [element]
 */
export function live(load, draw, element = h("")) {
  let shown, failed;
  function show(data, error) {
    element.classList.remove("waiting");
    // While the daemon is away the banner says so, and what was shown stays.
    if (error?.type === "unreachable" && shown && !failed) return;
    const print = JSON.stringify(error ? error.message : data);
    if (print !== shown) redraw(element, error ? problem(error) : draw(data, refresh));
    [shown, failed] = [print, Boolean(error)];
  }
  const refresh = latest(() => load().finally(() => released), show);
  followers.add({ element, refresh, update: throttled(refresh) });
  element.classList.add("waiting");
  refresh();
  return Object.assign(element, { refresh });
}

/**
 * Of loads that overlap, only the one started last counts.
 * @template {any[]} Parts
 * @param {(...parts: Parts) => Promise<any>} load
 * @param {(data: any, error?: import("./api.js").Refusal) => unknown} use
 * @returns {(...parts: Parts) => Promise<void>}
 */
export function latest(load, use) {
  let turn = 0;
  return async (...parts) => {
    const own = ++turn;
    const [data, error] = await load(...parts).then(
      (result) => [result],
      (refusal) => [null, refusal],
    );
    if (own === turn) use(data, error);
  };
}

/** A load that takes long is repeated seldom, so that an open page does not slow a backlog. */
function throttled(update, maxPause = Infinity) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        const started = performance.now();
        await update();
        const pause = Math.min(Math.max(MIN_PAUSE_MS, 5 * (performance.now() - started)), maxPause);
        await new Promise((done) => setTimeout(done, pause));
      }
    } finally {
      running = false;
    }
  };
}

// The status is cheap, and slow only while the daemon is busy. A long pause after it would outlast that work.
export const changed = throttled(async () => {
  await readStatus();
  for (const follower of followers) {
    if (follower.element.isConnected) follower.update();
    else followers.delete(follower);
  }
  clearTimeout(poll);
  if (document.hidden) return;
  const isBusy = desk.error || progress();
  poll = setTimeout(changed, isBusy ? BUSY_POLL_MS : IDLE_POLL_MS);
  if (!desk.error && stream?.signal.aborted) listen();
}, MAX_STATUS_PAUSE_MS);

/** Resolves once all that is shown has been loaded anew, or after a while. */
export function refreshAll() {
  const loads = [...followers].map(({ element, refresh }) => element.isConnected && refresh());
  return Promise.race([Promise.all(loads), new Promise((done) => setTimeout(done, MAX_REFRESH_MS))]);
}

/**
 * A hidden tab closes its stream, since a browser keeps only six connections to one server.
 * It is read by `fetch`, since an `EventSource` cannot send the key.
 */
export async function listen() {
  stream?.abort();
  if (document.hidden) return;
  const own = new AbortController();
  stream = own;
  try {
    const reply = await signedFetch("/api/events", { signal: own.signal });
    const reader = reply.body?.getReader();
    while (reply.ok && reader && !(await reader.read()).done) changed();
  } catch {
    // The daemon is away, or a newer stream has taken over.
  }
  if (own.signal.aborted) return;
  own.abort();
  changed(); // which listens again once the daemon answers
}
