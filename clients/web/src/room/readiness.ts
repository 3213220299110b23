/** A racer is ready only while their page is in sight, so that nobody is dealt in unseen. */

import { tabStore } from "../app/storage.js";
import { backOff, pause } from "../app/timers.js";
import { isWorthRetrying } from "../net/errors.js";
import { socket } from "../net/socket.js";
import type { RoomFeed } from "../state/room.js";
import { isQuickMatch } from "./terms.js";

/** Takes Ready back when the tab is hidden or left, and gives it again when the tab returns. */
export class Readiness {
  /** Whether Ready was pressed in this tab. Another tab of the same player leaves it alone. */
  #wanted = false;
  #asking = 0;
  #feed;
  #signal;

  constructor(feed: RoomFeed, signal: AbortSignal) {
    this.#feed = feed;
    this.#signal = signal;
    if (!this.#isWaiting()) return;
    const pressed = tabStore.read("ready") === feed.id || feed.room.phase === "countdown";
    this.#want(pressed || isQuickMatch(feed.room));
    void this.#followSight();
    document.addEventListener("visibilitychange", () => this.#followSight(), { signal });
    feed.on("room", () => this.#followRoom(), signal);
    signal.addEventListener("abort", () => this.#leave());
  }

  async set(ready: boolean) {
    this.#want(ready);
    await this.#tell();
  }

  #isWaiting() {
    const { room, seat } = this.#feed;
    const racing = room.mode === "race" && room.purpose !== "event" && !room.duel;
    return racing && (room.phase === "lobby" || (room.phase === "countdown" && seat !== null));
  }

  /** It is stored, so that it lasts through a reload. */
  #want(wanted: boolean) {
    this.#wanted = wanted;
    tabStore.write("ready", wanted ? this.#feed.id : null);
  }

  async #tell() {
    this.#asking++;
    try {
      const ready = this.#wanted && !document.hidden;
      await socket.request({ t: "ready", room: this.#feed.id, ready });
    } finally {
      this.#asking--;
    }
  }

  async #followSight() {
    for (let failures = 0; this.#wanted && this.#feed.seat && this.#isWaiting(); failures++) {
      try {
        return await this.#tell();
      } catch (error) {
        if (!isWorthRetrying(error)) return;
        await pause(backOff(failures), this.#signal);
      }
    }
  }

  #followRoom() {
    const { room, seat } = this.#feed;
    if (!this.#wanted || this.#asking) return;
    if (!seat) this.#want(false);
    else if (seat.ready || document.hidden) return;
    else if (isQuickMatch(room)) void this.#followSight();
    // It was taken back elsewhere.
    else this.#want(false);
  }

  /** A page built anew at the same address stays ready. */
  #leave() {
    if (!this.#wanted || location.pathname.endsWith(this.#feed.id)) return;
    this.#want(false);
    const { seat, id } = this.#feed;
    if (seat && this.#isWaiting()) socket.send({ t: "ready", room: id, ready: false });
  }
}
