/** What the solver's findings say about a race: who leads, what went wrong, where it was decided. */

import type { Finding } from "../protocol/index.js";
import type { Recording, Shown, Track } from "./recording.js";

/** The counts come from quick searches, so a smaller rise is as often the search's as the player's. */
export const COSTLY_MOVES = 5;

type Assessed = Pick<Shown, "tally" | "finding">;

/**
 * The seat that alone is fewest moves from a win. A lost position leads nothing, and nobody is named
 * while there is a running game of which the solver has said nothing certain.
 */
export function leaderOf(seats: (Assessed | null)[]) {
  const distances = seats.map((seat) => {
    if (seat?.tally?.status !== "playing") return seat?.tally?.status === "won" ? 0 : Infinity;
    return seat.finding?.verdict === "lost" ? Infinity : (seat.finding?.to_go ?? NaN);
  });
  const least = Math.min(...distances);
  const nearest = distances.filter((distance) => distance === least);
  return least < Infinity && nearest.length === 1 ? distances.indexOf(least) : null;
}

/** A move that is worth a spectator's notice. */
export interface Remark {
  seat: number;
  seq: number;
  at: number;
  kind: "losing" | "costly" | "saving";
  /** How many moves longer a costly move made the best known win. */
  cost: number;
}

function remarksOn({ frames, findings = [] }: Track, seat: number) {
  return frames.flatMap(({ command, at }, seq): Remark[] => {
    const [before, after] = [findings[seq - 1], findings[seq]];
    if (!before || !after) return [];
    const remark = (kind: Remark["kind"], cost = 0) => [{ seat, seq, at, kind, cost }];
    if (before.verdict === "lost") return after.verdict === "winnable" ? remark("saving") : [];
    if (command === "undo" || before.to_go === null) return [];
    if (after.verdict === "lost") return remark("losing");
    const cost = 1 + (after.to_go ?? 0) - before.to_go;
    return cost >= COSTLY_MOVES ? remark("costly", cost) : [];
  });
}

/** All seats' remarks, earliest first. */
export function remarksOf({ seats }: Recording) {
  const remarks = seats.flatMap((track, seat) => (track ? remarksOn(track, seat) : []));
  return remarks.sort((one, other) => one.at - other.at);
}

/** When the lead passed to the seat that kept it, and whether anybody else had ever held it. */
export function lastLead({ seats, moments }: Recording) {
  const at = (track: Track | null, seq: number): Assessed | null =>
    track && { tally: track.frames[seq].tally, finding: track.findings?.[seq] };
  const standing = seats.map((track) => at(track, 0));
  let lead = null as { seat: number; at: number; wasTaken: boolean } | null;
  for (const moment of moments) {
    standing[moment.seat] = at(seats[moment.seat], moment.seq);
    const seat = leaderOf(standing);
    if (seat !== null && seat !== lead?.seat) lead = { seat, at: moment.at, wasTaken: !!lead };
    if (standing[moment.seat]?.tally?.status === "won") break;
  }
  return lead;
}

/** The longest waits before a move, longest first. */
export function longestThinks({ frames }: Track, count: number) {
  return frames
    .map(({ at, command }, seq) => ({ seq, command, time: at - (frames[seq - 1]?.at ?? 0) }))
    .filter(({ seq, command }) => seq > 0 && command !== "resign")
    .sort((one, other) => other.time - one.time)
    .slice(0, count);
}

/** Each stretch from a move that was later undone, to the undo that took it back. */
export function detours({ frames }: Track) {
  const standing: number[] = [];
  let found: { seq: number; time: number }[] = [];
  frames.forEach(({ command, at }, index) => {
    if (command !== "undo") return void standing.push(index);
    const seq = standing.pop()!;
    // The detours inside this one are part of it.
    found = [...found.filter((inner) => inner.seq < seq), { seq, time: at - frames[seq].at }];
  });
  return found;
}

/** The findings of a line that is itself the best known win. */
export function countdownOf(length: number): Finding[] {
  return Array.from({ length: length + 1 }, (_, seq) => ({
    verdict: "winnable",
    to_go: length - seq,
    undos: null,
  }));
}
