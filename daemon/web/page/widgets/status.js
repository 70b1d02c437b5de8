// Badges, meters and notices.

import { h, message } from "../dom.js";
import { number } from "../format.js";
import { icon } from "../icons.js";

const TONES = {
  good: ["processed", "decided", "met", "completed", "ok", "offer", "interview"],
  warn: ["superseded", "partly met"],
  bad: ["failed", "missing", "rejected"],
  info: ["processing", "proposed", "running", "sent"],
};

export function badge(text, tone = Object.keys(TONES).find((name) => TONES[name].includes(text)) ?? "plain") {
  return h(`span.badge.${tone}`, text);
}

export function meter(share, label, tone = "accent") {
  const amount = { role: "meter", "aria-label": label, "aria-valuenow": Math.round(share * 100) };
  return h(`span.meter.${tone}`, amount, h("span", { style: { width: `${share * 100}%` } }));
}

/** A large number above its label. */
export function figure(tag, count, label, tone, attributes = {}) {
  const selector = [tag, "stage", count ? tone : "plain"].filter(Boolean).join(".");
  return h(selector, attributes, h("strong", number(count)), h("span.muted.small", label));
}

export function notice(tone, ...body) {
  return h(`.notice.${tone}`, icon(tone === "info" ? "bulb" : "warning"), h("", body));
}

export const notices = (tone, texts) => texts.map((text) => notice(tone, message(text)));

/** A warning that lists several things. */
export function listNotice(title, lines) {
  const items = lines.map((line) => h("li", line));
  return items.length > 0 && notice("warn", h("strong", title), h("ul", items));
}

export function problem(error) {
  if (!error.hints) console.error(error);
  const hints = (error.hints ?? []).map((hint) => h("p.muted", message(hint)));
  return h("", { role: "alert" }, notice("bad", h("p", message(error.message)), hints));
}
