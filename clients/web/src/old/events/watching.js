/** One entrant's board, live. */

import { explain, t } from "../../i18n/language.js";
import { identity } from "../../net/identity.js";
import { RoomFeed } from "../../room/feed.js";
import { Gallery } from "../../room/gallery.js";
import { iconButton } from "../../old/buttons.js";
import { confirmed } from "../../old/dialog.js";
import { fill, h } from "../../old/dom.js";
import { isRunning, stageOf } from "./course.js";
import { inTurn } from "./redrawing.js";

/** @typedef {import("./feed.js").EventFeed} EventFeed */

/** Whether this round's boards would cost the viewer the round. @param {EventInfo} event */
export function costsTheRound(event) {
  const could = identity() && !event.entered && !event.removed && !event.daily;
  return Boolean(could) && stageOf(event) === "round" && event.first_round === event.round;
}

/** @param {EventInfo} event */
export async function agreesToWatch(event) {
  return (
    !costsTheRound(event) || confirmed(t("event.peek"), t("event.peek.text"), t("event.peek.yes"))
  );
}

export class Watching {
  element = h("div", { class: "event-watching", hidden: true });
  /** @type {RoomFeed | null} */
  #room = null;
  /** @type {string | null} */
  #wanted = null;
  #followsLeader = false;
  #feed;
  #nextSignal;

  /** @param {EventFeed} feed @param {AbortSignal} signal */
  constructor(feed, signal) {
    this.#feed = feed;
    this.#nextSignal = inTurn(signal);
    let round = feed.event.round;
    const closeOldRound = () => {
      const changed = round !== (round = feed.event.round);
      if (changed || !["round", "open"].includes(stageOf(feed.event))) this.close();
    };
    feed.on("event", closeOldRound, signal);
    feed.on("change", () => this.#findLeader(), signal);
  }

  /** Show the game that is furthest on, and when it has ended the next, until the round ends. */
  followLeader() {
    this.#followsLeader = true;
    this.#findLeader();
  }

  /** @param {Placing} game */
  async choose(game) {
    if (!(await agreesToWatch(this.#feed.event))) return;
    this.#followsLeader = false;
    await this.#show(game.room);
    this.element.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.#nextSignal();
    this.#room = this.#wanted = null;
    this.#followsLeader = false;
    this.element.hidden = true;
  }

  #findLeader() {
    const { digest, event } = this.#feed;
    const busy = this.#wanted !== null && this.#room?.room.phase !== "ended";
    if (!this.#followsLeader || busy || !digest || digest.round !== event.round) return;
    const next = [...digest.leaders, ...digest.nearby].find(
      (game) => isRunning(game) && game.room !== this.#wanted && game.player.id !== identity()?.id,
    );
    if (next) void this.#show(next.room);
  }

  /** @param {string} id */
  async #show(id) {
    const signal = this.#nextSignal();
    [this.#wanted, this.#room] = [id, null];
    const close = iconButton("close", t("event.stopWatching"), () => this.close());
    try {
      const room = await RoomFeed.open(id, signal);
      this.#room = room;
      const gallery = new Gallery();
      /** @param {Played} [moved] */
      const draw = (moved) =>
        gallery.show(
          room.room.seats.map((seat) => ({ ...seat, place: null })),
          { moved },
        );
      room.on("played", draw, signal);
      for (const type of ["room", "progress"]) room.on(type, () => draw(), signal);
      const why =
        room.room.hidden === "daily" && h("p", { class: "small muted" }, t("event.hiddenDaily"));
      this.element.hidden = false;
      fill(this.element, gallery.element, close, why);
      draw();
    } catch (error) {
      if (signal.aborted) return;
      this.#wanted = null;
      this.element.hidden = this.#followsLeader;
      fill(this.element, h("p", { class: "empty" }, explain(error)), close);
    }
  }
}
