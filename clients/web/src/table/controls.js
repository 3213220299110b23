/** The table's buttons, and the actions that they share with the keys. */

import { t } from "../i18n/language.js";
import { winBonus } from "../rules/game.js";
import { whileBusy } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { findNextForHomes, openFinder } from "./finder.js";
import { showHint } from "./hint.js";
import { gameActions, offersOtherGames, openMenu } from "./menu.js";

export class Controls {
  #price = h("small");
  #buttons;
  #hand;
  #hints;

  /** @param {TableFeed} feed @param {import("./hand.js").Hand} hand */
  constructor(feed, hand) {
    this.#hand = hand;
    this.#hints = feed.room.options.hints;
    const { seat } = hand;
    const { prediction } = seat;
    const games = gameActions(feed, hand);
    /** @param {() => unknown} work */
    const otherGame = (work) => () => {
      if (offersOtherGames(feed, hand)) void whileBusy(this.#buttons.menu, work);
    };
    // The guided game has no deal, and its coach gives the hints.
    const guided = feed.room.deal === null;
    const undo = () => hand.command("undo");
    this.actions = {
      undo: () => {
        if (seat.game.history.length || prediction.knowsPast) undo();
        else void whileBusy(this.#buttons.undo, () => seat.learnPast().then(undo));
      },
      redo: () => {
        const { redo } = prediction;
        if (redo) hand.command(redo);
        else hand.voice.refuse({ reason: "nothing_to_redo" });
      },
      hint: () => guided || void whileBusy(this.#buttons.hint, () => showHint(feed, hand)),
      finish: () => hand.command("finish"),
      resign: async () => {
        if (guided) return;
        const text = t(feed.seat?.ranked ? "table.resignRanked" : "table.resignText");
        if (await confirmed(t("table.resignAsk"), text, t("table.resign"))) hand.command("resign");
      },
      menu: () => openMenu(feed, hand),
      find: () => openFinder(hand),
      homes: () => findNextForHomes(hand),
      fresh: otherGame(games.fresh),
      restart: otherGame(games.restart),
      next: otherGame(games.next),
      pick: otherGame(games.pick),
    };
    /** @param {keyof Controls["actions"]} name @param {import("../old/icons.js").IconName} picture @param {Child} [note] */
    const button = (name, picture, note) =>
      h(
        "button",
        { type: "button", class: "button", "data-action": name, onclick: this.actions[name] },
        icon(picture),
        h("span", null, t(`table.${name}`), note),
      );
    this.#buttons = {
      undo: button("undo", "undo"),
      redo: button("redo", "redo"),
      hint: button("hint", "hint"),
      finish: button("finish", "finish", this.#price),
      resign: button("resign", "flag"),
      menu: button("menu", "cards"),
    };
    this.#buttons.finish.classList.add("primary");
    this.element = h("div", { class: "table-controls" }, Object.values(this.#buttons));
  }

  show() {
    const { playing, seat } = this.#hand;
    const { game, prediction } = seat;
    const { undo, redo, hint, finish, menu } = this.#buttons;
    const finishMoves = game.finishMoves();
    for (const button of Object.values(this.#buttons))
      button.disabled = !playing && button !== menu;
    undo.setAttribute("aria-disabled", String(!game.history.length && prediction.knowsPast));
    redo.setAttribute("aria-disabled", String(!prediction.redo));
    finish.hidden = finishMoves === null;
    // Finish takes the place of one button, so that the others stay where they are.
    hint.hidden = !this.#hints || !finish.hidden;
    redo.hidden = !this.#hints && !finish.hidden;
    if (finishMoves !== null) {
      const { moves } = game.tally;
      const price = winBonus(moves) - winBonus(moves + finishMoves);
      this.#price.textContent = t("table.price", { count: finishMoves, points: price });
    }
  }
}
