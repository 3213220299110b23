/** Which move a tap, a drop or two keys mean. No DOM here. */

import { HOME, isCell, isColumn, pileAt } from "../rules/board.js";
import { isRed, rankOf, SUITS } from "../rules/cards.js";
import { Refusal, runLength, runLimit, targetsFor, writeMove } from "../rules/moves.js";

/** @typedef {import("../rules/game.js").Game} Game */
/** The last `count` cards of a place; without a count, as many as the target takes. @typedef {{source: string, count?: number}} Grip */

/**
 * Wider than an automove: whatever could be built on the card can go home itself.
 * @param {Board} board @param {string} card
 */
function isSafeHome(board, card) {
  return [...SUITS].every((suit) => {
    const lag = isRed(`A${suit}`) === isRed(card) ? 3 : 2;
    return board.homes[suit] >= rankOf(card) - lag;
  });
}

/** The move that one tap makes, or a Refusal that says why there is none. @param {Game} game @param {Grip} grip */
export function obviousMove({ variant, board }, { source, count = 1 }) {
  const pile = pileAt(board, source);
  const card = pile[pile.length - count];
  const run = runLength(variant, pile);
  if (count > run) throw new Refusal("does_not_fit", "covered", { card });
  const targets = targetsFor(variant, board, source, count);
  const columns = targets.filter(isColumn);
  const home = targets.find((target) => target === HOME);
  const onCard = columns.find((column) => pileAt(board, column).length);
  const empty = columns.find((column) => !pileAt(board, column).length);
  // A card that is already in a run would only hop between its two possible bases.
  const homeFirst = home && (isSafeHome(board, card) || run > 1) ? home : null;
  const parked =
    card[0] === "K" ? (empty ?? targets.find(isCell)) : (targets.find(isCell) ?? empty);
  const target = homeFirst ?? onCard ?? home ?? parked;
  if (target) return writeMove(board, source, target, count);
  const limit = runLimit(variant, board, false);
  if (count > limit) throw new Refusal("run_too_long", "run_too_long", { count, limit });
  throw new Refusal("does_not_fit", "nowhere", { card });
}

/** The command that takes a grip to a target. It may be one that the rules refuse. @param {Game} game @param {Grip} grip @param {string} target */
export function moveTo({ variant, board }, { source, count }, target) {
  if (!isColumn(source) || !isColumn(target)) {
    if (count && count > 1) throw new Refusal("does_not_fit", "one_card");
    return source + target;
  }
  if (pileAt(board, target).length) {
    const [from, base] = [pileAt(board, source).at(-1), pileAt(board, target).at(-1)];
    const fits = from && base && rankOf(base) - rankOf(from) === count;
    return source + target + (count && !fits ? `v${count.toString(16)}` : "");
  }
  let cards = count ?? runLength(variant, pileAt(board, source));
  while (!count && cards > 1 && !targetsFor(variant, board, source, cards).includes(target))
    cards--;
  return writeMove(board, source, target, cards);
}

/** Every place to which a grip may go. @param {Game} game @param {Grip} grip */
export function targetsOf({ variant, board }, { source, count }) {
  const run = runLength(variant, pileAt(board, source));
  const counts = count ? [count] : Array.from({ length: run }, (_, index) => index + 1);
  return [...new Set(counts.flatMap((cards) => targetsFor(variant, board, source, cards)))];
}

/** The cards in a grip. @param {Game} game @param {Grip} grip */
export function cardsOf({ variant, board }, { source, count }) {
  const pile = pileAt(board, source);
  return pile.slice(-(count ?? runLength(variant, pile)));
}

/**
 * Where dragged cards were meant to land: the legal place that they touch most, or else the place
 * that they cover most, whose refusal then explains itself.
 * @param {import("../board/layout.js").Layout} layout
 * @param {{x: number, y: number}} corner of the first dragged card
 * @param {string} source @param {string[]} legal
 */
export function dropTarget({ places, cardWidth, cardHeight }, corner, source, legal) {
  const touched = Object.entries(places)
    .map(([place, { x, y, width, height }]) => {
      const across = Math.min(x + width, corner.x + cardWidth) - Math.max(x, corner.x);
      const down = Math.min(y + height, corner.y + cardHeight) - Math.max(y, corner.y);
      return { place, share: (Math.max(0, across) * Math.max(0, down)) / (cardWidth * cardHeight) };
    })
    .filter(({ share }) => share > 0.04)
    .sort((one, other) => other.share - one.share);
  if (touched[0]?.place === source && touched[0].share > 0.5) return null;
  const place = (touched.find(({ place }) => legal.includes(place)) ?? touched[0])?.place;
  return place && place !== source ? place : null;
}
