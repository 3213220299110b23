/** Games played back from their commands, and put on one clock. No DOM here. */

import { Game } from "../rules/game.js";
import { progressSince } from "./progress.js";

const EVEN_MILLISECONDS = 800;

/**
 * @typedef {object} Frame the game after one more command
 * @property {Board} board
 * @property {Tally} tally
 * @property {string | null} command null in the first frame
 * @property {Step[]} steps
 *
 * @typedef {object} Moment one command of one seat
 * @property {number} seat
 * @property {number} seq
 * @property {number} at milliseconds from the start
 */

/**
 * The game as it stands, and after each command.
 * @param {Game} game @param {string[]} commands
 * @param {Board} [dealt] the board before the first move, if the game is past it
 * @returns {Frame[]}
 */
export function record(game, commands, dealt = game.board) {
  /** @param {string | null} command @param {Step[]} steps */
  const frame = (command, steps) => {
    const tally = { ...game.tally, progress: progressSince(game, dealt) };
    return { board: game.board, tally, command, steps };
  };
  return [frame(null, []), ...commands.map((command) => frame(command, game.play(command)))];
}

/** The moments of a line that has no times of its own. @param {number} count @returns {Moment[]} */
export function evenMoments(count) {
  return Array.from({ length: count }, (_, index) => ({
    seat: 0,
    seq: index + 1,
    at: (index + 1) * EVEN_MILLISECONDS,
  }));
}

/** All seats' commands, in the order in which they were played. @param {number[][]} times by seat @param {number} start @returns {Moment[]} */
export function timedMoments(times, start) {
  const moments = times.flatMap((seatTimes, seat) => {
    let at = 0;
    // Commands taken over from an earlier game may be older than the start.
    return seatTimes.map((time, index) => {
      at = Math.max(at, time - start);
      return { seat, seq: index + 1, at };
    });
  });
  return moments.sort((one, other) => one.at - other.at);
}

/** @typedef {Pick<Seat, "player" | "kind" | "place">} Entrant */

/** The games of one deal, in step. A seat that is null is not shown. */
export class Recording {
  /** @param {(Entrant & {frames: Frame[]} | null)[]} seats @param {Moment[]} moments */
  constructor(seats, moments) {
    this.seats = seats;
    this.moments = moments;
  }

  /** A room's ended games, of those whose commands the viewer was given. @param {Room} room */
  static ofRoom({ deal, variant, mode, seats, starts_at }) {
    const recorded = seats.map((seat) =>
      deal && seat.commands && seat.tally?.status !== "playing"
        ? {
            ...seat,
            place: mode === "race" ? seat.place : null,
            frames: record(Game.dealt(deal, variant), seat.commands),
          }
        : null,
    );
    const times = recorded.map((seat) => seat?.times ?? []);
    return new Recording(recorded, timedMoments(times, starts_at ?? 0));
  }

  /** A line that nobody played at a table. @param {string} name @param {Game} game @param {string[]} commands */
  static ofLine(name, game, commands) {
    const frames = record(game, commands);
    return new Recording(
      [{ player: { id: "", name }, kind: "human", place: null, frames }],
      evenMoments(commands.length),
    );
  }

  /** How many games it holds. */
  get size() {
    return this.seats.filter(Boolean).length;
  }

  /** Each seat once `index` moments have passed. A place shows only when that game has ended. @param {number} index */
  seatsAt(index) {
    const seqs = this.seats.map(() => 0);
    for (let passed = 0; passed < index; passed++) seqs[this.moments[passed].seat]++;
    return this.seats.map((seat, number) => {
      if (!seat) return null;
      const { board, tally } = seat.frames[seqs[number]];
      const place = tally.status === "playing" ? null : seat.place;
      return { player: seat.player, kind: seat.kind, place, board, tally };
    });
  }

  /** The command that brought the recording to `index`, with the board before it. @param {number} index */
  moveAt(index) {
    const moment = this.moments[index - 1];
    const seat = moment && this.seats[moment.seat];
    if (!seat) return null;
    const before = seat.frames[moment.seq - 1].board;
    return { ...seat.frames[moment.seq], before, seat: moment.seat, player: seat.player };
  }
}

/** @typedef {NonNullable<ReturnType<Recording["moveAt"]>>} Move */
