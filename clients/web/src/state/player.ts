/** Keeps the tab's player in step with the server: the cookie, a refused token, the name. */

import { useLayoutEffect } from "preact/hooks";

import { failedWith } from "../net/errors.js";
import { identity, identityEvents, noteName } from "../net/identity.js";
import { ensureIdentity, keepInCookie, restoreFromCookie, retryRefused } from "../net/sign-in.js";
import { isPrivateSite } from "../net/site.js";
import { socket } from "../net/socket.js";
import type { Me } from "../protocol/index.js";
import { type Outcome, useTracked } from "./answers.js";

const COOKIE_MILLISECONDS = 3000;

/** The player's own record, kept current. Its value is null for a visitor who has not played. */
export function useMe(): Outcome<Me | null> {
  const me = useTracked("GET /me", identity() ? {} : null);
  const player = me.value?.profile.player;
  useLayoutEffect(() => noteName(player ?? null), [player]);
  return !identity() || failedWith(me.error, "unauthorized") ? { value: null } : me;
}

/** The browser may hold no player, or that of whoever signed in on it before. */
async function becomeColleague() {
  const player = identity();
  if (player) await keepInCookie(player).catch(() => null);
  await ensureIdentity().catch(() => null);
}

/** Whatever fails here is tried again before a new player is made. */
async function check() {
  if (isPrivateSite) return becomeColleague();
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
  socket.onMessage("welcome", ({ player }) => noteName(player));
  socket.onMessage("renamed", ({ player }) => noteName(player));
  document.addEventListener("visibilitychange", () => document.hidden || reconsider());
  const patience = new Promise((resolve) => setTimeout(resolve, COOKIE_MILLISECONDS));
  const checking = check();
  if (isPrivateSite || !identity()) await Promise.race([checking, patience]);
  identityEvents.on("switch", check);
}
