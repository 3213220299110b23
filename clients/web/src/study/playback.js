/** A place in a recording, which can move on by the clock. No DOM here. */

import { Emitter } from "../app/emitter.js";

const TICK_MILLISECONDS = 250;

/**
 * `index` counts the moments that have passed. Emits `move` with the index before, `tick` when the
 * time or `playing` has changed, and `end` when it has played to the last moment.
 */
export class Playback extends Emitter {
  index = 0;
  time = 0;
  playing = false;
  speed = 1;
  /** A longer wait for the next moment is cut to this many milliseconds. */
  longestWait = Infinity;
  #timer = 0;
  #tickedAt = 0;

  /** @param {import("./recording.js").Recording} recording @param {AbortSignal} signal */
  constructor(recording, signal) {
    super();
    this.recording = recording;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get length() {
    return this.recording.moments.length;
  }

  get duration() {
    return this.#timeOf(this.length);
  }

  /** Go on with another recording, paused. @param {import("./recording.js").Recording} recording @param {number} index */
  load(recording, index) {
    this.recording = recording;
    this.index = index;
    this.time = this.#timeOf(index);
    this.#stop();
    this.emit("move", NaN);
  }

  /** From the end, it starts again. */
  play() {
    if (this.index === this.length) this.seek(0);
    this.playing = true;
    this.#tickedAt = performance.now();
    this.#tick();
  }

  pause() {
    if (this.playing) this.#tick();
    this.#stop();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** Pause at an index. @param {number} index */
  seek(index) {
    const wanted = Math.max(0, Math.min(this.length, index));
    this.time = this.#timeOf(wanted);
    this.#stop();
    this.#moveTo(wanted);
  }

  /** Pause at a time. @param {number} time */
  seekTime(time) {
    this.time = time;
    this.#stop();
    this.#moveTo(this.#indexAt(time));
  }

  /** @param {number} speed */
  setSpeed(speed) {
    if (this.playing) this.#tick();
    this.speed = speed;
    if (this.playing) this.#tick();
  }

  #stop() {
    clearTimeout(this.#timer);
    this.playing = false;
    this.emit("tick");
  }

  #tick() {
    clearTimeout(this.#timer);
    const now = performance.now();
    this.time = Math.min(this.duration, this.time + (now - this.#tickedAt) * this.speed);
    this.#tickedAt = now;
    const index = this.#indexAt(this.time);
    this.playing = index < this.length;
    if (this.playing) {
      const next = this.#timeOf(index + 1);
      this.time = Math.max(this.time, next - this.longestWait);
      const wait = Math.min(TICK_MILLISECONDS, Math.ceil((next - this.time) / this.speed));
      this.#timer = setTimeout(() => this.#tick(), wait);
    }
    this.#moveTo(index);
    this.emit("tick");
    if (index === this.length) this.emit("end");
  }

  /** @param {number} index */
  #moveTo(index) {
    const before = this.index;
    this.index = index;
    if (index !== before) this.emit("move", before);
  }

  /** @param {number} index */
  #timeOf(index) {
    return this.recording.moments[index - 1]?.at ?? 0;
  }

  /** @param {number} time */
  #indexAt(time) {
    return this.recording.moments.findLastIndex(({ at }) => at <= time) + 1;
  }
}
