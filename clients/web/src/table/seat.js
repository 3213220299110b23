/** Carries a prediction's commands to the server, again and again until each is answered. */

import { Emitter } from "../app/emitter.js";
import { tabStore } from "../app/storage.js";
import { every } from "../app/timers.js";
import { api } from "../old/api.js";
import { outbox } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { sameBoard } from "../rules/board.js";
import { sendUnsent } from "./courier.js";
import { Prediction } from "./prediction.js";

const RESEND_MILLISECONDS = 2000;
// With this many unanswered at most, a resend stays within the connection's rate limit.
const IN_FLIGHT = 40;
const SEND_AGAIN = ["unavailable", "rate_limited", "unauthorized"];
const LOOK_AGAIN = ["duplicate", "out_of_order"];

/** @typedef {import("./prediction.js").Pending} Pending */
/** @typedef {import("./prediction.js").Stored} Stored */

let lastRef = 0;

/**
 * Emits `change` (with the steps, where one command made it) and `refused` (the server's code).
 * Pending commands are kept in the outbox, where another tab on the same game takes them up.
 */
export class OwnSeat extends Emitter {
  /** @type {WeakMap<Pending, {ref: string, at: number}>} */
  #sent = new WeakMap();
  /** @type {Promise<void> | null} */
  #learning = null;
  #feed;
  #signal;
  #player;

  /** @param {TableFeed} feed @param {AbortSignal} signal @param {string[]} [commands] those stored so far, if at hand */
  constructor(feed, signal, commands) {
    super();
    this.#feed = feed;
    this.#signal = signal;
    this.#player = feed.seat?.player.id || null;
    const { deal, variant, practice_from } = feed.room;
    const stored = /** @type {Stored} */ (feed.seat);
    this.prediction = new Prediction(Number(deal), variant, stored, practice_from ?? 0);
    if (commands) this.prediction.learnPast(commands);
    this.#resumeFromTab();
    this.#keepUnsent();

    feed.on("room", () => this.#settle(), signal);
    feed.on("played", (played) => played.seat === feed.room.you && this.#settle(played), signal);
    socket.on("refused", (refused) => this.#refused(refused), signal);
    socket.on("welcome", () => (this.#sent = new WeakMap()), signal);
    outbox.on("elsewhere", (name) => name === feed.id && this.#followOtherTab(), signal);
    signal.addEventListener("abort", () => {
      outbox.attended.delete(feed.id);
      // The page that comes next may be a table on the same game.
      setTimeout(sendUnsent);
    });
    every(RESEND_MILLISECONDS / 4, signal, () => this.#send());
    void this.learnPast().catch(() => null);
  }

  get game() {
    return this.prediction.game;
  }

  /** How many commands the server has yet to answer. */
  get unsent() {
    return this.#feed.local ? 0 : this.prediction.pending.length;
  }

  /** Throws a Refusal where the rules forbid the command. @param {string} move */
  play(move) {
    const steps = this.prediction.play(move);
    this.#keepUnsent();
    this.#send();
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
    // The moves wait while the browser is another player's.
    if (this.#feed.local || socket.player?.id !== this.#player) return;
    const now = performance.now();
    for (const command of this.prediction.pending.slice(0, IN_FLIGHT)) {
      const sent = this.#sent.get(command);
      if (sent && now - sent.at < RESEND_MILLISECONDS) continue;
      const ref = sent?.ref ?? `play-${++lastRef}`;
      const { seq, move, line } = command;
      if (!socket.send({ t: "play", room: this.#feed.id, seq, move, line, ref })) return;
      this.#sent.set(command, { ref, at: now });
    }
  }

  /**
   * Bring the outbox and the prediction together. Moves there that are no part of this game are
   * left to the courier, who learns from the server whether they were stored.
   */
  #keepUnsent() {
    const { prediction } = this;
    const { id, local, room } = this.#feed;
    const kept = outbox.read(id);
    if (kept) prediction.resume(kept);
    const foreign = kept && !prediction.includes(kept);
    const waiting = prediction.pending.length > 0;
    outbox.attended[waiting || local ? "add" : "delete"](id);
    if (!waiting) {
      if (foreign) void sendUnsent();
      else if (kept) outbox.write(id, null);
      return;
    }
    if (foreign) outbox.setAside(id);
    const ended = this.game.tally.status !== "playing";
    const offline = local ? { deal: prediction.deal, variant: room.variant, ended } : undefined;
    const unsent = { room: id, player: this.#player, ...prediction.unsent(), offline };
    outbox.write(id, { ...unsent, at: Date.now() });
  }

  /** Format 1 kept unsent moves in the tab, each with the board that it was played on. */
  #resumeFromTab() {
    const { prediction } = this;
    const name = `unsent.${this.#feed.id}`;
    for (const { seq, move, board } of tabStore.read(name) ?? []) {
      if (seq !== prediction.seq + 1 || !sameBoard(board, this.game.board)) continue;
      prediction.resume({ seq: prediction.seq, line: prediction.line, moves: [move] });
    }
    tabStore.write(name, null);
  }

  #followOtherTab() {
    const { prediction } = this;
    const { id, local } = this.#feed;
    const kept = outbox.read(id);
    // The other tab cleared what it knew of, and may have missed a move made in the same instant.
    if (!kept) return void (local || this.#keepUnsent());
    const { seq } = prediction;
    prediction.resume(kept);
    if (prediction.seq === seq) return;
    outbox.attended.add(id);
    // The tab that made the moves is sending them, and this one only if they stay unanswered.
    for (const command of prediction.pending.slice(seq - prediction.seq)) {
      this.#sent.set(command, { ref: `play-${++lastRef}`, at: performance.now() });
    }
    this.emit("change", []);
  }

  /** @param {Played} [played] */
  #settle(played) {
    const { seq, line, board, tally } = this.#feed.seat ?? {};
    if (seq === undefined || !board || !tally) return;
    const foreseen = this.prediction.pending[0]?.move === played?.move;
    this.prediction.settle({ seq, line: Number(line), board, tally }, played?.move);
    this.#keepUnsent();
    this.#send();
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
    outbox.write(this.#feed.id, null);
    this.#keepUnsent();
    this.emit("change", []);
    this.emit("refused", code);
  }
}
