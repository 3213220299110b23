/** Carries a prediction's commands to the server, again and again until each is answered. */

import { Emitter } from "../app/emitter.js";
import { tabStore } from "../app/storage.js";
import { every } from "../app/timers.js";
import { api } from "../net/api.js";
import { socket } from "../net/socket.js";
import { Prediction } from "./prediction.js";

const RESEND_MILLISECONDS = 2000;
// With this many unanswered at most, a resend stays within the connection's rate limit.
const IN_FLIGHT = 40;
const SEND_AGAIN = ["unavailable", "rate_limited"];
const LOOK_AGAIN = ["duplicate", "out_of_order"];

/** @typedef {import("./prediction.js").Pending} Pending */

let lastRef = 0;

/** Emits `change` (with the steps, where one command made it) and `refused` (the server's code). */
export class OwnSeat extends Emitter {
  /** @type {WeakMap<Pending, {ref: string, at: number}>} */
  #sent = new WeakMap();
  /** @type {Promise<void> | null} */
  #learning = null;
  #feed;
  #signal;

  /** @param {import("../room/feed.js").RoomFeed} feed @param {AbortSignal} signal @param {string[]} [commands] those stored so far, if at hand */
  constructor(feed, signal, commands) {
    super();
    this.#feed = feed;
    this.#signal = signal;
    const { deal, variant } = feed.room;
    const stored = /** @type {import("./prediction.js").Stored} */ (feed.seat);
    this.prediction = new Prediction(Number(deal), variant, stored);
    if (commands) this.prediction.learnPast(commands);
    this.prediction.resume(tabStore.read(`unsent.${feed.id}`) ?? []);

    feed.on("room", () => this.#settle(), signal);
    feed.on("played", (played) => played.seat === feed.room.you && this.#settle(played), signal);
    socket.on("refused", (refused) => this.#refused(refused), signal);
    socket.on("welcome", () => (this.#sent = new WeakMap()), signal);
    every(RESEND_MILLISECONDS / 4, signal, () => this.#send());
    void this.learnPast().catch(() => null);
  }

  get game() {
    return this.prediction.game;
  }

  /** Throws a Refusal where the rules forbid the command. @param {string} move */
  play(move) {
    const steps = this.prediction.play(move);
    this.#send();
    this.#keepUnsent();
    this.emit("change", steps, move);
  }

  /** Fetch the moves that this page has not seen, which undo needs. */
  async learnPast() {
    if (this.prediction.knowsPast) return;
    this.#learning ??= api(`/rooms/${this.#feed.id}`, { signal: this.#signal })
      .then((/** @type {Room} */ room) => {
        this.prediction.learnPast(room.seats[room.you ?? -1]?.commands ?? []);
        this.emit("change", []);
      })
      .finally(() => (this.#learning = null));
    await this.#learning;
  }

  #send() {
    const now = performance.now();
    for (const command of this.prediction.pending.slice(0, IN_FLIGHT)) {
      const sent = this.#sent.get(command);
      if (sent && now - sent.at < RESEND_MILLISECONDS) continue;
      const ref = sent?.ref ?? `play-${++lastRef}`;
      const { seq, move } = command;
      if (!socket.send({ t: "play", room: this.#feed.id, seq, move, ref })) return;
      this.#sent.set(command, { ref, at: now });
    }
  }

  #keepUnsent() {
    const unsent = this.prediction.unsent();
    tabStore.write(`unsent.${this.#feed.id}`, unsent.length ? unsent : null);
  }

  /** @param {Played} [played] */
  #settle(played) {
    const { seq, board, tally } = this.#feed.seat ?? {};
    if (seq === undefined || !board || !tally) return;
    const foreseen = this.prediction.pending[0]?.move === played?.move;
    this.prediction.settle({ seq, board, tally }, played?.move);
    this.#send();
    this.#keepUnsent();
    this.emit("change", played && !foreseen ? played.steps : []);
    void this.learnPast().catch(() => null);
  }

  /** @param {{ref?: string, code: string}} refused */
  #refused({ ref, code }) {
    // By `ref`, since after a rollback another command may have the same `seq`.
    const { pending } = this.prediction;
    const command = pending.find((one) => ref && this.#sent.get(one)?.ref === ref);
    if (!command || SEND_AGAIN.includes(code)) return;
    if (LOOK_AGAIN.includes(code)) {
      if (command === pending[0]) void this.#feed.refresh();
      return;
    }
    this.prediction.rollBack(command.seq);
    this.#keepUnsent();
    this.emit("change", []);
    this.emit("refused", code);
  }
}
