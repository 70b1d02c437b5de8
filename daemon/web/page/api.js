// The daemon's operations.

import { signedFetch } from "./session.js";

export class Refusal extends Error {
  /** @param {{error: string, hints?: string[], error_type?: string}} envelope */
  constructor({ error, hints = [], error_type }) {
    super(error);
    this.hints = hints;
    this.type = error_type;
  }
}

/**
 * @template {keyof Api.Operations} Name
 * @param {Name} operation
 * @param {Api.Operations[Name]["request"]} [request]
 * @returns {Promise<Api.Operations[Name]["result"]>}
 */
export function call(operation, request) {
  return send(`/api/${operation}`, JSON.stringify(request ?? {}));
}

/**
 * The last `status`, and why there is no newer one.
 * @type {{status: Api.Status | null, error: Refusal | null}}
 */
export const desk = { status: null, error: null };

export async function readStatus() {
  try {
    Object.assign(desk, { status: await call("status"), error: null });
  } catch (error) {
    desk.error = error;
  }
}

export function backlog(status = desk.status) {
  return status ? status.unseen_files + status.counts.new + status.counts.queued + status.counts.processing : 0;
}

/**
 * @param {string} path
 * @param {File} file
 * @param {{if_taken?: "refuse" | "keep_both" | "replace", instead_of?: string}} [options]
 * @returns {Promise<Api.Changed & {path: string, already_there: boolean}>}
 */
export function upload(path, file, options = {}) {
  const fields = Object.entries({ path, modified: `${Math.max(file.lastModified / 1000, 0)}`, ...options });
  return send(`/api/upload?${fields.map(([name, value]) => `${name}=${encoded(value)}`).join("&")}`, file);
}

/**
 * The file as a `Blob`.
 * @param {string} path
 * @returns {Promise<Blob>}
 */
export function fetchFile(path) {
  return exchange(`/api/download?path=${encoded(path)}`, {}, (reply) => reply.blob());
}

function send(address, body) {
  return exchange(address, { method: "POST", body }, async (reply) => (await reply.json()).result);
}

async function exchange(address, options, read) {
  let envelope;
  try {
    const reply = await signedFetch(address, options);
    if (reply.ok) return await read(reply);
    envelope = await reply.json();
  } catch {
    const hints = ["If it has stopped, start it again."];
    envelope = { error: "dropdesk does not answer.", hints, error_type: "unreachable" };
  }
  if (envelope.error_type === "unauthorized") {
    const hints = ["Run `dropdesk page` in a terminal. That is needed again after each restart of dropdesk."];
    Object.assign(envelope, { error: "This browser is not signed in.", hints });
  }
  throw new Refusal(envelope);
}

/** A byte of a file's name that is not UTF-8 arrives as a lone surrogate, and goes back as that byte. */
function encoded(path) {
  const byte = (character) => `%${(character.charCodeAt(0) & 0xff).toString(16).padStart(2, "0")}`;
  return [...path].map((each) => (/^[\ud800-\udfff]$/u.test(each) ? byte(each) : encodeURIComponent(each))).join("");
}
