// The latest events, the newest first.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { capital, day, plain, shortPath, spaced } from "../../format.js";
import { live } from "../../live.js";
import { setAddress } from "../../routing.js";
import { filterBox, moreButton, select } from "../../widgets/controls.js";
import { placeholder, table } from "../../widgets/layout.js";
import { badge } from "../../widgets/status.js";

const STEP = 50;
const MAX_LINES = 3200;
const LEVELS = { debug: "All events", warning: "Warnings and errors", error: "Errors only" };
const TONES = { warning: "warn", error: "bad", critical: "bad" };

/** @param {Options} options */
export function logTab(options) {
  /** @type {any} */
  const level = Object.hasOwn(LEVELS, options.level) ? options.level : "debug";
  const filter = { level, path: options.path ?? "", lines: STEP };

  function narrow(change) {
    Object.assign(filter, { lines: STEP }, change);
    setAddress("settings", "log", { level: filter.level !== "debug" && filter.level, path: filter.path });
    events.refresh();
  }

  function draw({ items }) {
    if (!items.length) return placeholder("No event matches.");
    const hasMore = items.length === filter.lines && filter.lines < MAX_LINES;
    const more = hasMore && moreButton("Earlier events", () => narrow({ lines: filter.lines * 4 }));
    return [table({ Time: "minor nowrap", Event: "nowrap", About: "main" }, items.toReversed().map(row)), more];
  }

  const events = live(() => call("logs", filter), draw);
  const onchange = ({ target }) => narrow({ level: target.value });
  const levels = select({ "aria-label": "Which events", value: level, onchange }, LEVELS);
  const box = filterBox("Filter by file", (path) => narrow({ path }), { "aria-label": "File", value: filter.path });
  return [h(".bar.cluster", levels, box), events];
}

function row({ timestamp, event, level, to, path, product, run, error, message: text }) {
  const name = event === "transition" ? badge(to) : badge(spaced(String(event)), TONES[level] ?? "plain");
  const subject = path ?? run ?? product;
  const words = error ?? text;
  return [
    `${day(timestamp)}, ${new Date(timestamp).toLocaleTimeString("en-GB")}`,
    name,
    [subject && shortPath(String(subject)), words && h("small", message(capital(plain(String(words)))))],
  ];
}
