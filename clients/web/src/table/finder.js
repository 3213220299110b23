/** Lights the cards that the player is looking for. */

import { shortCardName, suitSign } from "../board/art.js";
import { t } from "../i18n/language.js";
import { HOME, nextForHomes, placeOf } from "../rules/board.js";
import { RANKS, SUITS } from "../rules/cards.js";
import { openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { choice } from "../old/fields.js";
import { placesOfCards } from "./voice.js";

/** @typedef {import("./hand.js").Hand} Hand */

/** They stay lit until the next move. @param {Hand} hand @param {string[]} cards */
function find({ seat, view, voice }, cards) {
  const { board } = seat.game;
  const inPlay = cards.filter((card) => placeOf(board, card) !== HOME);
  view.mark("found", inPlay);
  const signs = (inPlay.length ? inPlay : cards).map(shortCardName).join(" ");
  voice.say(t(inPlay.length ? "find.lit" : "find.home", { cards: signs }));
  voice.announce(placesOfCards(board, cards));
}

/** @param {Hand} hand */
export function findNextForHomes(hand) {
  find(hand, nextForHomes(hand.seat.game.board));
}

/** A rank is chosen by its button or its key. @param {Hand} hand */
export function openFinder(hand) {
  /** @type {[string, string][]} */
  const signs = [...SUITS].map((suit) => [suit, suitSign(suit)]);
  const suits = choice(t("find.suit"), "suit", [[SUITS, t("find.anySuit")], ...signs], SUITS);
  /** @param {string} rank */
  const pick = (rank) => {
    const { value } = /** @type {HTMLInputElement} */ (suits.querySelector(":checked"));
    dialog.close();
    find(
      hand,
      [...value].map((suit) => rank + suit),
    );
  };
  const ranks = [...RANKS].map((rank) =>
    h("button", { class: "button", onclick: () => pick(rank) }, rank === "T" ? 10 : rank),
  );
  const next = () => {
    dialog.close();
    findNextForHomes(hand);
  };
  const dialog = openDialog(
    t("find.title"),
    suits,
    h("div", { class: "ranks" }, ranks),
    h("button", { class: "button", onclick: next }, t("find.next")),
  );
  dialog.addEventListener("keydown", (event) => {
    const symbol = /^(?:Key|Digit|Numpad)(.)$/.exec(event.code)?.[1];
    const rank = symbol === "1" || symbol === "0" ? "T" : symbol;
    if (!rank || !RANKS.includes(rank) || event.ctrlKey || event.metaKey) return;
    // The table would take the same key as the start of a move.
    event.stopPropagation();
    pick(rank);
  });
}
