/** The part of a table that needs no framework: it joins the player's hand, the seat and the cards. */

import { signal, untracked } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";

import { setting } from "../app/settings.js";
import { BoardView } from "../board/view.js";
import { t } from "../i18n/language.js";
import { HOME, nextForHomes, sameBoard } from "../rules/board.js";
import { deadEnd } from "../rules/dead-end.js";
import { useLifetime } from "../state/lifetime.js";
import { sound } from "../ui/sound.js";
import { divertToasts } from "../ui/toast.js";
import { actionsOf } from "./actions.js";
import type { TableFeed } from "./feed.js";
import { Hand, type Mover } from "./hand.js";
import { followKeyboard } from "./keyboard.js";
import { followPointer } from "./pointer.js";
import { OwnSeat } from "./seat.js";
import { Voice } from "./voice.js";

export class Table {
  readonly view = new BoardView({ labels: true, playable: true });
  readonly voice = new Voice();
  readonly hand: Hand;
  readonly actions;
  #seat;
  #changes = signal(0);

  constructor(
    readonly feed: TableFeed,
    seat: Mover,
    until: AbortSignal,
  ) {
    this.#seat = seat;
    const hand = (this.hand = new Hand(seat, this.view, this.voice));
    this.actions = actionsOf(feed, hand);
    followPointer(hand, this.actions.run.homes);
    followKeyboard(hand, this.actions.run, until);
    divertToasts((text) => hand.playing && (this.voice.say(text, "warning"), true), until);
    seat.on("change", (steps, command) => this.#show(steps, command), until);
    seat.on("refused", (code) => this.voice.refuse({ reason: code }), until);
    this.#show([]);
  }

  /** A component that reads the seat here is drawn again after each move. */
  get seat() {
    void this.#changes.value;
    return this.#seat;
  }

  /** Lay the cards out, once the board is in the page and whenever their look or language changes. */
  restyle() {
    this.view.element.setAttribute("aria-label", t("board"));
    this.view.resize(true);
    this.#markNeeded();
  }

  #markNeeded() {
    this.view.mark(
      "needed",
      setting("needed") === "lit" ? nextForHomes(this.#seat.game.board) : [],
    );
  }

  #show(steps: Step[], command?: string) {
    const { view, voice, hand } = this;
    const { game, unsent } = this.#seat;
    const { board, variant, tally } = game;
    if (!view.board || !sameBoard(view.board, board)) {
      hand.hold(null);
      view.light(null);
      view.mark("found", []);
      view.show(board, { steps });
      this.#markNeeded();
      const end = hand.playing && deadEnd(variant, board);
      voice.say(end && t(`table.${end}`), "warning");
    }
    if (steps.length) {
      voice.announceMove(steps, command);
      sound(tally.status === "won" ? "won" : steps.at(-1)?.[1] === HOME ? "home" : "move");
    }
    if (!hand.playing) voice.say(unsent > 0 && t("table.saving"));
    this.#changes.value++;
  }
}

/** A table for as long as the component shows. Its moves go to the server, unless a seat is given. */
export function useTable(feed: TableFeed, seat?: Mover) {
  const [{ table, life }] = useState(() =>
    untracked(() => {
      const life = new AbortController();
      return { life, table: new Table(feed, seat ?? new OwnSeat(feed, life.signal), life.signal) };
    }),
  );
  useLayoutEffect(() => () => life.abort(), []);
  return table;
}

/** Follows `wanted`, but turns true only once the table's last cards have landed. */
export function useOnceStill(wanted: boolean) {
  const [isStill, setStill] = useState(wanted);
  useLifetime(
    (until) => {
      if (!wanted) return setStill(false);
      const board = document.hidden ? null : document.querySelector(".card-table .board");
      const flights = board?.getAnimations({ subtree: true }) ?? [];
      void Promise.allSettled(flights.map(({ finished }) => finished)).then(
        () => until.aborted || setStill(true),
      );
    },
    [wanted],
  );
  return wanted && isStill;
}
