/**
 * The player that this tab acts for, and those that the browser has been before.
 *
 * A tab changes its player only together with its page, so it never acts for one that it does not
 * show. A token that the server refuses stays stored: a ban may be lifted, and a store come back.
 * A component that calls `identity` or `refusedIdentity` is drawn again when their answer changes.
 */

import { signal } from "@preact/signals";

import { Emitter } from "../app/emitter.js";
import { browserStore } from "../app/storage.js";

/** A player that this browser has been. One who `lapsed` was left because the server refused them. @typedef {Identity & {lapsed: boolean}} EarlierIdentity */

const EARLIER_PLAYERS = 20;

/**
 * - `change`: the token is another, or none.
 * - `switch`, after it: the page did not ask for that, and shows the wrong player.
 * - `name`: the same player has another name.
 */
export const identityEvents = new Emitter();

/** @returns {Identity | null} */
function stored() {
  const found = browserStore.read("identity");
  return typeof found?.token === "string" ? found : null;
}

let current = stored();
/** Why the server refused each token, as far as this tab has seen. @type {Map<string, string>} */
const refusals = new Map();
/** Counts the changes of `current` and `refusals`. */
const changes = signal(0);

/** Null until the visitor first plays, and while their token is refused. */
export function identity() {
  void changes.value;
  return current && !refusals.has(current.token) ? current : null;
}

/** This browser's player, if the server refuses them. */
export function refusedIdentity() {
  void changes.value;
  const reason = current && refusals.get(current.token);
  return current && reason ? { player: current, reason } : null;
}

/** Newest first. @returns {EarlierIdentity[]} */
export function earlierIdentities() {
  const found = browserStore.read("earlier");
  return Array.isArray(found) ? found.filter((each) => typeof each?.token === "string") : [];
}

/** @param {() => void} change @param {boolean} [asked] whether the page asked for it */
function announce(change, asked = false) {
  const [before, kept] = [identity(), JSON.stringify([current, ...refusals])];
  change();
  if (kept !== JSON.stringify([current, ...refusals])) changes.value++;
  const now = identity();
  if (now?.token !== before?.token) {
    identityEvents.emit("change");
    if (!asked) identityEvents.emit("switch", before);
  } else if (now?.name !== before?.name) {
    identityEvents.emit("name");
  }
}

/** Take over what another tab has stored. @param {boolean} [asked] */
export function catchUp(asked = false) {
  announce(() => (current = stored()), asked);
}
addEventListener("storage", () => catchUp());
// A frozen tab misses `storage`.
addEventListener("pageshow", () => catchUp());
document.addEventListener("visibilitychange", () => catchUp());

/**
 * Play as this player, in every tab, and keep the last one to switch back to.
 * @param {Identity} next @param {boolean} [asked] whether the page carries on as it is
 */
export function setIdentity({ id, name, token }, asked = false) {
  const last = stored();
  const kept = last ? [{ ...last, lapsed: refusals.has(last.token) }] : [];
  const earlier = [...kept, ...earlierIdentities().filter((each) => each.id !== last?.id)];
  const others = earlier.filter((each) => each.id !== id).slice(0, EARLIER_PLAYERS);
  browserStore.write("earlier", others.length ? others : null);
  browserStore.write("identity", { id, name, token });
  announce(() => {
    refusals.delete(token);
    current = stored();
  }, asked);
}

/** The server has said what a player is called. @param {Player | null} player */
export function noteName(player) {
  const last = stored();
  if (!player || player.deleted || last?.id !== player.id || last.name === player.name) return;
  browserStore.write("identity", { ...last, name: player.name });
  catchUp();
}

/** The server has answered `unauthorized` to this token. @param {string} token @param {string} [reason] */
export function noteRefusal(token, reason = "unknown_token") {
  announce(() => refusals.set(token, reason));
}

/** Only for a player who has asked for it: by deleting themselves, or signing out. @param {Identity} player */
export function forgetIdentity({ id }) {
  const others = earlierIdentities().filter((each) => each.id !== id);
  browserStore.write("earlier", others.length ? others : null);
  if (stored()?.id === id) browserStore.write("identity", null);
  catchUp(true);
}
