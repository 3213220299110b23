/** Starts games. A visitor becomes a player on the way, with no sign-up. */

import { navigate } from "../app/router.js";
import { ensureIdentity, failedWith } from "../net/api.js";
import { socket } from "../net/socket.js";

/** Do something that needs an identity, with a new one if the server has forgotten the old. @template T @param {() => Promise<T>} work */
export async function asPlayer(work) {
  await ensureIdentity();
  try {
    return await work();
  } catch (error) {
    if (!failedWith(error, "unauthorized")) throw error;
    await ensureIdentity();
    return work();
  }
}

/** A `create` request whose repeats, from this entry of the history, all give one room. @param {object} fields */
export function createOnce(fields) {
  const key = history.state?.key ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  history.replaceState({ key }, "");
  return { t: "create", ...fields, key };
}

/** Make a room and go to it. @param {object} fields those of `create` @param {{ready?: boolean, replace?: boolean}} [options] */
export async function startGame(fields, { ready = false, replace = false } = {}) {
  /** @type {Room} */
  const { room } = await asPlayer(() => socket.request({ t: "create", ...fields }));
  if (ready) await socket.request({ t: "ready", room });
  navigate(`/room/${room}`, { replace });
}
