/** Which moves the rules allow, and which cards go home by themselves. */

import { applySteps, HOME, isCell, isColumn, isNextHome, pileAt, placesOf } from "./board.js";
import { isRed, rankOf, RANKS } from "./cards.js";

/** @typedef {import("./variants.js").Variant} Variant */

/** `code` is one of the rules'. `reason` tells its causes apart, and `details` fill in its words. */
export class Refusal extends Error {
  /** @param {string} code @param {string} [reason] @param {Record<string, string | number>} [details] */
  constructor(code, reason = code, details = {}) {
    super(reason);
    this.code = code;
    this.reason = reason;
    this.details = details;
  }
}

/** @param {Variant} variant @param {string} card @param {string} base */
export function goesOn(variant, card, base) {
  const suited = variant.sameSuit ? card[1] === base[1] : isRed(card) !== isRed(base);
  return suited && rankOf(base) === rankOf(card) + 1;
}

/** How many cards at the end of a pile form a run. @param {Variant} variant @param {string[]} pile */
export function runLength(variant, pile) {
  const start = pile.findLastIndex(
    (card, index) => !index || !goesOn(variant, card, pile[index - 1]),
  );
  return start < 0 ? 0 : pile.length - start;
}

/** @param {Variant} variant @param {Board} board @param {boolean} toEmptyColumn */
export function runLimit(variant, board, toEmptyColumn) {
  const limit = board.cells.filter((card) => !card).length + 1;
  const emptyColumns = board.columns.filter((column) => !column.length).length;
  return variant.kingsOnly ? limit : limit * 2 ** (emptyColumns - Number(toEmptyColumn));
}

/** A move in its shortest spelling. @param {Board} board @param {string} source @param {string} target @param {number} count */
export function writeMove(board, source, target, count) {
  const counted = count > 1 && isColumn(target) && !pileAt(board, target).length;
  return source + target + (counted ? `v${count.toString(16)}` : "");
}

/** The step that a move makes, or the first refusal that applies. @param {Variant} variant @param {Board} board @param {string} move @returns {Step} */
export function stepFor(variant, board, move) {
  const [, source, target, count] = /^(.)(.)(?:v([1-9a-d]))?$/.exec(move) ?? [];
  const places = placesOf(board);
  const known = places.includes(source) && (target === HOME || places.includes(target));
  if (!known || source === target || (count && !(isColumn(source) && isColumn(target)))) {
    throw new Refusal("bad_notation");
  }
  const pile = pileAt(board, source);
  const card = pile.at(-1);
  if (!card) throw new Refusal("source_empty");
  if (target === HOME) {
    const wanted = RANKS[board.homes[card[1]]] + card[1];
    if (card !== wanted) throw new Refusal("does_not_fit", "not_next_home", { card, wanted });
    return [card, target];
  }
  const base = pileAt(board, target).at(-1);
  if (isCell(target)) {
    if (isCell(source)) throw new Refusal("pointless", "cell_to_cell");
    if (base) throw new Refusal("cell_taken");
    return [card, target];
  }

  const asked = count ? parseInt(count, 16) : 0;
  const length = base ? rankOf(base) - rankOf(card) : asked || 1;
  const inRun = length > 0 && length <= runLength(variant, pile);
  const first = pile[pile.length - length];
  if (base) {
    if (!inRun || !goesOn(variant, first, base) || (asked && asked !== length)) {
      const meant = pile[pile.length - asked] ?? card;
      throw new Refusal("does_not_fit", "not_on_card", { card: meant, base });
    }
  } else if (!inRun) {
    throw new Refusal("does_not_fit", "not_a_run");
  } else if (variant.kingsOnly && first[0] !== "K") {
    throw new Refusal("does_not_fit", "kings_only");
  } else if (length === pile.length && isColumn(source)) {
    throw new Refusal("pointless", "whole_column");
  }
  const limit = runLimit(variant, board, !base);
  if (length > limit) throw new Refusal("run_too_long", "run_too_long", { count: length, limit });
  return [first, target];
}

/** @param {Variant} variant @param {Board} board @param {string} move */
export function isLegal(variant, board, move) {
  try {
    return Boolean(stepFor(variant, board, move));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Where the last `count` cards of a place may go. @param {Variant} variant @param {Board} board @param {string} source @param {number} count */
export function targetsFor(variant, board, source, count) {
  return [HOME, ...placesOf(board)].filter((target) => {
    const betweenColumns = isColumn(source) && isColumn(target);
    if (!betweenColumns) return count === 1 && isLegal(variant, board, source + target);
    return isLegal(variant, board, `${source}${target}v${count.toString(16)}`);
  });
}

/** @param {Variant} variant @param {Board} board @returns {Step[]} */
export function legalSteps(variant, board) {
  return placesOf(board).flatMap((source) => {
    const pile = pileAt(board, source);
    const run = pile.slice(pile.length - runLength(variant, pile));
    return run.flatMap((card, index) =>
      targetsFor(variant, board, source, run.length - index).map(
        (target) => /** @type {Step} */ ([card, target]),
      ),
    );
  });
}

/** The free cards that are next in their suits. @param {Board} board */
export function readyForHome(board) {
  return placesOf(board)
    .flatMap((place) => pileAt(board, place).slice(-1))
    .filter((card) => isNextHome(board, card));
}

/** @param {Variant} variant @param {Board} board @returns {Step[]} */
export function automoves(variant, board) {
  const card = readyForHome(board).find((ready) => {
    const others = isRed(ready) ? ["C", "S"] : ["D", "H"];
    const rank = rankOf(ready);
    return rank <= 2 || variant.sameSuit || others.every((suit) => board.homes[suit] >= rank - 1);
  });
  if (!card) return [];
  return [[card, HOME], ...automoves(variant, applySteps(board, [[card, HOME]]))];
}
