/** Starts games. A visitor becomes a player on the way, with no sign-up. */

import { navigate } from "../old/router.js";
import { isTemporary } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { anyDeal } from "../rules/cards.js";
import { dealAddress } from "./terms.js";

export { asPlayer };

/** A `create` request whose repeats, from this entry of the history, all give one room. @param {object} fields */
export function createOnce(fields) {
  const key = history.state?.key ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  history.replaceState({ key }, "");
  return { t: "create", ...fields, key };
}

/**
 * Ask for a room as a player. Where the server cannot be reached and the game can do without it,
 * resolve with null.
 * @template T @param {Record<string, any>} fields those of `create` @param {() => Promise<T>} create
 */
export async function unlessOffline(fields, create) {
  if (fields.mode !== "solo" || fields.deal === "daily" || fields.position) return asPlayer(create);
  try {
    return await asPlayer(async () => ((await socket.reachable()) ? create() : null));
  } catch (error) {
    if (isTemporary(error)) return null;
    throw error;
  }
}

/** Make a room, and resolve with its address. @param {Record<string, any>} fields those of `create` */
export async function addressOfNew(fields, ready = false) {
  /** @type {Room | null} */
  const made = await unlessOffline(fields, () => socket.request({ t: "create", ...fields }));
  if (!made) return dealAddress(fields.deal ?? anyDeal(), fields.variant ?? "freecell");
  if (ready) await socket.request({ t: "ready", room: made.room });
  return `/room/${made.room}`;
}

/** Make a room and go to it. @param {object} fields those of `create` @param {{ready?: boolean, replace?: boolean}} [options] */
export async function startGame(fields, { ready = false, replace = false } = {}) {
  navigate(await addressOfNew(fields, ready), { replace });
}
