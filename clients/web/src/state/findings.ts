/** The solver's view of a room's positions. */

import { useMemo, useState } from "preact/hooks";

import { askUntilDone } from "../app/timers.js";
import { api } from "../net/api.js";
import { isWorthRetrying } from "../net/errors.js";
import { socket } from "../net/socket.js";
import type { Analysis } from "../protocol/index.js";
import type { Findings, Recording } from "../viewer/recording.js";
import { useLifetime } from "./lifetime.js";
import type { RoomFeed } from "./room.js";

/** By seat. */
type Known = (Findings | null | undefined)[];

const NONE: Known = [];

function merged(known: Known, more: Known): Known {
  return Array.from({ length: Math.max(known.length, more.length) }, (_, seat) => {
    const [old, fresh] = [known[seat] ?? [], more[seat] ?? []];
    const length = Math.max(old.length, fresh.length);
    return length ? Array.from({ length }, (_, seq) => old[seq] ?? fresh[seq]) : null;
  });
}

/** Tell the listener of the room's findings so far, as they are worked out. */
function fetchFindings(room: string, signal: AbortSignal, listener: (more: Known) => void) {
  void askUntilDone(signal, async () => {
    try {
      const { state, seats } = await api("GET /rooms/{room}/analysis", {
        params: { room },
        signal,
      });
      listener(seats);
      return state === "done";
    } catch (error) {
      // Someone who is playing the deal is refused, and watches with no analysis.
      return !isWorthRetrying(error);
    }
  });
}

/** The findings of a room's games as they stand. With null, or while there are none, it is empty. */
export function useFindings(room: string | null, version = "") {
  const [last, setLast] = useState({ room, known: NONE });
  useLifetime(
    (until) => room && fetchFindings(room, until, (known) => setLast({ room, known })),
    [room, version],
  );
  return last.room === room ? last.known : NONE;
}

/** The recording of a followed room, with the findings that have come for it. */
export function useAnalysed(feed: RoomFeed, recording: Recording, isAtPresent: boolean) {
  const [known, setKnown] = useState(NONE);
  const add = (more: Known) => setKnown((old) => merged(old, more));
  useLifetime(
    (until) => {
      const hear = ({ room, seat, seq, verdict, to_go, undos }: Analysis) => {
        if (room !== feed.id) return;
        const more: Known = [];
        (more[seat] = [] as Findings)[seq] = { verdict, to_go, undos };
        add(more);
      };
      setKnown(NONE);
      socket.onMessage("analysis", hear, until);
      feed.analyse(until);
    },
    [feed],
  );
  // Positions that came before the viewer did, or that were skipped, are fetched at these moments.
  const { phase, behind } = feed.room;
  const moments = [recording.size, phase, behind, socket.status === "online", isAtPresent];
  useLifetime(
    (until) => {
      const hasGaps = recording.seats.some((track, seat) =>
        track?.frames.slice(0, -1).some((_, seq) => !known[seat]?.[seq]),
      );
      if (hasGaps) fetchFindings(feed.id, until, add);
    },
    [feed, ...moments],
  );
  return useMemo(() => recording.analysed(known), [recording, known]);
}
