/** Walks through a reviewed game, and off it along the solver's lines. */

import { batch, signal } from "@preact/signals";

import { t } from "../i18n/language.js";
import { Game } from "../rules/game.js";
import { Playback } from "../viewer/playback.js";
import { type Frame, record, Recording, type Track } from "../viewer/recording.js";

export class Reviewer {
  readonly game: Recording;
  readonly playback: Playback;
  readonly frames: Frame[];
  #branch = signal<number | null>(null);

  constructor(
    readonly variant: VariantName,
    track: Track,
  ) {
    this.game = new Recording([{ ...track, place: null }]).byMove();
    this.frames = track.frames;
    this.playback = new Playback(this.game);
  }

  /** The `seq` at which the line on show leaves the game, or null in the game itself. */
  get branch() {
    return this.#branch.value;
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

  /** The solver's line from the position on show. */
  lineOf(commands: string[]) {
    const { board, tally } = this.frames[this.seq];
    const game = new Game(this.variant, board, { ...tally, status: "playing" });
    const frames = record(game, commands, undefined, this.frames[0].board);
    return Recording.ofLine(t("replay.par"), frames);
  }

  /** Leave the game where it stands, for this line. */
  enter(commands: string[]) {
    batch(() => {
      this.#branch.value = this.seq;
      this.playback.load(this.lineOf(commands), 0);
    });
  }

  /** Show the game itself, after command `seq`. */
  goTo(seq: number) {
    if (this.branch === null) return this.playback.seek(seq);
    batch(() => {
      this.#branch.value = null;
      this.playback.load(this.game, seq);
    });
  }
}
