import { renameAddress } from "../app/router.js";
import { explain } from "../i18n/language.js";
import { failedWith } from "../net/api.js";
import { keep, RoomFeed } from "../room/feed.js";
import { newestRoom } from "../room/series.js";
import { roomStyles, showRoom } from "../room/stage.js";
import { asPlayer } from "../room/start.js";
import { toast } from "../ui/toast.js";

const SEAT_REFUSALS = ["room_full", "already_started", "removed", "attempt_running", "daily_deal"];

/** An invitation takes a free seat. Those of a quick match or a rematch are meant for others. @param {Room} room @param {URLSearchParams} query */
function wantsSeat({ you, phase, seats, options, rated, round }, query) {
  if (you !== null) return true;
  const invited = !query.has("watch") && !query.has("overlay") && !rated && round === 1;
  return invited && phase === "lobby" && seats.length < options.seats;
}

/** @param {Room} room @param {PageContext} context */
async function follow(room, { query, signal }) {
  if (wantsSeat(room, query)) {
    try {
      return await asPlayer(() => RoomFeed.from({ t: "join", room: room.room }, signal));
    } catch (error) {
      if (!failedWith(error, ...SEAT_REFUSALS)) throw error;
      toast(explain(error));
    }
  }
  return RoomFeed.open(room.room, signal);
}

/** @param {PageContext} context */
export default async function roomPage(context) {
  const { params, signal } = context;
  keep(params.room, signal);
  const [room] = await Promise.all([newestRoom(params.room, signal), roomStyles()]);
  signal.throwIfAborted();
  if (room.room !== params.room) renameAddress(`/room/${room.room}${location.search}`);
  const feed = await follow(room, context);
  await showRoom(context, feed, room.seats[room.you ?? -1]?.commands);
}
