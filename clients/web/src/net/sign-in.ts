/** How this browser comes by a player: from its storage, from the cookie, or newly made. */

import { api } from "./api.js";
import { failedWith, RequestError } from "./errors.js";
import { catchUp, earlierIdentities, identity, refusedIdentity, setIdentity } from "./identity.js";
import { isPrivateSite } from "./site.js";

/** A page that starts a game as it opens has only just asked for the cookie, and need not again. */
const FRESH_MILLISECONDS = 2000;
let foundNoneAt = -Infinity;

/** Have the server check a player's token and keep it in the cookie. */
export function keepInCookie(player: Identity) {
  return api("PUT /cookie", { as: player });
}

/** Get the player back from the cookie, if storage has none. `asked` is as for `setIdentity`. */
export async function restoreFromCookie(asked = false) {
  if (identity() || refusedIdentity() || Date.now() - foundNoneAt < FRESH_MILLISECONDS) return;
  const kept = (await api("POST /cookie")).identity;
  if (!kept) foundNoneAt = Date.now();
  catchUp(asked);
  if (kept && !identity()) setIdentity(kept, asked);
}

/**
 * Try a refused token again, and then those that were given up only for being refused: a ban may
 * be over, or the server back on its own store.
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
  // A site that has become private lets a newcomer keep the player that this browser has.
  const as = isPrivateSite ? refusedIdentity()?.player : null;
  const made = identity() ?? (await api("POST /players", { body: {}, as }));
  // Another tab may have registered meanwhile, and the first one stands.
  catchUp(true);
  const player = identity() ?? made;
  setIdentity(player, true);
  keepInCookie(player).catch(() => null);
  return player;
}

let registering: Promise<Identity> | null = null;

/** The identity, made now if there is none. */
export async function ensureIdentity(): Promise<Identity> {
  return identity() ?? (registering ??= register().finally(() => (registering = null)));
}

/** Do something that needs an identity, with a new one if the server has forgotten the old. */
export async function asPlayer<Result>(work: () => Promise<Result>): Promise<Result> {
  await ensureIdentity();
  try {
    return await work();
  } catch (error) {
    if (!failedWith(error, "unauthorized")) throw error;
    await ensureIdentity();
    return work();
  }
}
