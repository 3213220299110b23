/** Gets an entrant their games: by itself in a live event, and on a press in an open one. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { backOff, pause } from "../app/timers.js";
import { dayAt } from "../daily/days.js";
import { failedWith, isWorthRetrying, RequestError } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import type { EventInfo, RequestOf } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";
import type { EventView } from "../state/event.js";
import { useLifetime } from "../state/lifetime.js";
import { RoomFeed } from "../state/room.js";
import { tabHidden } from "../state/visibility.js";
import { isInRound, isOver } from "./course.js";

// A crowd asks for its rooms over the first half of the pause, and not all at once.
const SPREAD_MILLISECONDS_AN_ENTRANT = 2;

export interface OwnGame {
  /** The room of the viewer's latest game, which may not have begun, or may have ended. */
  room: RoomFeed | null;
  /** Why the viewer gets no game in the present round. */
  refusal: unknown;
  /** Start an open event's next round. Only a press may call this. */
  playNext: () => Promise<void>;
}

/**
 * The live round, or the open event's room, at which the viewer should be.
 * A tab out of sight is dealt nothing: it would hold the round up, or spend a daily attempt.
 */
function dueOf(event: EventInfo) {
  if (event.pace === "open") return event.entered ? event.game : null;
  return isInRound(event) && !tabHidden.value ? event.round : null;
}

/** Someone who has used the attempt that the event needs should learn it before they ask. */
function useSpentAttempt(event: EventInfo) {
  const matters = event.daily && !isOver(event) && (event.phase === "waiting" || !event.entered);
  const today = useAnswer("GET /me", matters && identity() ? {} : null).value?.today;
  const day = event.day ?? dayAt(event.starts_at ?? socket.now());
  return today?.day === day && today.state !== "unused";
}

export function useOwnGame({ event, entrants }: EventView): OwnGame {
  const [{ room, refusal }, setGame] = useState<Omit<OwnGame, "playNext">>({
    room: null,
    refusal: null,
  });
  /** What was last asked for, and the room that is followed until `stop` aborts. */
  const held = useRef({ due: null as unknown, room: "", stop: new AbortController() }).current;
  useLayoutEffect(() => () => held.stop.abort(), []);
  useLayoutEffect(() => {
    if (event.entered || held.due === null) return;
    held.stop.abort();
    Object.assign(held, { due: null, room: "", stop: new AbortController() });
    setGame({ room: null, refusal: null });
  }, [event.entered]);

  async function take(request: RequestOf<"join" | "next">) {
    const stop = new AbortController();
    const taken = await RoomFeed.from(request, stop.signal);
    if (held.stop.signal.aborted || taken.id === held.room) return stop.abort();
    held.stop.abort();
    Object.assign(held, { room: taken.id, stop });
    setGame({ room: taken, refusal: null });
  }

  async function catchUp(due: number | string, until: AbortSignal) {
    const left = Number(event.round_starts_at) - socket.now();
    const spread = Math.min(left / 2, entrants * SPREAD_MILLISECONDS_AN_ENTRANT);
    if (spread > 0) await pause(Math.random() * spread, until);
    for (let failures = 0; due !== held.room; failures++) {
      try {
        await take(
          typeof due === "string" ? { t: "join", room: due } : { t: "next", event: event.event },
        );
        break;
      } catch (error) {
        if (isWorthRetrying(error)) {
          await pause(backOff(failures), until);
          continue;
        }
        const isUsual = failedWith(error, "round_played", "event_over", "not_entered");
        setGame((game) => ({ ...game, refusal: isUsual ? null : error }));
        break;
      }
    }
    held.due = due;
  }

  const due = dueOf(event);
  useLifetime((until) => due !== null && due !== held.due && catchUp(due, until), [due]);

  const isBarred = useSpentAttempt(event) || room?.seat?.ending === "daily_deal";
  return {
    room,
    refusal: isBarred ? new RequestError("daily_deal") : refusal,
    playNext: () => take({ t: "next", event: event.event }),
  };
}
