/**
 * Copies of the running games that this browser has had on a table, so that they reopen offline.
 * A copy holds what the server has stored, and the outbox holds the moves that follow it. So
 * whoever takes moves out of the outbox first brings the copy up to date, or forgets it.
 */

import { browserStore } from "../app/storage.js";
import { earlierIdentities, identity, refusedIdentity } from "../net/identity.js";
import { outbox, type Unsent } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { Prediction, type Stored } from "../table/prediction.js";

const PREFIX = "game.";
const MOST_GAMES = 50;

export interface KeptGame {
  room: Room;
  /** The `key` with which the room was made, which an entry of the browser's history may hold. */
  key?: string;
  at: number;
}

export const ownSeat = ({ room }: KeptGame) => room.seats[room.you!];

function read(id: string): KeptGame | null {
  const kept = browserStore.read(PREFIX + id);
  return kept?.room?.seats?.[kept.room.you] ? kept : null;
}

/** Newest first. */
function all() {
  const games = browserStore.names(PREFIX).flatMap((name) => read(name.slice(PREFIX.length)) ?? []);
  return games.sort((one, other) => other.at - one.at);
}

/** The present player's games whose time has not run out, newest first. */
export function keptGames() {
  return all().filter((kept) => {
    const { player, ranked } = ownSeat(kept);
    const { ends_at, closes_at } = kept.room;
    const endsAt = Math.min(ends_at ?? Infinity, (ranked && closes_at) || Infinity);
    return player.id === identity()?.id && endsAt > socket.now();
  });
}

export const keptGame = (id: string) => keptGames().find(({ room }) => room.room === id);

/** The commands that the server is known to have stored, by whichever tab saw them last. */
export function keptCommands(id: string) {
  const kept = read(id);
  return (kept && ownSeat(kept).commands) ?? [];
}

export function forgetGame(id: string) {
  browserStore.write(PREFIX + id, null);
}

/** A player who has signed out of this browser, or deleted themselves, leaves no game in it. */
export function forgetStrangersGames() {
  const known = [identity(), refusedIdentity()?.player, ...earlierIdentities()];
  for (const kept of all()) {
    if (!known.some((player) => player?.id === ownSeat(kept).player.id)) forgetGame(kept.room.room);
  }
}

/** Copy a room with the viewer's seat as given. An ended game is forgotten. */
export function keepGame(room: Room, own: Partial<Seat> = {}, key?: string) {
  if (room.you === null) return;
  const seat = { ...room.seats[room.you], ...own, times: [] };
  if (!seat.board || seat.tally?.status !== "playing") return forgetGame(room.room);
  const before = read(room.room);
  // Another tab may be further on.
  if (before && ownSeat(before).seq > seat.seq) return;
  // A room from the socket has no commands, and the copy may have them already.
  if (before && ownSeat(before).seq === seat.seq && !seat.commands?.length)
    seat.commands = ownSeat(before).commands;
  const seats = room.seats.map((other, index) =>
    index === room.you ? seat : { ...other, board: null, commands: [], times: [] },
  );
  if (!before) for (const oldest of all().slice(MOST_GAMES - 1)) forgetGame(oldest.room.room);
  const kept: KeptGame = { room: { ...room, seats }, key: key ?? before?.key, at: Date.now() };
  browserStore.write(PREFIX + room.room, kept);
}

/** The server has stored these moves while no table was showing their game. */
export function noteStored(unsent: Unsent) {
  const kept = read(unsent.room);
  if (!kept) return;
  const { room } = kept;
  const seat = ownSeat(kept);
  if (seat.seq >= unsent.seq + unsent.moves.length) return;
  const prediction = new Prediction(
    Number(room.deal),
    room.variant,
    seat as Stored,
    room.practice_from ?? 0,
  );
  prediction.learnPast(seat.commands ?? []);
  prediction.resume(unsent);
  if (!prediction.includes(unsent)) return forgetGame(room.room);
  const { seq, line, game } = prediction;
  const { moves } = prediction.unsent();
  const commands =
    (seat.commands?.length ?? 0) === seat.seq ? [...(seat.commands ?? []), ...moves] : [];
  keepGame(room, { seq, line, board: game.board, tally: game.tally as Seat["tally"], commands });
}

/** The server has answered a `create` with this key. The moves that wait under `name` now belong to its room. */
export function noteRoom(key: string, room: Room, name = key) {
  keepGame(room, {}, key);
  const unsent = outbox.read(name);
  if (!unsent) return;
  const player = room.seats[0].player.id;
  outbox.setAside(room.room);
  outbox.write(room.room, { ...unsent, room: room.room, player, offline: undefined });
  outbox.write(name, null);
}
