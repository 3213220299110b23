/** The names of cards and places. */

import { t } from "../i18n/language.js";

/** "six of spades". @param {string} card */
export function cardName(card) {
  return t("card", { rank: t(`rank.${card[0]}`), suit: t(`suit.${card[1]}`) });
}

/** The selector after the sign keeps phones from drawing it as an emoji. @param {string} suit */
export const suitSign = (suit) => `${"♣♦♥♠"["CDHS".indexOf(suit)]}\ufe0e`;

/** "6♠". @param {string} card */
export function shortCardName(card) {
  return `${card[0] === "T" ? 10 : card[0]}${suitSign(card[1])}`;
}

/** "column 3", "cell a" or "home". @param {string} place */
export function placeName(place) {
  return t(place === "h" ? "place.home" : /\d/.test(place) ? "place.column" : "place.cell", {
    place,
  });
}
