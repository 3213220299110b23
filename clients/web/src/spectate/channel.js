/** Keeps a screen on the air: the best live race, else an exhibition, or one room's series. */

import { backOff, pause } from "../app/timers.js";
import { explain } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { api } from "../old/api.js";
import { socket } from "../net/socket.js";
import { track } from "../old/track.js";
import { RoomFeed } from "../room/feed.js";
import { isDecided, isScripted } from "../room/terms.js";
import { Director } from "./director.js";
import { isLive } from "./listing.js";

// Looking asks the server for nothing: the list and the room on the air are pushed.
const LOOK_MILLISECONDS = 500;
const RESULT_MILLISECONDS = 5000;

/**
 * @typedef {object} Programme
 * @property {RoomFeed | null} feed null for an exhibition
 * @property {AbortController} stop
 * @property {number} activeAt when a person last moved, by the server's clock
 * @property {number} decidedAt when its result was first shown; Infinity until then
 * @property {boolean} lost the room no longer answers
 */

/** @param {RoomFeed} feed @param {number} activeAt @returns {import("./director.js").OnAir} */
function describe(feed, activeAt) {
  const { room, phase, seats, decided, starts_at } = feed.room;
  const playing = seats.filter(({ tally }) => (tally?.status ?? "playing") === "playing");
  const people = playing.filter((seat) => !isScripted(seat));
  return {
    room,
    activeAt: Math.max(activeAt, starts_at ?? 0),
    decided,
    deserted: people.every((seat) => !feed.isConnected(seat)),
    boardless: phase === "playing" && !seats.some(({ board }) => board),
  };
}

export class Channel {
  /** @type {Programme | null} */
  #onAir = null;
  #screen;
  #signal;

  /** @param {import("./screen.js").Screen} screen @param {AbortSignal} signal */
  constructor(screen, signal) {
    this.#screen = screen;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#onAir?.stop.abort());
  }

  async followBest() {
    const director = new Director();
    /** @type {ListedRoom[]} */
    let listed = [];
    /** The list may lag behind a race that has just ended. @type {string | undefined} */
    let ended;
    await track("/rooms", this.#signal, ({ rooms }) => (listed = rooms.filter(isLive)));
    void this.#keepLooking(async () => {
      const onAir = this.#onAir;
      const feed = onAir?.feed;
      if (feed && onAir.decidedAt < Infinity && !this.#isOver()) return;
      const running =
        feed && !onAir.lost && isLive(feed.room) ? describe(feed, onAir.activeAt) : null;
      if (feed && (onAir.lost || feed.room.phase === "ended")) ended = feed.id;
      const live = listed.filter(({ room }) => room !== ended);
      const chosen = director.choose(live, running, socket.now());
      if (chosen && chosen !== feed?.id) await this.#airRoom(chosen);
      else if (!chosen && (feed || this.#isOver())) await this.#airExhibition();
      if (!chosen) this.#screen.explainExhibition(live.length > 0);
    });
  }

  showExhibitions() {
    void this.#keepLooking(async () => {
      if (this.#isOver()) await this.#airExhibition();
    });
  }

  /** One room, and then each of its rematches. @param {string} id */
  async followSeries(id) {
    await this.#airRoom(id);
    /** A lobby that has expired, in whose place the round before it may get another. @type {string | undefined} */
    let expired;
    const next = () => {
      const room = this.#onAir?.feed?.room;
      if (!room || !this.#onAir?.lost) return this.#isOver() && room?.rematch;
      expired = room.room;
      return room.previous;
    };
    void this.#keepLooking(async () => {
      for (let room = next(); room && room !== expired; room = next()) {
        await this.#airRoom(room).catch((error) => {
          if (!failedWith(error, "no_such_room")) throw error;
          expired = room || undefined;
        });
      }
    });
  }

  /** Whether nothing is on, or a result has been shown for long enough. */
  #isOver() {
    return !this.#onAir || performance.now() - this.#onAir.decidedAt > RESULT_MILLISECONDS;
  }

  /** @param {() => Promise<void>} look */
  async #keepLooking(look) {
    for (let failures = 0; !this.#signal.aborted;) {
      try {
        if (!document.hidden || !this.#onAir) await look();
        failures = 0;
      } catch (error) {
        if (!this.#onAir && !this.#signal.aborted) this.#screen.showMessage(explain(error));
        await pause(backOff(++failures + 2), this.#signal);
      }
      await pause(LOOK_MILLISECONDS, this.#signal);
    }
  }

  /** @param {string} id */
  async #airRoom(id) {
    const stop = new AbortController();
    const feed = await RoomFeed.open(id, stop.signal).catch((error) => {
      stop.abort();
      throw error;
    });
    const programme = this.#switchTo(feed, stop);
    const decide = () => (programme.decidedAt = Math.min(programme.decidedAt, performance.now()));
    if (isDecided(feed.room)) programme.decidedAt = -Infinity;
    feed.on("room", () => isDecided(feed.room) && decide(), stop.signal);
    feed.on("failed", () => (programme.lost = true), stop.signal);
    /** @param {Progress} moved */
    const notice = ({ seat }) => {
      if (!isScripted(feed.room.seats[seat])) programme.activeAt = socket.now();
    };
    for (const type of ["played", "progress"]) feed.on(type, notice, stop.signal);
    this.#screen.showLive(feed, stop.signal);
  }

  async #airExhibition() {
    const room = await api("/exhibition", { signal: this.#signal });
    const programme = this.#switchTo(null, new AbortController());
    const playback = this.#screen.showExhibition(room, programme.stop.signal);
    playback.on("end", () => (programme.decidedAt = performance.now()));
  }

  /** @param {RoomFeed | null} feed @param {AbortController} stop */
  #switchTo(feed, stop) {
    this.#onAir?.stop.abort();
    if (this.#signal.aborted) stop.abort();
    this.#signal.throwIfAborted();
    this.#onAir = { feed, stop, activeAt: 0, decidedAt: Infinity, lost: false };
    return this.#onAir;
  }
}
