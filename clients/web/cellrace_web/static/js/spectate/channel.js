/** Keeps a screen on the air: the best live race, else an exhibition, or one room's series. */

import { poll } from "../app/timers.js";
import { explain } from "../i18n/language.js";
import { api } from "../net/api.js";
import { RoomFeed } from "../room/feed.js";
import { Director } from "./director.js";
import { isLive } from "./listing.js";

const LOOK_MILLISECONDS = 1500;
const RESULT_MILLISECONDS = 5000;
const STALL_MILLISECONDS = 60_000;

/**
 * @typedef {object} Programme
 * @property {RoomFeed | null} feed null for an exhibition
 * @property {AbortController} stop
 * @property {number} movedAt
 * @property {number} endedAt Infinity while it runs
 */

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

  followBest() {
    const director = new Director();
    this.#keepLooking(async () => {
      const onAir = this.#onAir;
      const ended = onAir && onAir.endedAt < Infinity;
      if (ended && onAir.feed && !this.#isOver()) return;
      /** @type {Rooms} */
      const { rooms } = await api("/rooms", { signal: this.#signal });
      const feed = onAir?.feed;
      // The list may lag behind a race that has just ended.
      const live = rooms.filter((room) => isLive(room) && !(ended && room.room === feed?.id));
      const running = feed &&
        !ended && {
          room: feed.id,
          stalled: performance.now() - onAir.movedAt > STALL_MILLISECONDS,
          boardless: feed.room.phase === "playing" && !feed.room.seats.some(({ board }) => board),
        };
      const chosen = director.choose(live, running || null);
      if (chosen && chosen !== feed?.id) await this.#airRoom(chosen);
      else if (!chosen && (feed || this.#isOver())) await this.#airExhibition();
    });
  }

  showExhibitions() {
    this.#keepLooking(async () => {
      if (this.#isOver()) await this.#airExhibition();
    });
  }

  /** One room, and then each of its rematches. @param {string} id */
  async followSeries(id) {
    await this.#airRoom(id);
    this.#keepLooking(async () => {
      let next = this.#isOver() && this.#onAir?.feed?.room.rematch;
      while (next) {
        await this.#airRoom(next);
        next = this.#isOver() && this.#onAir?.feed?.room.rematch;
      }
    });
  }

  /** Whether nothing is on, or a result has been shown for long enough. */
  #isOver() {
    return !this.#onAir || performance.now() - this.#onAir.endedAt > RESULT_MILLISECONDS;
  }

  /** @param {() => Promise<void>} look */
  #keepLooking(look) {
    void poll(LOOK_MILLISECONDS, this.#signal, () =>
      look().catch((error) => {
        if (!this.#onAir && !this.#signal.aborted) this.#screen.showMessage(explain(error));
      }),
    );
  }

  /** @param {string} id */
  async #airRoom(id) {
    const stop = new AbortController();
    const feed = await RoomFeed.open(id, stop.signal).catch((error) => {
      stop.abort();
      throw error;
    });
    const programme = this.#switchTo(feed, stop);
    const end = () => (programme.endedAt = Math.min(programme.endedAt, performance.now()));
    if (feed.room.phase === "ended") programme.endedAt = -Infinity;
    feed.on("room", () => feed.room.phase === "ended" && end(), stop.signal);
    feed.on("failed", end, stop.signal);
    for (const type of ["played", "progress"]) {
      feed.on(type, () => (programme.movedAt = performance.now()), stop.signal);
    }
    this.#screen.showLive(feed, stop.signal);
  }

  async #airExhibition() {
    const room = await api("/exhibition", { signal: this.#signal });
    const programme = this.#switchTo(null, new AbortController());
    const playback = this.#screen.showExhibition(room, programme.stop.signal);
    playback.on("end", () => (programme.endedAt = performance.now()));
  }

  /** @param {RoomFeed | null} feed @param {AbortController} stop */
  #switchTo(feed, stop) {
    this.#onAir?.stop.abort();
    if (this.#signal.aborted) stop.abort();
    this.#signal.throwIfAborted();
    return (this.#onAir = { feed, stop, movedAt: performance.now(), endedAt: Infinity });
  }
}
