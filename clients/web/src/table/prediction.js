/**
 * The player's own game, running ahead of the server: what the server has stored, plus the commands
 * still on their way. No DOM, socket or clock here.
 */

import { sameBoard } from "../rules/board.js";
import { lineAfter } from "../rules/checksum.js";
import { Game } from "../rules/game.js";
import { Refusal } from "../rules/moves.js";

const MOST_PENDING = 1000;

/** `line` is that of the commands before it. @typedef {{seq: number, move: string, line: number, after: Game}} Pending */
/** @typedef {{seq: number, line: number, board: Board, tally: Tally}} Stored */
/** @typedef {Pick<import("../net/outbox.js").Unsent, "seq" | "line" | "moves">} Moves */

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
  /** The line after each number of stored commands, with such holes too. @type {number[]} */
  #lines = [];

  /** @param {number} deal @param {VariantName} variant @param {Stored} stored @param {number} [start] how many commands came before the player's own, in practice */
  constructor(deal, variant, { seq, line, board, tally }, start = 0) {
    this.deal = deal;
    this.start = start;
    this.storedSeq = seq;
    this.#lines[seq] = line;
    this.stored = new Game(variant, board, tally);
    /** Whether every move that the server can undo can be undone here too. */
    this.knowsPast = seq === start;
  }

  /** What the player sees. */
  get game() {
    return this.pending.at(-1)?.after ?? this.stored;
  }

  get seq() {
    return this.storedSeq + this.pending.length;
  }

  get line() {
    return this.#lineAt(this.seq);
  }

  /** The move that the last undo took back, until a different one is played. */
  get redo() {
    if (!this.knowsPast) return null;
    /** @type {string[]} */
    const made = [];
    /** @type {string[]} */
    let undone = [];
    const stored = this.#commands.slice(this.start, this.storedSeq);
    for (const command of [...stored, ...this.pending.map(({ move }) => move)]) {
      if (command === "undo") undone.push(...made.splice(-1));
      else {
        made.push(command);
        if (undone.pop() !== command) undone = [];
      }
    }
    return undone.at(-1) ?? null;
  }

  /** Play a command at once and return its steps, or throw a Refusal. @param {string} move */
  play(move) {
    const full = this.pending.length >= MOST_PENDING && move !== "resign";
    if (full) throw new Refusal("unavailable", "unsent");
    const next = this.game.copy();
    const steps = next.play(move);
    this.pending.push({ seq: this.seq + 1, move, line: this.line, after: next });
    return steps;
  }

  /** Take back a command that the server refused, with all after it. @param {number} seq */
  rollBack(seq) {
    this.pending = this.pending.filter((command) => command.seq < seq);
  }

  /**
   * Take the server's word. Pending commands stay only if they continue its line.
   * @param {Stored} stored @param {string} [move] the command that led there, where it is known
   */
  settle(stored, move) {
    const arrived = this.pending.filter(({ seq }) => seq <= stored.seq);
    const foreseen = arrived.at(-1)?.after ?? this.stored;
    if (this.#lineAt(stored.seq) === stored.line && agrees(foreseen, stored)) {
      for (const command of arrived) {
        this.#commands[command.seq - 1] = command.move;
        this.#lines[command.seq - 1] = command.line;
      }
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
    this.#lines[stored.seq] = stored.line;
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
      if (game && index < this.start) game.history = [];
    }
    if (!game || !sameBoard(game.board, this.stored.board)) return;
    this.stored.history = game.history;
    this.knowsPast = true;
    for (const command of this.pending) {
      command.after = game = after(game, command.move) ?? command.after;
    }
  }

  /** What the server has stored. `commands` is empty where some of them were not seen. */
  storedSeat() {
    const { storedSeq: seq, stored } = this;
    const commands = this.#commands.slice(0, seq).filter(Boolean);
    const line = this.#lines[seq];
    const { board, tally } = stored;
    return { seq, line, board, tally, commands: commands.length === seq ? commands : [] };
  }

  /** The pending commands, to outlive the page. @returns {Moves} */
  unsent() {
    const moves = this.pending.map(({ move }) => move);
    return { seq: this.storedSeq, line: this.#lines[this.storedSeq], moves };
  }

  /** Play those of another page's `unsent` that continue this game. @param {Moves} unsent */
  resume({ seq, line, moves }) {
    for (const [index, move] of moves.entries()) {
      const follows = seq + index === this.seq && line === this.line;
      if (follows && this.pending.length <= MOST_PENDING && after(this.game, move)) this.play(move);
      line = lineAfter(line, move);
    }
  }

  /** Whether all these commands are part of this game, stored or pending. @param {Moves} unsent */
  includes({ seq, line, moves }) {
    return this.#lineAt(seq + moves.length) === moves.reduce(lineAfter, line);
  }

  /** The line after this many commands, or NaN where it is not known. @param {number} seq */
  #lineAt(seq) {
    if (seq <= this.storedSeq) return this.#lines[seq] ?? NaN;
    const command = this.pending[seq - this.storedSeq - 1];
    return command ? lineAfter(command.line, command.move) : NaN;
  }
}
