// What the list and an application both show of a posting.

import { desk } from "../../api.js";
import { h } from "../../dom.js";
import { day, joined, percent } from "../../format.js";
import { icon } from "../../icons.js";
import { progress } from "../../progress.js";
import { meter } from "../../widgets/status.js";

/** @type {Record<string, string>} */
export const DATE_NAMES = {
  sent_on: "Sent",
  interview_on: "Interview",
  offer_on: "Offer",
  rejected_on: "Rejected",
  followed_up_on: "Followed up",
};

/** @param {Api.JobItem} job */
export const titleOf = (job) => job.title ?? "Untitled job";
/** @param {Api.JobItem} job */
export const isFrozen = (job) => !["draft", "skipped"].includes(job.status);
/** @param {string} iso */
export const isPast = (iso) => /^\d{4}-/.test(iso) && iso < new Date().toLocaleDateString("sv");
/** @param {string} iso A day, perhaps with a time. */
export const when = (iso) => [day(iso.slice(0, 10)), iso.slice(11)].filter(Boolean).join(", ");

/** @param {Api.JobItem} job */
export function datesOf(job) {
  const passed = Object.entries(job.dates).map(([key, iso]) => `${DATE_NAMES[key]} ${when(iso)}`);
  const deadline =
    !isFrozen(job) && job.deadline && `${isPast(job.deadline) ? "Closed" : "Apply by"} ${day(job.deadline)}`;
  return joined(deadline, passed, job.follow_up_on && !job.follow_up_due && `Follow up ${day(job.follow_up_on)}`);
}

/** @param {number | null} share */
export function fit(share) {
  if (share == null) return h(".fit", h("strong.muted", percent(share)));
  const tone = share >= 0.6 ? "good" : share >= 0.3 ? "warn" : "plain";
  return h(".fit", h("strong", percent(share)), meter(share, "Fit", tone));
}

/** @param {string | null} link The daemon passes on only an http or https address. */
export function webLink(link) {
  const address = link && URL.parse(link);
  if (!address || !["http:", "https:"].includes(address.protocol)) return null;
  const attributes = { href: address.href, target: "_blank", rel: "noopener noreferrer", title: address.href };
  return h("a.web-link", attributes, address.host.replace(/^www\./, ""), icon("external"));
}

/**
 * What is being done about a posting's letter, if anything.
 * @param {Api.JobItem} job
 */
export function workOn(job) {
  const isBuilding = desk.status?.building.some((key) => key.endsWith(job.short_id));
  if (isFrozen(job) || (!isBuilding && (job.letter_id || (job.note && !job.duplicate_of)))) return "";
  if (desk.status?.paused) return "Waiting, since the desk is paused";
  if (desk.status?.preparing_models.length) return progress()?.short ?? "";
  return isBuilding ? "Matching it and writing its letter" : "Waiting for its turn";
}

/** @param {string} words */
export const working = (words) => words && h("p.facts.working.row", h("span.spinner"), words);

/** @param {Api.JobItem} job */
export function noteOf(job) {
  if (job.note.startsWith("waiting for a CV")) return "";
  return job.note.startsWith("duplicate of") ? "The same job is in the list twice. Apply only once." : job.note;
}
