/** The moves of a room that is being followed. */

import { useMemo, useState } from "preact/hooks";

import { askUntilDone } from "../app/timers.js";
import { api } from "../net/api.js";
import { socket } from "../net/socket.js";
import { shownAt } from "../room/delay.js";
import { isRace } from "../room/terms.js";
import { Recording, trackOf } from "../viewer/recording.js";
import { useLifetime } from "./lifetime.js";
import type { RoomFeed } from "./room.js";

const NOTHING = new Recording([]);

const recordingOf = (room: Room) => new Recording(room.seats.map((seat) => trackOf(room, seat)));

/** Whether a recording has every move of the boards on show, and no other board. */
function matches(recording: Recording, { seats, deal }: Room) {
  return seats.every(({ board, seq }, seat) => {
    const recorded = recording.seats[seat]?.frames.length ?? 0;
    return board && deal ? recorded > seq : !recorded;
  });
}

/** Tell the listener of each new recording. Moves that the feed did not hear are fetched. */
function follow(feed: RoomFeed, until: AbortSignal, listener: (recording: Recording) => void) {
  let recording = NOTHING;
  /** The moves that have come since a fetch began, with their times. Null while none is under way. */
  let heard: [Played, number][] | null = null;
  const show = (next: Recording) => listener((recording = next));

  async function fetchMoves() {
    const moves = (heard = [] as [Played, number][]);
    const room = await api("GET /rooms/{room}", { params: { room: feed.id }, signal: until });
    show(moves.reduce((so, [move, time]) => so.after(move, time), recordingOf(room)));
    if (matches(recording, feed.room)) heard = null;
    return !heard;
  }

  function check() {
    if (heard || matches(recording, feed.room)) return;
    // Before the first move, the deal's number is all that a recording needs.
    const own = recordingOf(feed.room);
    if (matches(own, feed.room)) show(own);
    else void askUntilDone(until, fetchMoves);
  }

  function add(move: Played) {
    const time = shownAt(feed.room, socket.now()) - (feed.room.starts_at ?? 0);
    heard?.push([move, time]);
    show(recording.after(move, time));
  }

  feed.on("played", add, until);
  feed.on("room", check, until);
  show(NOTHING);
  check();
}

/** Every move so far of the boards that the viewer may see, with the room's present names and places. */
export function useRunningRecording(feed: RoomFeed) {
  const [recording, setRecording] = useState(NOTHING);
  useLifetime((until) => follow(feed, until, setRecording), [feed]);
  const { seats } = feed.room;
  return useMemo(() => {
    const tracks = seats.map(({ player, place }, seat) => {
      const track = recording.seats[seat];
      return track ? { ...track, player, place: isRace(feed.room) ? place : null } : null;
    });
    return new Recording(tracks);
  }, [recording, seats]);
}
