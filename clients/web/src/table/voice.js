/** What the table says: a line for everyone, and each move for a screen reader. */

import { cardName, placeName, shortCardName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { HOME, placeOf } from "../rules/board.js";
import { fill, h } from "../old/dom.js";
import { sound } from "../ui/sound.js";

const CARD_DETAILS = ["card", "base", "wanted"];

/** Words that show cards by their signs, and read them out by their names. @param {string} key @param {Record<string, string | number>} details */
export function withCards(key, details) {
  /** @param {(card: string) => string} name */
  const worded = (name) => {
    const cards = CARD_DETAILS.filter((detail) => detail in details);
    const names = cards.map((detail) => [detail, name(String(details[detail]))]);
    return t(key, { ...details, ...Object.fromEntries(names) });
  };
  const [seen, heard] = [worded(shortCardName), worded(cardName)];
  if (seen === heard) return seen;
  return [h("span", { "aria-hidden": true }, seen), h("span", { class: "unseen" }, heard)];
}

/** Where cards lie, for a screen reader. @param {Board} board @param {string[]} cards */
export function placesOfCards(board, cards) {
  return cards.map((card) => `${cardName(card)}: ${placeName(placeOf(board, card))}`).join(". ");
}

export class Voice {
  #line = h("div", { class: "table-line", role: "status" });
  #heard = h("div", { class: "unseen", "aria-live": "polite", "data-announcer": true });
  element = h("div", { class: "table-voice" }, this.#line, this.#heard);

  /** @param {Child} words @param {"plain" | "warning"} [tone] */
  say(words, tone = "plain") {
    fill(this.#line, words ? h("p", { class: tone }, words) : null);
  }

  /** @param {{reason: string, details?: Record<string, string | number>}} refusal */
  refuse({ reason, details = {} }) {
    this.say(withCards(`refusal.${reason}`, details), "warning");
    sound("refused");
  }

  /** @param {string} text */
  announce(text) {
    fill(this.#heard, h("p", null, text));
  }

  /** @param {Step[]} steps @param {string} [command] */
  announceMove(steps, command) {
    const undone = command === "undo";
    const [card, place] = steps[undone ? steps.length - 1 : 0];
    const homed = steps.slice(1).filter(([, target]) => target === HOME);
    const sentences = [
      undone && t("said.undone"),
      t("said.moved", { card: cardName(card), place: placeName(place) }),
      homed.length && t("said.home", { cards: homed.map(([one]) => cardName(one)).join(", ") }),
    ];
    this.announce(sentences.filter(Boolean).join(" "));
  }
}
