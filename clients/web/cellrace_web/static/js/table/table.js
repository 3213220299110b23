/** The table at which one plays: the board, its figures and its buttons. Styles: css/table.css. */

import { openSettings } from "../app/header.js";
import { settingEvents } from "../app/settings.js";
import { BoardView } from "../board/view.js";
import { t } from "../i18n/language.js";
import { timeLeft } from "../room/clock.js";
import { startGame } from "../room/start.js";
import { HOME, sameBoard } from "../rules/board.js";
import { winBonus } from "../rules/game.js";
import { hasLegalMove, runLimit } from "../rules/moves.js";
import { actionButton, iconButton, whileBusy } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { sound } from "../ui/sound.js";
import { Hand } from "./hand.js";
import { showHint } from "./hint.js";
import { followKeyboard, showKeys } from "./keyboard.js";
import { followPointer } from "./pointer.js";
import { OwnSeat } from "./seat.js";
import { Voice } from "./voice.js";

/** @param {string} name @param {Child} value */
const stat = (name, value) =>
  h("div", { class: `stat ${name}` }, h("dt", null, t(`stat.${name}`)), h("dd", null, value));

export class Table {
  #view = new BoardView({ labels: true, playable: true });
  #figures = Object.fromEntries(
    ["deal", "score", "moves", "limit", "limit-empty"].map((name) => [
      name,
      h("span", { "data-stat": name }),
    ]),
  );
  #emptyLimit = h("small", { title: t("table.emptyLimit") });
  #price = h("small");
  #buttons;
  #seat;
  voice = new Voice();
  /** Where a race puts its rivals. */
  aside = h("div", { class: "table-aside" });
  /** Where the result lies over the board. */
  cover = h("div", { class: "table-cover" });

  /** @param {import("../room/feed.js").RoomFeed} feed @param {AbortSignal} signal @param {string[]} [commands] */
  constructor(feed, signal, commands) {
    const { room } = feed;
    const seat = (this.#seat = new OwnSeat(feed, signal, commands));
    const hand = new Hand(seat, this.#view, this.voice);
    const undo = () => hand.command("undo");
    const actions = {
      undo: () => {
        if (seat.game.history.length || seat.prediction.knowsPast) undo();
        else void whileBusy(this.#buttons.undo, () => seat.learnPast().then(undo));
      },
      hint: () => {
        if (room.options.hints) void whileBusy(this.#buttons.hint, () => showHint(feed, hand));
        else this.voice.say(t("error.hints_off"));
      },
      finish: () => hand.command("finish"),
      resign: async () => {
        const text = t(feed.seat?.ranked ? "table.resignRanked" : "table.resignText");
        if (await confirmed(t("table.resignAsk"), text, t("table.resign"))) hand.command("resign");
      },
    };
    /** @param {keyof typeof actions} name @param {import("../ui/icons.js").IconName} picture @param {Child} [note] */
    const button = (name, picture, note) =>
      h(
        "button",
        { type: "button", class: "button", "data-action": name, onclick: actions[name] },
        icon(picture),
        h("span", null, t(`table.${name}`), note),
      );
    this.#buttons = {
      undo: button("undo", "undo"),
      hint: button("hint", "hint"),
      finish: button("finish", "finish", this.#price),
      resign: button("resign", "flag"),
    };
    this.#buttons.finish.classList.add("primary");
    this.#buttons.hint.hidden = !room.options.hints;
    /** Takes further buttons. */
    this.controls = h("div", { class: "table-controls" }, Object.values(this.#buttons));
    this.element = this.#frame(feed, signal);

    followPointer(hand);
    followKeyboard(hand, actions, signal);
    settingEvents.on("change", () => this.#view.resize(true), signal);
    seat.on("change", (steps, command) => this.#show(hand, steps, command));
    seat.on("refused", (code) => this.voice.refuse({ reason: code }));
    this.#show(hand, []);
  }

  /** Lay the cards out, once the table is in the page. */
  open() {
    this.#view.resize();
  }

  /** Resolves when no card is flying. */
  async still() {
    const flights = this.#view.element.getAnimations({ subtree: true });
    if (!document.hidden) await Promise.allSettled(flights.map((flight) => flight.finished));
  }

  /** @param {import("../room/feed.js").RoomFeed} feed @param {AbortSignal} signal */
  #frame(feed, signal) {
    const { deal, score, moves, limit } = this.#figures;
    const { day, variant, mode } = feed.room;
    deal.textContent = String(feed.room.deal);
    fill(
      this.#emptyLimit,
      h("span", { class: "unseen" }, t("table.emptyLimit")),
      this.#figures["limit-empty"],
    );
    const standing =
      day && h("span", { class: "badge" }, t(feed.seat?.ranked ? "game.ranked" : "game.unranked"));
    const home = { class: "icon-button", href: "/", "aria-label": t("nav.home") };
    const keys = iconButton("help", t("keys.title"), showKeys);
    keys.classList.add("keys-button");
    // The game that is left stays among those to resume.
    const fresh = actionButton(
      { "data-action": "fresh" },
      () => startGame({ mode: "solo", variant }),
      icon("cards"),
      h("span", null, t("result.newDeal")),
    );
    this.controls.append(...(mode === "solo" && !day ? [fresh, keys] : [keys]));
    return h(
      "div",
      { class: "card-table" },
      h(
        "div",
        { class: "table-info" },
        h(
          "div",
          { class: "table-title" },
          h("h1", null, t(day ? "dailyGame" : `variant.${variant}`)),
          standing,
        ),
        h(
          "div",
          { class: "table-exits" },
          h("a", home, icon("home")),
          iconButton("settings", t("settings"), openSettings),
        ),
        h(
          "dl",
          { class: "stats" },
          stat("deal", deal),
          stat("score", score),
          stat("moves", moves),
          stat("limit", [limit, this.#emptyLimit]),
          mode === "race" && stat("time", timeLeft(feed, signal)),
        ),
        this.aside,
      ),
      h("div", { class: "table-board" }, this.#view.element, this.voice.element, this.cover),
      this.controls,
    );
  }

  /** @param {Hand} hand @param {Step[]} steps @param {string} [command] */
  #show(hand, steps, command) {
    const { game, prediction } = this.#seat;
    const { board, variant, tally } = game;
    const playing = tally.status === "playing";
    if (!this.#view.board || !sameBoard(this.#view.board, board)) {
      hand.hold(null);
      this.#view.light(null);
      this.#view.show(board, { steps });
      const stuck = playing && !hasLegalMove(variant, board);
      this.voice.say(stuck && t("table.stuck"), "warning");
    }
    if (steps.length) {
      this.voice.announceMove(steps, command);
      sound(tally.status === "won" ? "won" : steps.at(-1)?.[1] === HOME ? "home" : "move");
    }
    if (!playing) this.voice.say(prediction.pending.length > 0 && t("table.saving"));

    const hasEmpty = board.columns.some((column) => !column.length);
    this.#figures.score.textContent = String(tally.score);
    this.#figures.moves.textContent = String(tally.moves);
    this.#figures.limit.textContent = String(runLimit(variant, board, false));
    this.#figures["limit-empty"].textContent = hasEmpty
      ? String(runLimit(variant, board, true))
      : "";
    this.#emptyLimit.hidden = !hasEmpty;

    const finishMoves = game.finishMoves();
    const { undo, finish } = this.#buttons;
    for (const button of Object.values(this.#buttons)) button.disabled = !playing;
    undo.setAttribute("aria-disabled", String(!game.history.length && prediction.knowsPast));
    finish.hidden = finishMoves === null;
    if (finishMoves !== null) {
      const price = winBonus(tally.moves) - winBonus(tally.moves + finishMoves);
      this.#price.textContent = t("table.price", { count: finishMoves, points: price });
    }
    this.element.dataset.status = tally.status;
    this.element.dataset.unsent = String(prediction.pending.length);
  }
}
