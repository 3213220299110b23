import { navigate, renameAddress } from "../old/router.js";
import { eventOfOwnGame } from "../events/games.js";
import { failedWith } from "../net/errors.js";
import { api } from "../old/api.js";
import { keep, RoomFeed } from "../room/feed.js";
import { newestRoom } from "../room/series.js";
import { roomStyles, showRoom } from "../room/stage.js";
import { asPlayer } from "../room/start.js";
import { isLooking } from "../room/terms.js";

const SEAT_REFUSALS = ["room_full", "already_started", "removed", "attempt_running", "daily_deal"];

/** An invitation takes a free seat. One in a rematch is only offered. @param {Room} room @param {URLSearchParams} query */
function wantsSeat({ you, phase, seat_refusal, rated, round }, query) {
  if (you !== null) return true;
  return !isLooking(query) && phase === "lobby" && !seat_refusal && !rated && round === 1;
}

/** @param {Room} room @param {PageContext} context */
async function follow(room, { query, signal }) {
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

/** @param {PageContext} context */
export default async function roomPage(context) {
  const { params, query, signal } = context;
  keep(params.room, signal);
  /** @type {[Room, unknown]} */
  const [room] = await Promise.all([
    query.has("result")
      ? api(`/rooms/${params.room}`, { signal })
      : newestRoom(params.room, signal),
    roomStyles(),
  ]);
  const event = isLooking(query) ? null : await eventOfOwnGame(room, signal);
  signal.throwIfAborted();
  if (event) return navigate(event, { replace: true });
  if (room.room !== params.room) renameAddress(`/room/${room.room}${location.search}`);
  const feed = await follow(room, context);
  await showRoom(context, feed, room.seats[room.you ?? -1]?.commands);
}
