/** The moves of some games on one deal, on one clock. The games may still be running. */

import type { Finding } from "../protocol/index.js";
import { applySteps } from "../rules/board.js";
import { Game } from "../rules/game.js";
import { progressSince } from "../study/progress.js";

export const EVEN_MILLISECONDS = 800;

/** A game after one more command. The first frame has no command. */
export interface Frame {
  board: Board;
  tally: Tally;
  command: string | null;
  steps: Step[];
  /** Milliseconds from the start. */
  at: number;
}

/** The solver's view of a game's positions, by `seq`, as far as it is known. */
export type Findings = (Finding | null | undefined)[];

/** One player's game. A frame's index is its `seq`. */
export interface Track extends Pick<Seat, "player" | "kind" | "place"> {
  frames: Frame[];
  findings?: Findings;
}

/** One command of one seat. */
export interface Moment {
  seat: number;
  seq: number;
  at: number;
}

/** What a gallery needs to show one seat. */
export type Shown = Pick<Seat, "player" | "kind" | "place" | "board" | "seq"> & {
  tally: Tally | null;
  finding?: Finding | null;
};

export type Move = Frame & Moment & { before: Board; player: Player };

/**
 * The game as it stands, and after each command. Commands with no `times` are evenly spaced.
 * `dealt` is the board before the first move, for a game that is past it.
 */
export function record(game: Game, commands: string[], times?: number[], dealt = game.board) {
  const frames: Frame[] = [];
  const keep = (command: string | null, steps: Step[], time: number) => {
    const tally = { ...game.tally, progress: progressSince(game, dealt) };
    // Commands taken over from an earlier game may be older than the start.
    const at = Math.max(time, frames.at(-1)?.at ?? 0);
    frames.push({ board: game.board, tally, command, steps, at });
  };
  keep(null, [], 0);
  commands.forEach((command, index) => {
    keep(command, game.play(command), times?.[index] ?? (index + 1) * EVEN_MILLISECONDS);
  });
  return frames;
}

/** A seat's game, if the viewer was given its commands or it has none yet. */
export function trackOf({ deal, variant, mode, purpose, starts_at }: Room, seat: Seat) {
  const commands = seat.commands ?? (seat.seq ? null : []);
  if (!deal || !seat.board || !commands) return null;
  const times = seat.times?.map((time) => time - (starts_at ?? 0));
  const frames = record(Game.dealt(deal, variant), commands, times);
  const place = mode === "race" && purpose !== "event" ? seat.place : null;
  return { player: seat.player, kind: seat.kind, place, frames } satisfies Track;
}

export const hasEnded = (seat?: Pick<Shown, "tally"> | null) =>
  Boolean(seat?.tally) && seat?.tally?.status !== "playing";

/** A recording never changes: a new move makes a new one. A seat that is null is not shown. */
export class Recording {
  /** All seats' commands, in the order in which they were played. */
  readonly moments: Moment[];

  constructor(
    readonly seats: (Track | null)[],
    readonly isByMove = false,
  ) {
    this.moments = seats
      .flatMap((track, seat) => track?.frames.map(({ at }, seq) => ({ seat, seq, at })) ?? [])
      .filter(({ seq }) => seq > 0)
      .sort((one, other) => one.at - other.at);
  }

  /** A room's ended games. */
  static ofRoom(room: Room) {
    return new Recording(room.seats.map((seat) => (hasEnded(seat) ? trackOf(room, seat) : null)));
  }

  /** A line that nobody played at a table. */
  static ofLine(name: string, frames: Frame[]) {
    return new Recording([{ player: { id: "", name }, kind: "human", place: null, frames }]);
  }

  /** How many games it holds. */
  get size() {
    return this.seats.filter(Boolean).length;
  }

  /** Whether the solver has said anything of its games. */
  get isAnalysed() {
    return this.seats.some((track) => track?.findings?.some(Boolean));
  }

  /** The same games with these findings, by seat. */
  analysed(findings: (Findings | null | undefined)[]) {
    const seats = this.seats.map(
      (track, seat) => track && { ...track, findings: findings[seat] ?? [] },
    );
    return new Recording(seats, this.isByMove);
  }

  /** The time of the moment that brings the recording to `index`. */
  timeOf(index: number) {
    return this.moments[index - 1]?.at ?? 0;
  }

  /** How many moments have passed by this time. */
  indexAt(time: number) {
    return this.moments.findLastIndex(({ at }) => at <= time) + 1;
  }

  /** The recording with one more move, unless that is not its seat's next. */
  after({ seat, seq, move, steps, tally }: Played, time: number) {
    const track = this.seats[seat];
    if (track?.frames.length !== seq) return this;
    const board = applySteps(track.frames[seq - 1].board, steps);
    const at = Math.max(time, this.timeOf(this.moments.length));
    const frames = [...track.frames, { board, tally, command: move, steps, at }];
    return new Recording(this.seats.map((each) => (each === track ? { ...track, frames } : each)));
  }

  /** The same games with all their moves evenly spaced, so that each one's nth comes together. */
  byMove() {
    const spaced = (frames: Frame[]) =>
      frames.map((frame, seq) => ({ ...frame, at: seq * EVEN_MILLISECONDS }));
    return new Recording(
      this.seats.map((track) => track && { ...track, frames: spaced(track.frames) }),
      true,
    );
  }

  /** Each seat once `index` moments have passed. A place shows only when that game has ended. */
  seatsAt(index: number): (Shown | null)[] {
    const seqs = this.seats.map(() => 0);
    for (const { seat, seq } of this.moments.slice(0, index)) seqs[seat] = seq;
    return this.seats.map((track, seat) => {
      if (!track) return null;
      const seq = seqs[seat];
      const [{ board, tally }, finding] = [track.frames[seq], track.findings?.[seq]];
      const place = tally.status === "playing" ? null : track.place;
      return { player: track.player, kind: track.kind, place, board, tally, seq, finding };
    });
  }

  /** A seat's command `seq`, with the board before it. */
  moveOf(seat: number, seq: number): Move | null {
    const track = this.seats[seat];
    if (!track?.frames[seq] || !seq) return null;
    const before = track.frames[seq - 1].board;
    return { ...track.frames[seq], before, seat, seq, player: track.player };
  }

  /** The command that brought the recording to `index`. */
  moveAt(index: number) {
    const moment = this.moments[index - 1];
    return moment ? this.moveOf(moment.seat, moment.seq) : null;
  }
}
