/** Moves and boards in words: short for the eye, and spelt out for a screen reader. */

import { cardName, placeName, shortCardName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { cardsHome, HOME, pileAt, placesOf } from "../rules/board.js";
import { h } from "../old/dom.js";

/** @typedef {Pick<import("./recording.js").Move, "before" | "command" | "steps">} Move */

const WORD_COMMANDS = ["undo", "finish", "resign"];

/** @param {Move} move @param {(card: string) => string} name */
function ends({ before, steps: [[card, target]] }, name) {
  const base = target !== HOME && pileAt(before, target).at(-1);
  return { card: name(card), target: base ? name(base) : placeName(target) };
}

/** "six of spades to cell a". @param {Move} move */
export function spokenMove(move) {
  if (WORD_COMMANDS.includes(move.command ?? "")) return t(`playback.${move.command}`);
  return t("playback.move", ends(move, cardName));
}

/** "6♠ → cell a", which a screen reader hears spelt out. @param {Move} move */
export function moveLabel(move) {
  if (WORD_COMMANDS.includes(move.command ?? "")) return spokenMove(move);
  const { card, target } = ends(move, shortCardName);
  return [
    h("span", { "aria-hidden": true }, `${card} → ${target}`),
    h("span", { class: "unseen" }, spokenMove(move)),
  ];
}

/** A drawn board is one picture to a screen reader, so this lists its cards. @param {Board} board @param {string} label */
export function boardInWords(board, label) {
  const places = placesOf(board).map((place) => {
    const cards = pileAt(board, place).map(cardName).join(", ");
    return h("li", null, `${placeName(place)}: ${cards || t("place.empty")}`);
  });
  const home = h("li", null, t("cardsHome", { count: cardsHome(board) }));
  return h("ul", { "aria-label": label }, places, home);
}
