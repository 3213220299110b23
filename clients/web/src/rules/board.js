/** Where the cards are. Boards are never changed: each function returns a new one. */

import { DECK, rankOf, shuffled } from "./cards.js";
import { VARIANTS } from "./variants.js";

export const HOME = "h";
const COLUMN_NAMES = "1234567890";
const CELL_NAMES = "abcd";

/** @param {Board} board */
export const columnsOf = (board) => [...COLUMN_NAMES.slice(0, board.columns.length)];

/** @param {Board} board */
export const cellsOf = (board) => [...CELL_NAMES.slice(0, board.cells.length)];

/** The columns, then the cells. @param {Board} board */
export const placesOf = (board) => [...columnsOf(board), ...cellsOf(board)];

/** @param {string} place */
export const isColumn = (place) => COLUMN_NAMES.includes(place);

/** @param {string} place */
export const isCell = (place) => CELL_NAMES.includes(place);

/** The cards of a column or a cell, with the free one last. @param {Board} board @param {string} place @returns {string[]} */
export function pileAt(board, place) {
  if (isColumn(place)) return board.columns[COLUMN_NAMES.indexOf(place)];
  const card = board.cells[CELL_NAMES.indexOf(place)];
  return card ? [card] : [];
}

/** @param {Board} board @param {string} card */
export function placeOf(board, card) {
  return placesOf(board).find((place) => pileAt(board, place).includes(card)) ?? HOME;
}

/** @param {Board} board */
export const cardsHome = (board) => Object.values(board.homes).reduce((sum, count) => sum + count);

/** @param {Board} board @param {string} card */
export const isNextHome = (board, card) => board.homes[card[1]] === rankOf(card) - 1;

/** The card that each home needs. @param {Board} board */
export const nextForHomes = (board) => DECK.filter((card) => isNextHome(board, card));

/** @param {Board} one @param {Board} other */
export function sameBoard(one, other) {
  // The homes hold whatever the columns and cells do not.
  const text = (/** @type {Board} */ board) => JSON.stringify([board.columns, board.cells]);
  return text(one) === text(other);
}

/** The board as laid out, before the deal's automoves. @param {number} deal @param {VariantName} variantName @returns {Board} */
export function dealtBoard(deal, variantName) {
  const { columns, cells, dealtToCells } = VARIANTS[variantName];
  const deck = shuffled(deal);
  const inCells = [null, ...deck.splice(DECK.length - dealtToCells)];
  return {
    columns: Array.from({ length: columns }, (_, column) =>
      deck.filter((_, index) => index % columns === column),
    ),
    cells: Array.from({ length: cells }, (_, cell) => inCells[cell] ?? null),
    homes: { C: 0, D: 0, H: 0, S: 0 },
  };
}

/** Move cards without asking the rules. @param {Board} board @param {Step[]} steps @returns {Board} */
export function applySteps(board, steps) {
  const next = { columns: [...board.columns], cells: [...board.cells], homes: { ...board.homes } };
  /** @param {string} place @param {string[]} pile */
  const put = (place, pile) => {
    if (isColumn(place)) next.columns[COLUMN_NAMES.indexOf(place)] = pile;
    else next.cells[CELL_NAMES.indexOf(place)] = pile[0] ?? null;
  };
  for (const [card, target] of steps) {
    const source = placeOf(next, card);
    let moved = [card];
    if (source === HOME) {
      next.homes[card[1]] -= 1;
    } else {
      const pile = pileAt(next, source);
      moved = pile.slice(pile.indexOf(card));
      put(source, pile.slice(0, -moved.length));
    }
    if (target === HOME) next.homes[card[1]] += 1;
    else put(target, [...pileAt(next, target), ...moved]);
  }
  return next;
}
