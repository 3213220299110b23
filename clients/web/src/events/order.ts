/** Why one result stands above another. The orders are the server's, in `events/standings.py`. */

import type { EventInfo, Placing } from "../protocol/index.js";

type Game = Pick<Placing, "tally" | "time">;

/** A line of an event's standings or of a club's table. A club's has no time. */
export interface Line {
  rank: number;
  points: number;
  wins: number;
  win_time?: number;
}

/** Below zero when the first of two ended games is the better one, and zero when they are equal. */
export function compareGames(one: Game, other: Game, rankBy: EventInfo["rank_by"]) {
  const [won, otherWon] = [one, other].map(({ tally }) => tally.status === "won");
  const byScore = other.tally.score - one.tally.score;
  if (won !== otherWon) return won ? -1 : 1;
  if (!won) return other.tally.home - one.tally.home || byScore;
  const byTime = Number(one.time) - Number(other.time);
  return rankBy === "time" ? byTime || byScore : byScore || byTime;
}

/**
 * What parts a line from those with its points and another rank, or null if there are none.
 * It is the wins, the time of the wins, or that time to the millisecond.
 */
export function tieBreakOf(line: Line, lines: Line[]): "wins" | "time" | "exactTime" | null {
  const tied = lines.filter(({ points, rank }) => points === line.points && rank !== line.rank);
  if (!tied.length) return null;
  const close = tied.filter(({ wins }) => wins === line.wins);
  if (!close.length) return "wins";
  const seconds = ({ win_time = 0 }: Line) => Math.round(win_time);
  return close.some((other) => seconds(other) === seconds(line)) ? "exactTime" : "time";
}

/** The first three places, each with all who share it. */
export function podiumSteps<Entry extends Line>(lines: Entry[]) {
  return [1, 2, 3]
    .map((rank) => lines.filter((line) => line.rank === rank && line.points > 0))
    .filter((step) => step.length);
}
