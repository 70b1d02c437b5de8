// Numbers, times, paths and places, as people say them.

import { desk } from "./api.js";

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number | null | undefined} share */
export const percent = (share) => (share == null ? "–" : `${Math.round(share * 100)}%`);
/** @param {string} text */
export const capital = (text) => text.replace(/^(?!dropdesk)./, (first) => first.toUpperCase());
/** @type {(names: readonly string[]) => [string, string][]} */
export const titled = (names) => names.map((name) => [name, capital(name)]);
/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");
/** @param {...unknown} parts */
export const joined = (...parts) => parts.flat().filter(Boolean).join(" · ");

/**
 * Control characters are invisible, and the bidirectional ones could make "gpj.exe" read as a picture.
 * @param {string} name
 */
export const plain = (name) => name.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
/** @param {string} path */
export const baseName = (path) => plain(path.slice(path.lastIndexOf("/") + 1));

/** @param {string} path */
export function shortPath(path) {
  const root = `${desk.status?.desk}/`;
  return plain(path.startsWith(root) ? path.slice(root.length) : path);
}

/** @param {string} path */
export const folderOf = (path) => shortPath(path).replace(/\/?[^/]*$/, "");

/** @param {string | null | undefined} iso */
export function day(iso) {
  if (!iso || !/^\d{4}-\d\d-\d\d/.test(iso)) return iso ?? "";
  const date = new Date(iso.length > 10 ? iso : `${iso}T12:00`);
  return Number.isNaN(date.getTime())
    ? iso
    : date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });
}

/** @param {string} iso */
export function moment(iso) {
  return `${day(iso)}, ${new Date(iso).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" })}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return counted(Math.max(Math.round(seconds), 1), "second");
  return seconds < 5400 ? counted(Math.round(seconds / 60), "minute") : counted(Math.round(seconds / 3600), "hour");
}

/** @param {number | null | undefined} bytes */
export function size(bytes) {
  if (bytes == null) return "";
  return bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {Record<string, any>} locator */
export function place(locator) {
  const between = (noun, low, high) =>
    low != null && (high == null || high === low ? `${noun} ${low}` : `${noun}s ${low}–${high}`);
  const printed = locator.page_label ? ` (printed ${locator.page_label})` : "";
  const isEmbedded = locator.attachment ?? locator.member;
  return [
    isEmbedded && locator.section,
    locator.page && `page ${locator.page}${printed}`,
    isEmbedded && locator.cell && `cell ${locator.cell}`,
    locator.heading ?? locator.parent_heading ?? locator.sheet_name ?? (!isEmbedded && locator.section),
    between("line", locator.start_line, locator.end_line),
    between("row", locator.start_row, locator.end_row),
    between("paragraph", locator.paragraph_index, locator.end_paragraph_index),
  ]
    .filter(Boolean)
    .join(", ");
}

/**
 * What is typed one to a line.
 * @param {string} text
 */
export const linesOf = (text) => text.split("\n").flatMap((line) => line.trim() || []);
