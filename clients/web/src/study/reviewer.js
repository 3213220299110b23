/** Walks through a reviewed game, and off it along the solver's lines. */

import { t } from "../i18n/language.js";
import { Game } from "../rules/game.js";
import { Playback } from "./playback.js";
import { evenMoments, record, Recording } from "./recording.js";

/**
 * @typedef {{seq: number, verdict: Verdict, needed: number | null, line: string[] | null}} Position
 * @typedef {{seq: number, kind: "costly" | "losing", cost: number | null, better: string[]}} Mark
 * @typedef {object} Review
 * @property {"working" | "done"} state
 * @property {number} done
 * @property {number} total
 * @property {Position[]} positions
 * @property {Mark[]} marks
 */

export class Reviewer {
  /** Null until it is computed. @type {Review | null} */
  review = null;
  /** The `seq` at which the line on show leaves the game, or null in the game itself. @type {number | null} */
  branch = null;
  #seat;
  #variant;

  /** @param {number} deal @param {VariantName} variant @param {Seat} seat @param {AbortSignal} signal */
  constructor(deal, variant, seat, signal) {
    this.#seat = seat;
    this.#variant = variant;
    this.frames = record(Game.dealt(deal, variant), seat.commands ?? []);
    this.game = this.#recordingOf(this.frames, seat);
    this.playback = new Playback(this.game, signal);
  }

  /** How many of the game's own commands lie behind the board on show. */
  get seq() {
    return this.branch ?? this.playback.index;
  }

  /** The last position, up to this one, from which the game could go on; -1 once it is won. */
  get resumableSeq() {
    const { status } = this.frames[this.seq].tally;
    return { playing: this.seq, resigned: this.seq - 1, won: -1 }[status];
  }

  get position() {
    return this.review?.positions[this.seq];
  }

  /** The mistake that is about to be made. */
  get mark() {
    return this.review?.marks.find(({ seq }) => seq === this.seq + 1);
  }

  /** The solver's line from after command `seq`. @param {number} seq @param {string[]} commands */
  lineFrom(seq, commands) {
    const { board, tally } = this.frames[seq];
    const game = new Game(this.#variant, board, { ...tally, status: "playing" });
    // Under the same id, the board on show is kept and only renamed.
    const player = { id: this.#seat.player.id, name: t("replay.par") };
    return this.#recordingOf(record(game, commands, this.frames[0].board), {
      player,
      kind: "human",
    });
  }

  /** Leave the game where it stands, for this line. @param {string[]} commands */
  enter(commands) {
    this.branch = this.seq;
    this.playback.load(this.lineFrom(this.branch, commands), 0);
  }

  /** Show the game itself, after command `seq`. @param {number} seq */
  goTo(seq) {
    if (this.branch === null) return this.playback.seek(seq);
    this.branch = null;
    this.playback.load(this.game, seq);
  }

  /** @param {import("./recording.js").Frame[]} frames @param {Pick<Seat, "player" | "kind">} by */
  #recordingOf(frames, { player, kind }) {
    return new Recording([{ player, kind, place: null, frames }], evenMoments(frames.length - 1));
  }
}
