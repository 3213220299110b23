/** The page's one WebSocket: it opens on first use, proves itself alive and reconnects. */

import { signal } from "@preact/signals";

import { Emitter } from "../app/emitter.js";
import { backOff } from "../app/timers.js";
import type { Message, MessageOf, SocketRequest } from "../protocol/index.js";
import { RequestError } from "./errors.js";
import { identity, identityEvents, noteRefusal } from "./identity.js";
import { noteSocketFailed, noteSocketOpened } from "./obstacle.js";

const PING_MILLISECONDS = 5000;
// Thousands of tabs only track routes, and their pings would be most of a quiet server's work.
const IDLE_PING_MILLISECONDS = 30_000;
const IDLE_REQUESTS = ["hello", "ping", "track", "untrack"];
const SILENCE_MILLISECONDS = 4000;
// The server's own wait for Redis is 5 s, and its answer to that should still be heard.
const ANSWER_MILLISECONDS = 8000;

type Status = "idle" | "connecting" | "online" | "offline" | "unavailable";

/** A request that waits for its answer. `settle` gets null when no answer can come. */
interface Question {
  message: SocketRequest;
  sent: boolean;
  settle: (answer: Message | null) => void;
}

/** The type of each request's direct answer. Any other request is answered with its room. */
interface Answers {
  play: "played";
  hint: "hint";
  match: "waiting" | "room";
  unmatch: "unmatched";
  follow: "event";
  track: "tracked";
}
type AnswerTo<Type> = MessageOf<Type extends keyof Answers ? Answers[Type] : "room">;

const newLink = () =>
  new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`, "cellrace.v1.json");

/**
 * Emits each message under its `t`, and `status`. `welcome` comes after every reconnection, which
 * is the time to follow rooms again.
 */
class Socket extends Emitter {
  #status = signal<Status>("idle");
  /** Whose the connection is, or last was. */
  player: Player | null = null;
  #link: WebSocket | null = null;
  #spare: WebSocket | null = null;
  #welcomed = false;
  #failures = 0;
  #lastRef = 0;
  #questions = new Map<unknown, Question>();
  #retryTimer = 0;
  #silenceTimer = 0;
  #askedAt = 0;
  #isIdle = true;
  #clockOffset = 0;
  #bestRoundTrip = Infinity;

  constructor() {
    super();
    setInterval(() => this.#isPingDue() && this.#ping(), PING_MILLISECONDS);
    addEventListener("online", () => this.#wake());
    addEventListener("offline", () => this.#ping());
    addEventListener("pageshow", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    identityEvents.on("change", () => this.status === "idle" || this.#connect());
  }

  /** A component that reads this is drawn again when it changes. */
  get status(): Status {
    return this.#status.value;
  }

  /** Whether a request would be sent at once. */
  get isOpen() {
    return this.#welcomed;
  }

  /** Listen for one type of message, until the signal aborts. */
  onMessage<Type extends Message["t"]>(
    type: Type,
    listener: (message: MessageOf<Type>) => void,
    until?: AbortSignal,
  ) {
    this.on(type, listener, until);
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.#clockOffset;
  }

  /** Open a link now for the first connection to use, while it is not yet known who will say hello. */
  prepare() {
    if (this.status === "idle") this.#spare ??= newLink();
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

  /** Send if connected, expecting nothing. */
  send(message: SocketRequest) {
    if (this.#welcomed) this.#write(message);
    return this.#welcomed;
  }

  /**
   * Resolves with the direct answer, after listeners have had it. Rejects with a RequestError on
   * `error` or `refused`, and with `offline` when no answer can come.
   */
  request<Request extends SocketRequest>(request: Request): Promise<AnswerTo<Request["t"]>> {
    if (this.status === "idle") this.#connect();
    const ref = ++this.#lastRef;
    const message = { ...request, ref };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle(null), ANSWER_MILLISECONDS);
      const settle = (answer: Message | null) => {
        clearTimeout(timer);
        this.#questions.delete(ref);
        if (!answer) reject(new RequestError("offline"));
        else if (answer.t === "error" || answer.t === "refused") reject(RequestError.of(answer));
        else resolve(answer as AnswerTo<Request["t"]>);
      };
      this.#questions.set(ref, { message, settle, sent: this.send(message) });
    });
  }

  #connect() {
    this.#hangUp();
    if (this.status !== "offline") this.#setStatus("connecting");
    const spare = this.#spare;
    this.#spare = null;
    const link = (this.#link = spare && spare.readyState <= WebSocket.OPEN ? spare : newLink());
    const token = identity()?.token;
    const greet = () => {
      noteSocketOpened();
      this.#askedAt = Date.now();
      this.#write({ t: "hello", token, presence: true });
    };
    if (link.readyState === WebSocket.OPEN) greet();
    else link.onopen = greet;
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

  #receiveFirst(message: Message, token: string | undefined) {
    if (message.t !== "welcome") {
      this.#lose("unavailable");
      if (message.t === "error" && message.code === "unauthorized" && token) {
        noteRefusal(token, message.reason ?? undefined);
      }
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

  #receive(message: Message) {
    if (message.t === "pong") this.#setClock(message.now);
    else if ("code" in message && message.code === "unavailable") this.#setStatus("unavailable");
    // Only what came through a worker shows that the whole path is back.
    else if (["room", "played", "progress", "waiting"].includes(message.t))
      this.#setStatus("online");
    this.emit(message.t, message);
    if ("ref" in message) this.#questions.get(message.ref)?.settle(message);
  }

  /** The quickest round trip gives the truest offset, unless the device's clock has jumped. */
  #setClock(now: number) {
    const roundTrip = Date.now() - this.#askedAt;
    const offset = now - (this.#askedAt + roundTrip / 2);
    if (roundTrip > this.#bestRoundTrip && Math.abs(offset - this.#clockOffset) < roundTrip) return;
    this.#bestRoundTrip = roundTrip;
    this.#clockOffset = offset;
  }

  #isPingDue() {
    const isResting = this.#isIdle && this.status === "online";
    const waited = Math.abs(Date.now() - this.#askedAt);
    return !isResting || waited > IDLE_PING_MILLISECONDS - PING_MILLISECONDS / 2;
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

  #expectWithin(milliseconds: number) {
    this.#silenceTimer = setTimeout(() => this.#lose("offline"), milliseconds);
  }

  #wake() {
    if (this.#link) this.#ping();
    else if (this.status !== "idle") this.#connect();
  }

  #lose(status: Status) {
    if (status === "offline") void noteSocketFailed();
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
      if (question.sent) question.settle(null);
    }
  }

  #write(message: SocketRequest) {
    this.#isIdle &&= IDLE_REQUESTS.includes(message.t);
    if (this.#link?.readyState === WebSocket.OPEN) this.#link.send(JSON.stringify(message));
  }

  #setStatus(status: Status) {
    if (status === this.status) return;
    this.#status.value = status;
    this.emit("status", status);
  }
}

export const socket = new Socket();
