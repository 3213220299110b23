/** A chain of rematches, which one link keeps leading through. */

import { navigate } from "../app/router.js";
import { askUntilDone } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { api, failedWith } from "../net/api.js";
import { socket } from "../net/socket.js";
import { actionButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { RoomFeed } from "./feed.js";

const LONGEST_CHAIN = 200;

/** Whether this viewer's place is in the rematch rather than in the room before it. @param {Room} room @param {Room} next */
function hasMovedOn(room, next) {
  if (room.you !== null && room.seats[room.you].tally?.status === "playing") return false;
  if (next.you !== null) return true;
  const gathered = next.phase !== "lobby" || (room.you === null && next.seats.length > 1);
  return room.phase === "ended" && gathered;
}

/** The room to which a link leads by now. @param {string} id @param {AbortSignal} signal */
export async function newestRoom(id, signal) {
  /** @type {Room} */
  let room = await api(`/rooms/${id}`, { signal });
  for (let step = 0; room.rematch && step < LONGEST_CHAIN; step++) {
    const next = await api(`/rooms/${room.rematch}`, { signal }).catch((error) => {
      // A rematch that never started expires sooner than the race before it.
      if (!failedWith(error, "no_such_room")) throw error;
    });
    if (!next || !hasMovedOn(room, next)) break;
    room = next;
  }
  return room;
}

/** Tell `listener` of the rematch's room, whenever there is one and it changes. @param {RoomFeed} feed @param {AbortSignal} signal @param {(next: Room) => void} listener */
function followRematch(feed, signal, listener) {
  /** @type {string | null} */
  let followed = null;
  const follow = () => {
    const id = feed.room.rematch;
    if (!id || id === followed) return;
    followed = id;
    void askUntilDone(signal, async () => {
      try {
        const next = await RoomFeed.open(id, signal);
        next.on("room", () => listener(next.room), signal);
        listener(next.room);
        return true;
      } catch (error) {
        return failedWith(error, "no_such_room");
      }
    });
  };
  feed.on("room", follow, signal);
  follow();
}

/** Take a spectator to the rematch, once its racers have gathered. @param {RoomFeed} feed @param {boolean} overlay @param {AbortSignal} signal */
export function comeAlong(feed, overlay, signal) {
  /** @type {Room | undefined} */
  let next;
  const go = () => {
    if (!next || !hasMovedOn(feed.room, next)) return;
    navigate(`/room/${next.room}?${overlay ? "overlay" : "watch"}`, { replace: true });
  };
  feed.on("room", go, signal);
  followRematch(feed, signal, (room) => {
    next = room;
    go();
  });
}

/** The button that asks for a rematch, and who has asked already. @param {RoomFeed} feed @param {AbortSignal} signal */
export function rematchOffer(feed, signal) {
  const askers = h("p", { class: "rematch-askers small", role: "status" });
  followRematch(feed, signal, ({ seats, you, phase }) => {
    const others = seats.filter((seat, index) => index !== you && seat.kind === "human");
    const names = others.map(({ player }) => player.name).join(", ");
    fill(askers, phase === "lobby" && names && t("race.rematchAsked", { names }));
  });
  const ask = async () => {
    const { room } = await socket.request({ t: "rematch", room: feed.id });
    navigate(`/room/${room}`, { replace: true });
  };
  return [actionButton({ class: "button primary" }, ask, icon("again"), t("race.rematch")), askers];
}
