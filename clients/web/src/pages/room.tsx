/** A room's link: it leads to a seat, to the stands, or on to the newest rematch. */

import { navigate, type PageProps, renameAddress } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { api } from "../net/api.js";
import { failedWith, isTemporary } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { forgetGame, keepGame, keptGame } from "../offline/kept-games.js";
import { newestRoom } from "../room/rematch.js";
import { RoomScenes } from "../room/scenes.js";
import { isLooking } from "../room/terms.js";
import { useTask } from "../state/answers.js";
import { eventOfOwnGame } from "../state/event.js";
import { useLifetime } from "../state/lifetime.js";
import { keep, RoomFeed } from "../state/room.js";

const SEAT_REFUSALS = ["room_full", "already_started", "removed", "attempt_running", "daily_deal"];

/** An invitation takes a free seat. One in a rematch is only offered. */
function wantsSeat({ you, phase, seat_refusal, rated, round }: Room, query: URLSearchParams) {
  if (you !== null) return true;
  return !isLooking(query) && phase === "lobby" && !seat_refusal && !rated && round === 1;
}

async function follow(id: string, query: URLSearchParams, signal: AbortSignal) {
  const room = await (query.has("result")
    ? api("GET /rooms/{room}", { params: { room: id }, signal })
    : newestRoom(id, signal));
  // Only this answer has the seat's earlier moves, which the table takes from the copy.
  keepGame(room);
  const event = isLooking(query) ? null : await eventOfOwnGame(room, signal);
  signal.throwIfAborted();
  if (event) return navigate(event, { replace: true });
  if (room.room !== id) renameAddress(`/room/${room.room}${location.search}`);
  if (wantsSeat(room, query)) {
    try {
      return await asPlayer(() => RoomFeed.from({ t: "join", room: room.room }, signal));
    } catch (error) {
      // The lobby or the stands then say why there is no seat.
      if (!failedWith(error, ...SEAT_REFUSALS)) throw error;
    }
  }
  return RoomFeed.open(room.room, signal);
}

export default function RoomPage({ params: { room: id }, query }: PageProps) {
  // The page before this one may have just taken a seat here, and gives it up unless it is kept.
  useLifetime((until) => keep(id, until), []);
  const opening = useTask(id, (signal) =>
    follow(id, query, signal).catch((error) => {
      if (failedWith(error, "no_such_room")) forgetGame(id);
      const kept = isTemporary(error) && keptGame(id);
      if (!kept) throw error;
      return RoomFeed.reopen(kept.room, signal);
    }),
  );
  return opening.value ? (
    <RoomScenes feed={opening.value} query={query} />
  ) : (
    <Pending of={[opening]} />
  );
}
