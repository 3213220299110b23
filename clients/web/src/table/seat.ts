/** Carries a prediction's commands to the server, again and again until each is answered. */

import { Emitter } from "../app/emitter.js";
import { every } from "../app/timers.js";
import { api } from "../net/api.js";
import { outbox } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { keepGame, keptCommands } from "../offline/kept-games.js";
import type { Refused } from "../protocol/index.js";
import { sendUnsent } from "./courier.js";
import type { TableFeed } from "./feed.js";
import { type Pending, Prediction, type Stored } from "./prediction.js";

const RESEND_MILLISECONDS = 2000;
// With this many unanswered at most, a resend stays within the connection's rate limit.
const IN_FLIGHT = 40;
const SEND_AGAIN = ["unavailable", "rate_limited", "unauthorized"];
const LOOK_AGAIN = ["duplicate", "out_of_order"];

let lastRef = 0;

/**
 * Emits `change` (with the steps, where one command made it) and `refused` (the server's code).
 * Pending commands are kept in the outbox, where another tab on the same game takes them up.
 */
export class OwnSeat extends Emitter {
  readonly prediction: Prediction;
  #sent = new WeakMap<Pending, { ref: string; at: number }>();
  #learning: Promise<void> | null = null;
  #feed;
  #signal;
  #player;

  constructor(feed: TableFeed, signal: AbortSignal) {
    super();
    this.#feed = feed;
    this.#signal = signal;
    this.#player = feed.seat?.player.id || null;
    const { deal, variant, practice_from } = feed.room;
    this.prediction = new Prediction(
      Number(deal),
      variant,
      feed.seat as Stored,
      practice_from ?? 0,
    );
    if (!feed.local) this.prediction.learnPast(keptCommands(feed.id));
    this.#keepUnsent();

    feed.on("room", () => this.#settle(), signal);
    feed.on("played", (played) => played.seat === feed.room.you && this.#settle(played), signal);
    socket.onMessage("refused", (refused) => this.#refused(refused), signal);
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

  /** Throws a Refusal where the rules forbid the command. */
  play(move: string) {
    const steps = this.prediction.play(move);
    this.#keepUnsent();
    this.#send();
    this.emit("change", steps, move);
  }

  /** Fetch the moves that this page has not seen, which undo needs. */
  async learnPast() {
    if (this.prediction.knowsPast) return;
    this.#learning ??= api("GET /rooms/{room}", {
      params: { room: this.#feed.id },
      signal: this.#signal,
    })
      .then((room) => {
        this.prediction.learnPast(room.seats[room.you ?? -1]?.commands ?? []);
        this.#keepCopy();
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
    this.#keepCopy();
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
    const unsent = { room: id, player: this.#player, ...prediction.unsent(), ended, offline };
    outbox.write(id, { ...unsent, at: Date.now() });
  }

  /** Keep what the server has stored, so that the game reopens with no connection. */
  #keepCopy() {
    const { local, room } = this.#feed;
    if (!local) keepGame(room, this.prediction.storedSeat() as Partial<Seat>);
  }

  #followOtherTab() {
    const { prediction } = this;
    const { id, local } = this.#feed;
    const kept = outbox.read(id);
    const { seq } = prediction;
    // The other tab's moves may have been stored and cleared before this one could see them wait.
    if (!local) prediction.resume({ seq: 0, line: 0, moves: keptCommands(id) });
    if (kept) prediction.resume(kept);
    // The other tab cleared what it knew of, and may have missed a move made in the same instant.
    else if (!local) this.#keepUnsent();
    if (prediction.seq === seq) return;
    outbox.attended.add(id);
    // The tab that made the moves is sending them, and this one only if they stay unanswered.
    for (const command of prediction.pending.slice(seq - prediction.seq)) {
      this.#sent.set(command, { ref: `play-${++lastRef}`, at: performance.now() });
    }
    this.emit("change", []);
  }

  #settle(played?: Played) {
    const { seq, line, board, tally } = this.#feed.seat ?? {};
    if (seq === undefined || !board || !tally) return;
    const foreseen = this.prediction.pending[0]?.move === played?.move;
    this.prediction.settle({ seq, line: Number(line), board, tally }, played?.move);
    this.#keepUnsent();
    this.#send();
    this.emit("change", played && !foreseen ? played.steps : []);
    void this.learnPast().catch(() => null);
  }

  #refused({ ref, code }: Refused) {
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
