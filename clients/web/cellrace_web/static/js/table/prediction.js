/**
 * The player's own game, running ahead of the server: what the server has stored, plus the commands
 * still on their way. No DOM, socket or clock here.
 */

import { sameBoard } from "../rules/board.js";
import { Game } from "../rules/game.js";
import { Refusal } from "../rules/moves.js";

const MOST_PENDING = 300;

/** @typedef {{seq: number, move: string, after: Game}} Pending */
/** @typedef {{seq: number, board: Board, tally: Tally}} Stored */

/** The game after a command, or null where the rules refuse it. @param {Game} game @param {string} move */
function after(game, move) {
  const next = game.copy();
  try {
    next.play(move);
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
  return next;
}

/** @param {Game | null | undefined} game @param {Stored} stored */
function agrees(game, { board, tally }) {
  return Boolean(
    game &&
    sameBoard(game.board, board) &&
    game.tally.moves === tally.moves &&
    game.tally.status === tally.status,
  );
}

export class Prediction {
  /** Oldest first. @type {Pending[]} */
  pending = [];
  /** The stored commands, with holes where they were not seen. @type {string[]} */
  #commands = [];

  /** @param {number} deal @param {VariantName} variant @param {Stored} stored */
  constructor(deal, variant, { seq, board, tally }) {
    this.deal = deal;
    this.storedSeq = seq;
    this.stored = new Game(variant, board, tally);
    /** Whether every move that the server can undo can be undone here too. */
    this.knowsPast = seq === 0;
  }

  /** What the player sees. */
  get game() {
    return this.pending.at(-1)?.after ?? this.stored;
  }

  get seq() {
    return this.storedSeq + this.pending.length;
  }

  /** Play a command at once and return its steps, or throw a Refusal. @param {string} move */
  play(move) {
    if (this.pending.length >= MOST_PENDING) throw new Refusal("unavailable", "unsent");
    const next = this.game.copy();
    const steps = next.play(move);
    this.pending.push({ seq: this.seq + 1, move, after: next });
    return steps;
  }

  /** Take back a command that the server refused, with all after it. @param {number} seq */
  rollBack(seq) {
    this.pending = this.pending.filter((command) => command.seq < seq);
  }

  /**
   * Take the server's word. Pending commands stay only if it is a position that they foresaw.
   * @param {Stored} stored @param {string} [move] the command that led there, where it is known
   */
  settle(stored, move) {
    const arrived = this.pending.filter(({ seq }) => seq <= stored.seq);
    const foreseen = arrived.at(-1)?.after ?? this.stored;
    if (this.storedSeq + arrived.length === stored.seq && agrees(foreseen, stored)) {
      for (const command of arrived) this.#commands[command.seq - 1] = command.move;
      this.pending = this.pending.slice(arrived.length);
      this.stored = foreseen;
    } else {
      const followed = move && stored.seq === this.storedSeq + 1 ? after(this.stored, move) : null;
      this.pending = [];
      if (followed && agrees(followed, stored)) {
        this.stored = followed;
      } else {
        this.stored = new Game(this.stored.variantName, stored.board, stored.tally);
        this.knowsPast = false;
      }
    }
    if (move) this.#commands[stored.seq - 1] = move;
    this.storedSeq = stored.seq;
    this.stored.tally = stored.tally;
  }

  /** Replay the stored commands, so that moves made before this page opened can be undone. @param {string[]} commands */
  learnPast(commands) {
    commands.forEach((command, index) => (this.#commands[index] = command));
    /** @type {Game | null} */
    let game = Game.dealt(this.deal, this.stored.variantName);
    for (let index = 0; game && index < this.storedSeq; index++) {
      game = after(game, this.#commands[index] ?? "");
    }
    if (!game || !sameBoard(game.board, this.stored.board)) return;
    this.stored.history = game.history;
    this.knowsPast = true;
    for (const command of this.pending) {
      command.after = game = after(game, command.move) ?? command.after;
    }
  }

  /** The pending commands, each with the board that it was played on, to outlive the page. */
  unsent() {
    return this.pending.map(({ seq, move }, index) => {
      const { board } = this.pending[index - 1]?.after ?? this.stored;
      return { seq, move, board };
    });
  }

  /** Play again those of an earlier page's `unsent` that still follow on. @param {ReturnType<Prediction["unsent"]>} unsent */
  resume(unsent) {
    for (const { seq, move, board } of unsent) {
      const follows = seq === this.seq + 1 && sameBoard(board, this.game.board);
      if (follows && after(this.game, move)) this.play(move);
    }
  }
}
