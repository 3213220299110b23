/** Starts games. A visitor becomes a player on the way, with no sign-up. */

import { navigate } from "../app/navigation.js";
import { browserStore } from "../app/storage.js";
import { isTemporary, RequestError } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { anyDeal } from "../rules/cards.js";
import type { GameFields } from "./deal-fields.js";
import { dealAddress } from "./terms.js";

/** The server knows the difficulty only of a deal that it drew, so a restart's is kept here. */
export function difficultyOf({ options, deal, variant }: Room): GameFields["difficulty"] {
  const restarted = variant === "freecell" ? browserStore.read("restarted") : null;
  return options.difficulty ?? (restarted?.deal === deal ? restarted.difficulty : undefined);
}

/** A game like this one, on another deal. */
export function newDeal(room: Room): GameFields {
  return { mode: "solo", variant: room.variant, difficulty: difficultyOf(room) };
}

/** This game's deal again, which keeps its difficulty. */
export function sameDeal(room: Room): GameFields {
  const { deal, variant } = room;
  const difficulty = difficultyOf(room);
  if (difficulty) browserStore.write("restarted", { deal, difficulty });
  return { mode: "solo", variant, deal };
}

/**
 * Ask for a room as a player. Where the server cannot be reached and the game can do without it,
 * resolve with null.
 */
export async function unlessOffline<Made>(fields: GameFields, create: () => Promise<Made>) {
  if (fields.mode !== "solo" || fields.deal === "daily" || fields.position) return asPlayer(create);
  try {
    return await asPlayer(async () => {
      if (await socket.reachable()) return create();
      // A server that has refused the player's token is not out of reach.
      if (!identity()) throw new RequestError("unauthorized");
      return null;
    });
  } catch (error) {
    if (isTemporary(error)) return null;
    throw error;
  }
}

/** Make a room, and resolve with its address. */
export async function addressOfNew(fields: GameFields, ready = false) {
  const made = await unlessOffline(fields, () => socket.request({ t: "create", ...fields }));
  if (!made) return dealAddress(Number(fields.deal ?? anyDeal()), fields.variant ?? "freecell");
  if (ready) await socket.request({ t: "ready", room: made.room });
  return `/room/${made.room}`;
}

/** Make a room and go to it. */
export async function startGame(fields: GameFields, { ready = false, replace = false } = {}) {
  navigate(await addressOfNew(fields, ready), { replace });
}
