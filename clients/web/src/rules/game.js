/** A game: a board, its history and its score. The server's engine has the last word. */

import { applySteps, cardsHome, dealtBoard, HOME, placeOf } from "./board.js";
import { DECK } from "./cards.js";
import { automoves, readyForHome, Refusal, stepFor } from "./moves.js";
import { VARIANTS } from "./variants.js";

const UNDO_DEPTH = 300;
export const CARD_POINTS = 10;
export const UNDO_PRICE = 10;
export const MOVE_PRICE = 2;

/** @param {number} moves */
export const winBonus = (moves) => Math.max(0, 700 - MOVE_PRICE * moves);

/** What a score is made of. `waived` is what undos did not take, since no score drops below 0. @param {Tally} tally */
export function scoreParts({ status, home, moves, undos, score }) {
  const cards = home * CARD_POINTS;
  const bonus = status === "won" ? winBonus(moves) : 0;
  const price = undos * UNDO_PRICE;
  return { cards, bonus, undos: price, waived: score - (cards + bonus - price) };
}

/** `board` and `tally` are replaced by each command, never changed, so they can be kept. */
export class Game {
  /** For each move that can be undone, the steps that take it back. @type {Step[][]} */
  history = [];

  /** A game taken up at a position, with nothing to undo. @param {VariantName} variantName @param {Board} board @param {Tally} tally */
  constructor(variantName, board, tally) {
    this.variantName = variantName;
    this.variant = VARIANTS[variantName];
    this.board = board;
    /** @type {Tally} */
    this.tally = tally;
  }

  /** @param {number} deal @param {VariantName} [variantName] */
  static dealt(deal, variantName = "freecell") {
    const dealt = dealtBoard(deal, variantName);
    const board = applySteps(dealt, automoves(VARIANTS[variantName], dealt));
    const home = cardsHome(board);
    const score = CARD_POINTS * home;
    return new Game(variantName, board, {
      status: "playing",
      home,
      moves: 0,
      undos: 0,
      hints: 0,
      score,
    });
  }

  copy() {
    const twin = new Game(this.variantName, this.board, this.tally);
    twin.history = [...this.history];
    return twin;
  }

  /** Apply a command and return its steps, or throw a Refusal and change nothing. @param {string} command @returns {Step[]} */
  play(command) {
    if (this.tally.status !== "playing") throw new Refusal("game_over");
    if (command === "undo") return this.#undo();
    if (command === "finish") return this.#finish();
    if (command !== "resign") return this.#move(stepFor(this.variant, this.board, command));
    this.tally = { ...this.tally, status: "resigned" };
    return [];
  }

  /** How many moves `finish` would count, or null where it is not allowed. */
  finishMoves() {
    if (this.tally.status !== "playing") return null;
    const twin = this.copy();
    twin.#sendAllHome();
    return twin.tally.status === "won" ? twin.tally.moves - this.tally.moves : null;
  }

  #finish() {
    if (this.finishMoves() === null) throw new Refusal("cannot_finish");
    return this.#sendAllHome();
  }

  #sendAllHome() {
    /** @type {Step[]} */
    const steps = [];
    for (;;) {
      const ready = readyForHome(this.board);
      const lowest = DECK.find((card) => ready.includes(card));
      if (!lowest) return steps;
      steps.push(...this.#move([lowest, HOME]));
    }
  }

  /** @param {Step} step */
  #move(step) {
    const steps = [step, ...automoves(this.variant, applySteps(this.board, [step]))];
    /** @type {Step[]} */
    const back = [];
    for (const [card, place] of steps) {
      back.unshift([card, placeOf(this.board, card)]);
      this.board = applySteps(this.board, [[card, place]]);
    }
    this.history = [...this.history, back].slice(-UNDO_DEPTH);
    this.#count(0);
    if (this.tally.home === DECK.length) {
      const score = this.tally.score + winBonus(this.tally.moves);
      this.tally = { ...this.tally, status: "won", score };
    }
    return steps;
  }

  #undo() {
    const steps = this.history.pop();
    if (!steps) throw new Refusal("nothing_to_undo");
    this.board = applySteps(this.board, steps);
    this.#count(1);
    return steps;
  }

  /** @param {number} undone */
  #count(undone) {
    const { home: before, moves, undos, score } = this.tally;
    const home = cardsHome(this.board);
    const points = Math.max(0, score + CARD_POINTS * (home - before) - UNDO_PRICE * undone);
    this.tally = { ...this.tally, home, moves: moves + 1, undos: undos + undone, score: points };
  }
}

/** A game as text that the importer reads back. @param {number} deal @param {VariantName} variantName @param {string[]} commands */
export function gameText(deal, variantName, commands) {
  const lines = [`#${deal} cellrace ${variantName}`];
  for (let start = 0; start < commands.length; start += 10) {
    lines.push(commands.slice(start, start + 10).join(" "));
  }
  return `${lines.join("\n")}\n`;
}
