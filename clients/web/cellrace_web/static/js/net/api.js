/** The HTTP routes, and the identity that this browser plays under. */

import { Emitter } from "../app/emitter.js";
import { browserStore } from "../app/storage.js";

const ANSWER_MILLISECONDS = 15_000;

/** A failed request. `code` is one of docs/protocol.md, or `offline`. */
export class RequestError extends Error {
  /** @param {string} code @param {string} [message] */
  constructor(code, message = code) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error @param {...string} codes */
export function failedWith(error, ...codes) {
  return error instanceof RequestError && codes.includes(error.code);
}

/** Whether the same request may succeed in a moment. @param {unknown} error */
export function isTemporary(error) {
  return failedWith(error, "offline", "unavailable");
}

/** Emits `change` when the token does, in this tab or another. */
export const identityEvents = new Emitter();

/** Null until the visitor first plays. @returns {Identity | null} */
export function identity() {
  const stored = browserStore.read("identity");
  return typeof stored?.token === "string" ? stored : null;
}

let knownToken = identity()?.token;

function noticeToken() {
  if (identity()?.token === knownToken) return;
  knownToken = identity()?.token;
  identityEvents.emit("change");
}
addEventListener("storage", noticeToken);

/** @param {Identity | null} next */
export function setIdentity(next) {
  browserStore.write("identity", next);
  noticeToken();
}

/** The server no longer knows this token. @param {string} token */
export function dropToken(token) {
  if (identity()?.token === token) setIdentity(null);
}

/** @type {Promise<Identity> | null} */
let registering = null;

/** The identity, made now if there is none. @returns {Promise<Identity>} */
export async function ensureIdentity() {
  const register = async () => {
    const made = identity() ?? (await api("/players", { method: "POST", body: {} }));
    // Another tab may have registered meanwhile, and the first one stands.
    const standing = identity() ?? made;
    setIdentity(standing);
    return standing;
  };
  registering ??= register().finally(() => (registering = null));
  return registering;
}

/**
 * Call `/api` + path. A text or a file is sent as it is, and any other body as JSON.
 * @param {string} path
 * @param {{method?: string, body?: unknown, signal?: AbortSignal}} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options = {}) {
  const { method = "GET", body, signal } = options;
  const token = identity()?.token;
  const raw = body === undefined || typeof body === "string" || body instanceof Blob;
  const headers = new Headers(raw ? {} : { "Content-Type": "application/json" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  let response, answer;
  try {
    response = await fetch(`/api${path}`, {
      method,
      headers,
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_MILLISECONDS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    signal?.throwIfAborted();
    // A proxy in front of a stopped server answers too, but not in JSON.
    throw new RequestError(response ? "unavailable" : "offline");
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  if (answer?.code === "unauthorized" && token) {
    dropToken(token);
    if (method === "GET") return api(path, options);
  }
  throw new RequestError(answer?.code ?? "unavailable", answer?.message);
}

/** The caller's own record, or null for a visitor who has not played. @param {AbortSignal} [signal] @returns {Promise<Me | null>} */
export async function fetchMe(signal) {
  try {
    return identity() && (await api("/me", { signal }));
  } catch (error) {
    if (failedWith(error, "unauthorized")) return null;
    throw error;
  }
}
