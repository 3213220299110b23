/** Keeps the tab's player in step with the server: the cookie, a refused token, the name. */

import { keepInCookie, restoreFromCookie, retryRefused } from "../net/api.js";
import { identity, identityEvents, noteName } from "../net/identity.js";
import { socket } from "../net/socket.js";

const COOKIE_MILLISECONDS = 3000;

/** Whatever fails here is tried again before a new player is made. */
async function check() {
  await restoreFromCookie().catch(() => null);
  const player = identity();
  if (player) keepInCookie(player).catch(reconsider);
  else reconsider();
}

/** A token that was refused may be good by now. */
export function reconsider() {
  retryRefused().catch(() => null);
}

/** Resolves once the first page can be shown for the right player. */
export async function settlePlayer() {
  for (const type of ["welcome", "renamed"]) socket.on(type, ({ player }) => noteName(player));
  document.addEventListener("visibilitychange", () => document.hidden || reconsider());
  const patience = new Promise((resolve) => setTimeout(resolve, COOKIE_MILLISECONDS));
  const checking = check();
  if (!identity()) await Promise.race([checking, patience]);
  identityEvents.on("switch", check);
}
