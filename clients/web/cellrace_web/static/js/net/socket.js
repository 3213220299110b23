/** The page's one WebSocket: it opens on first use, proves itself alive and reconnects. */

import { Emitter } from "../app/emitter.js";
import { backOff } from "../app/timers.js";
import { identity, identityEvents, RequestError } from "./api.js";
import { noteRefusal } from "./identity.js";

const PING_MILLISECONDS = 5000;
const SILENCE_MILLISECONDS = 4000;
// The server's own wait for Redis is 5 s, and its answer to that should still be heard.
const ANSWER_MILLISECONDS = 8000;

/** @typedef {"idle" | "connecting" | "online" | "offline" | "unavailable"} Status */
/** @typedef {{message: object, sent: boolean, settle: (answer: any) => void}} Question */

/**
 * Emits each message under its `t`, and `status`. `welcome` comes after every reconnection, which
 * is the time to follow rooms again.
 */
class Socket extends Emitter {
  /** @type {Status} */
  status = "idle";
  /** Whose the connection is, or last was. @type {Player | null} */
  player = null;
  /** @type {WebSocket | null} */
  #link = null;
  #welcomed = false;
  #failures = 0;
  #lastRef = 0;
  /** @type {Map<number, Question>} */
  #questions = new Map();
  #retryTimer = 0;
  #silenceTimer = 0;
  #askedAt = 0;
  #clockOffset = 0;
  #bestRoundTrip = Infinity;

  constructor() {
    super();
    setInterval(() => this.#ping(), PING_MILLISECONDS);
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#ping());
    addEventListener("pageshow", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    identityEvents.on("change", () => this.status === "idle" || this.#connect());
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Connect if need be, and resolve with whether that worked. `now` is true from then on. */
  async reachable() {
    if (this.status === "idle") this.#connect();
    if (this.status === "connecting") {
      const waiting = new AbortController();
      await new Promise((resolve) => this.on("status", resolve, waiting.signal));
      waiting.abort();
    }
    return this.#welcomed;
  }

  /** Send if connected, expecting nothing. @param {object} message */
  send(message) {
    if (this.#welcomed) this.#write(message);
    return this.#welcomed;
  }

  /**
   * Resolves with the direct answer, after listeners have had it. Rejects with a RequestError on
   * `error` or `refused`, and with `offline` when no answer can come.
   * @param {object} request @returns {Promise<any>}
   */
  request(request) {
    if (this.status === "idle") this.#connect();
    const ref = ++this.#lastRef;
    const message = { ...request, ref };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle({ t: "error", code: "offline" }), ANSWER_MILLISECONDS);
      /** @param {any} answer */
      const settle = (answer) => {
        clearTimeout(timer);
        this.#questions.delete(ref);
        if (answer.t !== "error" && answer.t !== "refused") resolve(answer);
        else reject(new RequestError(answer.code, answer.message, answer.reason, answer.values));
      };
      this.#questions.set(ref, { message, settle, sent: this.send(message) });
    });
  }

  #connect() {
    this.#hangUp();
    if (this.status !== "offline") this.#setStatus("connecting");
    const address = `${location.origin.replace(/^http/, "ws")}/ws`;
    const link = (this.#link = new WebSocket(address, "cellrace.v1.json"));
    const token = identity()?.token;
    link.onopen = () => {
      this.#askedAt = Date.now();
      this.#write({ t: "hello", token, presence: true });
    };
    link.onmessage = (event) => {
      clearTimeout(this.#silenceTimer);
      this.#silenceTimer = 0;
      for (const message of [JSON.parse(event.data)].flat()) {
        if (link !== this.#link) return;
        if (this.#welcomed) this.#receive(message);
        else this.#receiveFirst(message, token);
      }
    };
    link.onclose = () => this.#lose("offline");
    this.#expectWithin(ANSWER_MILLISECONDS);
  }

  /** @param {any} message @param {string | undefined} token */
  #receiveFirst(message, token) {
    if (message.t !== "welcome") {
      this.#lose("unavailable");
      if (message.code === "unauthorized" && token) noteRefusal(token, message.reason);
      return;
    }
    this.#welcomed = true;
    this.player = message.player;
    this.#failures = 0;
    this.#bestRoundTrip = Infinity;
    this.#setClock(message.now);
    this.#setStatus("online");
    for (const question of this.#questions.values()) question.sent = this.send(question.message);
    this.emit("welcome", message);
  }

  /** @param {any} message */
  #receive(message) {
    if (message.t === "pong") this.#setClock(message.now);
    else if (message.code === "unavailable") this.#setStatus("unavailable");
    // Only what came through a worker shows that the whole path is back.
    else if (["room", "played", "progress", "waiting"].includes(message.t))
      this.#setStatus("online");
    this.emit(message.t, message);
    this.#questions.get(message.ref)?.settle(message);
  }

  /** The quickest round trip gives the truest offset, unless the device's clock has jumped. @param {number} now */
  #setClock(now) {
    const roundTrip = Date.now() - this.#askedAt;
    const offset = now - (this.#askedAt + roundTrip / 2);
    if (roundTrip > this.#bestRoundTrip && Math.abs(offset - this.#clockOffset) < roundTrip) return;
    this.#bestRoundTrip = roundTrip;
    this.#clockOffset = offset;
  }

  #ping() {
    if (!this.#welcomed || this.#silenceTimer) return;
    this.#askedAt = Date.now();
    this.#write({ t: "ping" });
    this.#expectWithin(SILENCE_MILLISECONDS);
    if (this.status === "unavailable") void this.#checkReady();
  }

  async #checkReady() {
    const response = await fetch("/readyz").catch(() => null);
    if (response?.ok && this.#welcomed) this.#setStatus("online");
  }

  /** @param {number} milliseconds */
  #expectWithin(milliseconds) {
    this.#silenceTimer = setTimeout(() => this.#lose("offline"), milliseconds);
  }

  #wake() {
    if (this.#link) this.#ping();
    else if (this.status !== "idle") this.#connect();
  }

  /** @param {Status} status */
  #lose(status) {
    this.#hangUp();
    this.#setStatus(status);
    this.#retryTimer = setTimeout(() => this.#connect(), backOff(this.#failures++ / 2));
  }

  /** A dead link may take minutes to close, so it is abandoned rather than waited for. */
  #hangUp() {
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = 0;
    if (this.#link) {
      this.#link.onopen = this.#link.onmessage = this.#link.onclose = null;
      this.#link.close();
    }
    this.#link = null;
    this.#welcomed = false;
    for (const question of this.#questions.values()) {
      if (question.sent) question.settle({ t: "error", code: "offline" });
    }
  }

  /** @param {object} message */
  #write(message) {
    if (this.#link?.readyState === WebSocket.OPEN) this.#link.send(JSON.stringify(message));
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    this.emit("status", status);
  }
}

export const socket = new Socket();
