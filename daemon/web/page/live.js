// Keeps what is shown current. Events only say that something changed; the operations say what.

import { call } from "./api.js";
import { redraw } from "./dom.js";
import { problem } from "./widgets.js";

const MIN_PAUSE_MS = 300;
const MAX_PRESS_MS = 1000;
const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 15000;
const EVENTS = [
  ...["transition", "moved", "removed", "product_built", "product_failed"],
  ...["phase_ended", "run_completed", "run_failed", "ready", "settings_reloaded", "missed"],
];

/** The last `status`, and why there is no newer one. */
export const desk = { status: null, error: null };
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
 * Show `draw(await load())` in `element`, now and after each change, for as long as it is in the document.
 * Returns a function that refreshes it at once.
 */
export function live(element, load, draw) {
  let shown, failed;
  element.classList.add("waiting");
  const update = newest(
    () => load().finally(() => released),
    (data, error) => {
      element.classList.remove("waiting");
      // While the daemon is away the banner says so, and what was shown stays.
      if (error?.type === "unreachable" && shown && !failed) return;
      const print = JSON.stringify(error ? error.message : data);
      if (print !== shown) redraw(element, error ? problem(error) : draw(data));
      [shown, failed] = [print, Boolean(error)];
    },
  );
  followers.add({ element, update: paced(update) });
  update();
  return update;
}

/** Of loads that overlap, only the one started last counts. */
export function newest(load, use) {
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
function paced(update) {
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
        await new Promise((done) => setTimeout(done, Math.max(MIN_PAUSE_MS, 5 * (performance.now() - started))));
      }
    } finally {
      running = false;
    }
  };
}

export async function readStatus() {
  try {
    Object.assign(desk, { status: await call("status"), error: null });
  } catch (error) {
    desk.error = error;
  }
}

export const changed = paced(async () => {
  await readStatus();
  for (const follower of followers) {
    if (follower.element.isConnected) follower.update();
    else followers.delete(follower);
  }
  clearTimeout(poll);
  if (document.hidden) return;
  const isBusy = desk.error || !desk.status.daemon.ready || (backlog() && !desk.status.paused);
  poll = setTimeout(changed, isBusy ? BUSY_POLL_MS : IDLE_POLL_MS);
  if (!desk.error && stream?.readyState === EventSource.CLOSED) listen();
});

export function backlog(status = desk.status) {
  return status ? status.unseen_files + status.counts.new + status.counts.queued + status.counts.processing : 0;
}

/** A hidden tab lets go of its stream, since a browser keeps only six connections to one server. */
export function listen() {
  stream?.close();
  if (document.hidden) return;
  stream = new EventSource("/api/events");
  for (const name of [...EVENTS, "open", "error"]) stream.addEventListener(name, changed);
}
