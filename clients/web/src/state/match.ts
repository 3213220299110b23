/** The search for a quick match. */

import { useRef, useState } from "preact/hooks";

import { backOff, pause } from "../app/timers.js";
import { isTemporary } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { isQuickMatch } from "../room/terms.js";
import { useTask } from "./answers.js";
import { useLifetime } from "./lifetime.js";

/** Keeps the player in the queue while `isWanted`, and calls `onPaired` with the room of their match. */
export function useSearch(daily: boolean, isWanted: boolean, onPaired: (room: Room) => void) {
  const isPaired = useRef(false);
  const [refusal, setRefusal] = useState<unknown>();
  useLifetime((until) => {
    const check = (room: Room) => {
      // The match that has just fallen through may still be heard from, with one seat.
      if (
        room.phase !== "lobby" ||
        room.you === null ||
        !isQuickMatch(room) ||
        room.seats.length < 2
      )
        return;
      isPaired.current = true;
      onPaired(room);
    };
    socket.onMessage("room", check, until);
  }, []);
  const { error } = useTask(isWanted ? "search" : null, async (until) => {
    until.addEventListener("abort", () => isPaired.current || socket.send({ t: "unmatch" }));
    const enqueue = () =>
      asPlayer(
        async () =>
          until.aborted || socket.request({ t: "match", deal: daily ? "daily" : undefined }),
      );
    const enqueueAgain = async (failures = 0) => {
      try {
        await enqueue();
      } catch (error) {
        if (!isTemporary(error)) return setRefusal(error);
        await pause(backOff(failures), until);
        await enqueueAgain(failures + 1);
      }
    };
    await enqueue();
    // The queue forgets a player whose connection has dropped.
    socket.on("welcome", () => enqueueAgain(), until);
  });
  return { error: refusal ?? error };
}
