/** The table at which one plays: the board, its figures and its buttons. Styles: css/table.css. */

import { openSettings } from "../app/settings-dialog.js";
import { setting, settingEvents } from "../app/settings.js";
import { BoardView } from "../board/view.js";
import { t } from "../i18n/language.js";
import { HOME, nextForHomes, sameBoard } from "../rules/board.js";
import { deadEnd } from "../rules/dead-end.js";
import { iconButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { sound } from "../ui/sound.js";
import { divertToasts } from "../old/toast.js";
import { Controls } from "./controls.js";
import { Figures, tableTitle } from "./figures.js";
import { Hand } from "./hand.js";
import { followKeyboard } from "./keyboard.js";
import { followPointer } from "./pointer.js";
import { OwnSeat } from "./seat.js";
import { Voice } from "./voice.js";

export class Table {
  view = new BoardView({ labels: true, playable: true });
  voice = new Voice();
  /** Where a race puts its rivals. */
  aside = h("div", { class: "table-aside" });
  /** Where the result lies over the board. */
  cover = h("div", { class: "table-cover" });
  /** Holds the board, the voice and the cover. */
  middle = h("div", { class: "table-board" }, this.view.element, this.voice.element, this.cover);
  #figures;
  #controls;
  #hand;

  /**
   * @param {TableFeed} feed @param {AbortSignal} signal
   * @param {string[]} [commands] those stored so far, if at hand
   * @param {import("./hand.js").Mover} [seat] where moves go, if not to the server
   */
  constructor(feed, signal, commands, seat = new OwnSeat(feed, signal, commands)) {
    this.seat = seat;
    const hand = (this.#hand = new Hand(seat, this.view, this.voice));
    this.#figures = new Figures(feed, this.voice, signal);
    this.#controls = new Controls(feed, hand);
    /** Takes further buttons. */
    this.controls = this.#controls.element;
    const home = { class: "icon-button", href: "/", "aria-label": t("nav.home") };
    const exits = [h("a", home, icon("home")), iconButton("settings", t("settings"), openSettings)];
    this.element = h(
      "div",
      { class: "card-table" },
      h(
        "div",
        { class: "table-info" },
        tableTitle(feed),
        h("div", { class: "table-exits" }, exits),
        this.#figures.element,
        this.aside,
      ),
      this.middle,
      this.controls,
    );

    followPointer(hand, this.#controls.actions.homes);
    followKeyboard(hand, this.#controls.actions, signal);
    divertToasts((text) => hand.playing && (this.voice.say(text, "warning"), true), signal);
    const restyle = () => {
      this.view.resize(true);
      this.#markNeeded();
    };
    settingEvents.on("change", restyle, signal);
    seat.on("change", (steps, command) => this.#show(steps, command));
    seat.on("refused", (code) => this.voice.refuse({ reason: code }));
    this.#show([]);
  }

  /** Lay the cards out, once the table is in the page. */
  open() {
    this.view.resize();
    this.#markNeeded();
  }

  /** Make the table the whole of a page. @param {HTMLElement} main */
  showIn(main) {
    main.className = "felt";
    document.body.dataset.chrome = "table";
    fill(main, this.element);
    this.open();
  }

  /** Resolves when no card is flying. */
  async still() {
    const flights = this.view.element.getAnimations({ subtree: true });
    if (!document.hidden) await Promise.allSettled(flights.map((flight) => flight.finished));
  }

  #markNeeded() {
    this.view.mark("needed", setting("needed") === "lit" ? nextForHomes(this.seat.game.board) : []);
  }

  /** @param {Step[]} steps @param {string} [command] */
  #show(steps, command) {
    const { view, voice } = this;
    const { game, unsent } = this.seat;
    const { board, variant, tally } = game;
    const { playing } = this.#hand;
    if (!view.board || !sameBoard(view.board, board)) {
      this.#hand.hold(null);
      view.light(null);
      view.mark("found", []);
      view.show(board, { steps });
      this.#markNeeded();
      const end = playing && deadEnd(variant, board);
      voice.say(end && t(`table.${end}`), "warning");
    }
    if (steps.length) {
      voice.announceMove(steps, command);
      sound(tally.status === "won" ? "won" : steps.at(-1)?.[1] === HOME ? "home" : "move");
    }
    if (!playing) voice.say(unsent > 0 && t("table.saving"));
    this.#figures.show(game);
    this.#controls.show();
    this.element.dataset.status = tally.status;
    this.element.dataset.unsent = String(unsent);
  }
}
