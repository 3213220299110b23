/** The HTTP routes, and how this browser comes by a player to call them as. */

import {
  catchUp,
  earlierIdentities,
  identity,
  noteName,
  noteRefusal,
  refusedIdentity,
  setIdentity,
} from "./identity.js";

export { identity, identityEvents } from "./identity.js";

const ANSWER_MILLISECONDS = 15_000;

/** A failed request. `code` is one of docs/protocol.md, or `offline`. */
export class RequestError extends Error {
  /** @param {string} code @param {string} [message] @param {string} [reason] @param {Record<string, string | number>} [values] */
  constructor(code, message = code, reason, values) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.values = values;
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

/**
 * Call `/api` + path. A text or a file is sent as it is, and any other body as JSON. `as` names
 * the player to call as, where it must not be whoever the tab has become meanwhile.
 * @param {string} path
 * @param {{method?: string, body?: unknown, signal?: AbortSignal, as?: Identity | null}} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options = {}) {
  const { method = "GET", body, signal, as = identity() } = options;
  const raw = body === undefined || typeof body === "string" || body instanceof Blob;
  const headers = new Headers(raw ? {} : { "Content-Type": "application/json" });
  if (as) headers.set("Authorization", `Bearer ${as.token}`);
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
  if (answer?.code === "unauthorized" && as) {
    noteRefusal(as.token, answer.reason);
    if (method === "GET" && !options.as) return api(path, options);
  }
  const { code = "unavailable", message, reason, values } = answer ?? {};
  throw new RequestError(code, message, reason, values);
}

/** The caller's own record, or null for a visitor who has not played. @param {AbortSignal} [signal] @returns {Promise<Me | null>} */
export async function fetchMe(signal) {
  try {
    const me = identity() && (await api("/me", { signal }));
    noteName(me?.profile.player);
    return me;
  } catch (error) {
    if (failedWith(error, "unauthorized")) return null;
    throw error;
  }
}

/** Have the server check a player's token and keep it in the cookie. @param {Identity} player */
export function keepInCookie(player) {
  return api("/cookie", { method: "PUT", as: player });
}

/** Get the player back from the cookie, if storage has none. @param {boolean} [asked] as for setIdentity */
export async function restoreFromCookie(asked = false) {
  if (identity() || refusedIdentity()) return;
  const kept = (await api("/cookie", { method: "POST" })).identity;
  catchUp(asked);
  if (kept && !identity()) setIdentity(kept, asked);
}

/**
 * Try a refused token again, and then those that were given up only for being refused: a ban may
 * be over, or the server back on its own store.
 * @param {boolean} [asked] as for setIdentity
 */
export async function retryRefused(asked = false) {
  const refused = refusedIdentity()?.player;
  if (!refused) return;
  for (const player of [refused, ...earlierIdentities().filter((each) => each.lapsed)]) {
    try {
      await keepInCookie(player);
      if (refusedIdentity()?.player.token === refused.token) setIdentity(player, asked);
      return;
    } catch (error) {
      if (!failedWith(error, "unauthorized")) throw error;
      if (refusedIdentity()?.reason === "banned") return;
    }
  }
}

async function register() {
  await restoreFromCookie(true);
  await retryRefused(true);
  if (refusedIdentity()?.reason === "banned") throw new RequestError("unauthorized", "", "banned");
  /** @type {Identity} */
  const made = identity() ?? (await api("/players", { method: "POST", body: {} }));
  // Another tab may have registered meanwhile, and the first one stands.
  catchUp(true);
  const standing = identity() ?? made;
  setIdentity(standing, true);
  keepInCookie(standing).catch(() => null);
  return standing;
}

/** @type {Promise<Identity> | null} */
let registering = null;

/** The identity, made now if there is none. @returns {Promise<Identity>} */
export async function ensureIdentity() {
  return identity() ?? (registering ??= register().finally(() => (registering = null)));
}
