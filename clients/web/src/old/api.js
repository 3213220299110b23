import { call } from "../net/api.js";
import { failedWith } from "../net/errors.js";
import { identity, noteName } from "../net/identity.js";

/** @param {string} path @param {import("../net/api.js").CallOptions & {method?: string}} [options] @returns {Promise<any>} */
export const api = (path, options = {}) => call(options.method ?? "GET", `/api${path}`, options);

/** @param {AbortSignal} [signal] @returns {Promise<any>} */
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
