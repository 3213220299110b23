/** What the player holds, by pointer or by key, and what comes of putting it down. */

import { cardName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { HOME, pileAt } from "../rules/board.js";
import { Refusal } from "../rules/moves.js";
import { cardsOf, moveTo, obviousMove, targetsOf } from "./intent.js";

/** @typedef {import("./intent.js").Grip} Grip */
/** Where the player's moves go. @typedef {Pick<import("./seat.js").OwnSeat, "game" | "prediction" | "unsent" | "play" | "learnPast" | "on">} Mover */

export class Hand {
  /** @type {Grip | null} */
  grip = null;

  /** @param {Mover} seat @param {import("../board/view.js").BoardView} view @param {import("./voice.js").Voice} voice */
  constructor(seat, view, voice) {
    this.seat = seat;
    this.view = view;
    this.voice = voice;
  }

  get playing() {
    return this.seat.game.tally.status === "playing";
  }

  /** Pick cards up and light their targets, or with null let go. @param {Grip | null} grip */
  hold(grip) {
    this.grip = grip;
    const { game } = this.seat;
    const cards = grip ? cardsOf(game, grip) : [];
    const targets = grip ? targetsOf(game, grip) : [];
    this.view.mark("chosen", cards);
    this.view.mark(
      "target",
      targets.map((target) => this.view.landing(cards[0], target)),
    );
    if (grip) this.voice.announce(t("said.chosen", { cards: cards.map(cardName).join(", ") }));
  }

  /** Select-then-place: the first place chosen is the source, and the second the target. @param {string} place @param {number} [count] */
  choose(place, count) {
    const { grip } = this;
    if (!grip) {
      if (place === HOME) this.voice.refuse(new Refusal("bad_notation", "from_home"));
      else if (pileAt(this.seat.game.board, place).length) this.hold({ source: place, count });
      else this.voice.refuse(new Refusal("source_empty"));
    } else if (place === grip.source) {
      this.hold(null);
    } else {
      this.put(grip, place);
    }
  }

  /** @param {Grip} grip @param {string} target */
  put(grip, target) {
    this.#attempt(() => moveTo(this.seat.game, grip, target), grip);
  }

  /** Without a count, the whole run that is lit goes. @param {Grip} held */
  tap(held) {
    const grip = { ...held, count: cardsOf(this.seat.game, held).length };
    this.#attempt(() => obviousMove(this.seat.game, grip), grip);
  }

  /** @param {string} command */
  command(command) {
    this.#attempt(() => command);
  }

  /** @param {() => string} choose @param {Grip} [grip] */
  #attempt(choose, grip) {
    this.hold(null);
    try {
      this.seat.play(choose());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.view.release();
      this.view.shake(grip ? cardsOf(this.seat.game, grip) : []);
      this.voice.refuse(error);
    }
  }
}
