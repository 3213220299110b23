/** A place in a recording, which can move on by the clock. A component that reads it follows it. */

import { batch, signal } from "@preact/signals";

import type { Recording } from "./recording.js";

const TICK_MILLISECONDS = 250;

export class Playback {
  #recording;
  /** How many moments have passed. While it is null, the playback stays at the newest. */
  #index = signal<number | null>(0);
  #time = signal(0);
  #playing = signal(false);
  #speed = signal(1);
  #isRunning = signal(false);
  #timer = 0;
  #tickedAt = 0;
  /** A longer wait for the next moment is cut to this many milliseconds. */
  longestWait = Infinity;
  /** The index before the last change, which tells a step from a jump. */
  previous = NaN;

  constructor(recording: Recording) {
    this.#recording = signal(recording);
  }

  get recording() {
    return this.#recording.value;
  }

  get length() {
    return this.recording.moments.length;
  }

  get index() {
    return Math.min(this.#index.value ?? Infinity, this.length);
  }

  get duration() {
    return this.recording.timeOf(this.length);
  }

  get time() {
    return this.isAtPresent ? this.duration : this.#time.value;
  }

  get playing() {
    return this.#playing.value;
  }

  get speed() {
    return this.#speed.value;
  }

  /** Whether the recorded games are still being played. */
  get isRunning() {
    return this.#isRunning.value;
  }

  /** Whether each new move is shown as it comes. */
  get isAtPresent() {
    return this.#index.value === null;
  }

  /** Take a newer recording of the same games, and stay at the same place in them. */
  extend(recording: Recording, isRunning: boolean) {
    batch(() => {
      this.#recording.value = recording;
      this.#isRunning.value = isRunning;
    });
  }

  /** Go on with another recording, paused. */
  load(recording: Recording, index: number) {
    batch(() => {
      this.#recording.value = recording;
      this.seek(index);
      this.previous = NaN;
    });
  }

  /** From the end of games that have ended, it starts again. */
  play() {
    if (this.index === this.length && !this.isRunning) this.seek(0);
    this.#time.value = this.time;
    this.#tickedAt = performance.now();
    this.#tick();
  }

  pause() {
    if (this.playing) this.#tick();
    this.#stopAt(this.index, this.time);
  }

  toggle() {
    if (this.playing || (this.isRunning && this.isAtPresent)) this.pause();
    else this.play();
  }

  /** Pause at an index. */
  seek(index: number) {
    const wanted = Math.max(0, Math.min(this.length, index));
    this.#stopAt(wanted, this.recording.timeOf(wanted));
  }

  /** Pause at a time. */
  seekTime(time: number) {
    this.#stopAt(this.recording.indexAt(time), time);
  }

  /** Go to the last moment, and stay with the games if they go on. */
  toPresent() {
    this.#stopAt(null, this.duration);
  }

  setSpeed(speed: number) {
    if (this.playing) this.#tick();
    this.#speed.value = speed;
    if (this.playing) this.#tick();
  }

  #stopAt(index: number | null, time: number) {
    clearTimeout(this.#timer);
    this.#set(index, time, false);
  }

  #set(index: number | null, time: number, playing: boolean) {
    if ((index ?? this.length) !== this.index) this.previous = this.index;
    batch(() => {
      this.#index.value = index;
      this.#time.value = time;
      this.#playing.value = playing;
    });
  }

  #tick() {
    clearTimeout(this.#timer);
    const now = performance.now();
    let time = this.#time.value + (now - this.#tickedAt) * this.speed;
    this.#tickedAt = now;
    const index = this.recording.indexAt(time);
    if (index === this.length) return this.toPresent();
    const next = this.recording.timeOf(index + 1);
    time = Math.max(time, next - this.longestWait);
    const wait = Math.min(TICK_MILLISECONDS, Math.ceil((next - time) / this.speed));
    this.#timer = setTimeout(() => this.#tick(), wait);
    this.#set(index, time, true);
  }
}
