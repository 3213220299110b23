/** Where each place and card lies on a board of a given size, in pixels. No DOM here. */

import { cellsOf, columnsOf, HOME, pileAt } from "../rules/board.js";
import { RANKS, SUITS } from "../rules/cards.js";

const CARD_SHAPE = 1.4;
const LARGE_FROM = 66;
// How much of a card's width its index needs from top to bottom.
const INDEX_HEIGHT = { large: 0.38, small: 0.51 };

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{place: string, x: number, y: number, layer: number, squeeze: number}} Spot */
/**
 * @typedef {object} Layout
 * @property {number} cardWidth
 * @property {number} cardHeight
 * @property {boolean} large
 * @property {boolean} sideways cells and homes flank the columns, which then have the whole height
 * @property {Record<string, Box>} places
 * @property {Record<string, {x: number, y: number}>} homes
 */

/**
 * @param {Board} board @param {number} width @param {number} height
 * @param {{labels: boolean, leftHanded: boolean, flanks: boolean, plain?: boolean}} options
 * @returns {Layout}
 */
export function layOut(board, width, height, { labels, leftHanded, flanks, plain }) {
  const columns = board.columns.length;
  const sideways = flanks && height < 430 && width > height * 1.35;
  const slots = sideways ? columns + 2.5 : columns;
  const label = labels ? (height > 520 && width > 600 ? 20 : 16) : 0;
  const tallest = sideways ? (height - label) / 4.25 / CARD_SHAPE : (height - 2 * label) / 6.3;
  const gapShare = width / slots < 60 ? 0.07 : 0.12;
  const cardWidth = Math.max(
    8,
    Math.floor(Math.min(width / (slots + (slots - 1) * gapShare), tallest, 136)),
  );
  const cardHeight = Math.round(cardWidth * CARD_SHAPE);
  const pitch = Math.min((width - cardWidth) / (slots - 1), cardWidth * 1.22);
  const margin = (width - cardWidth - pitch * (slots - 1)) / 2;
  const left = (/** @type {number} */ slot) => Math.round(margin + slot * pitch);

  // The cells and the homes each close up, which leaves a gap between the two.
  const topPitch = cardWidth + (pitch - cardWidth) * 0.55;

  /** The four spots of the cells or the homes. @param {boolean} atStart @param {number} index */
  const spot = (atStart, index) => {
    if (!sideways) {
      const x = atStart ? left(0) + index * topPitch : left(slots - 1) - (3 - index) * topPitch;
      return { x: Math.round(x), y: label };
    }
    const rowPitch = Math.min((height - label - cardHeight) / 3, cardHeight * 1.1);
    return { x: left(atStart ? 0 : slots - 1), y: Math.round(label + index * rowPitch) };
  };
  const homes = Object.fromEntries(
    [...SUITS].map((suit, index) => [suit, spot(leftHanded, index)]),
  );
  /** @type {Record<string, Box>} */
  const places = {};
  cellsOf(board).forEach((cell, index) => {
    const slot = leftHanded && !sideways ? index + 4 - board.cells.length : index;
    places[cell] = { ...spot(!leftHanded, slot), width: cardWidth, height: cardHeight };
  });
  places[HOME] = {
    ...homes.C,
    width: homes.S.x - homes.C.x + cardWidth,
    height: homes.S.y - homes.C.y + cardHeight,
  };
  const y = sideways
    ? label
    : Math.round(2 * label + cardHeight + cardWidth * (labels ? 0.12 : 0.24));
  columnsOf(board).forEach((column, index) => {
    places[column] = {
      x: left(sideways ? index + 1.25 : index),
      y,
      width: cardWidth,
      height: height - y,
    };
  });
  return {
    cardWidth,
    cardHeight,
    large: cardWidth >= LARGE_FROM && !plain,
    sideways,
    places,
    homes,
  };
}

/** A long column closes up to fit, and `squeeze` shrinks its indices to match. @param {Board} board @param {Layout} layout */
export function spotsOf(board, { cardWidth, cardHeight, large, places, homes }) {
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  const index = cardWidth * (large ? INDEX_HEIGHT.large : INDEX_HEIGHT.small);
  for (const [place, { x, y, height }] of Object.entries(places)) {
    if (place === HOME) continue;
    const pile = pileAt(board, place);
    // Where there is height to spare, a finger gets a wider strip of each card.
    const roomy = Math.min(
      Math.max(index * 1.06, (height - cardHeight) / 13),
      cardWidth * (large ? 0.44 : 0.72),
    );
    const step = Math.min(roomy, (height - cardHeight) / Math.max(1, pile.length - 1));
    pile.forEach((card, layer) => {
      const squeeze = layer < pile.length - 1 ? Math.min(1, step / index) : 1;
      spots.set(card, { place, x, y: Math.floor(y + layer * step), layer, squeeze });
    });
  }
  for (const suit of SUITS) {
    for (let layer = 0; layer < board.homes[suit]; layer++) {
      spots.set(RANKS[layer] + suit, { place: HOME, ...homes[suit], layer, squeeze: 1 });
    }
  }
  return spots;
}
