/** Keeps the answers of GET routes current through the socket. Each path is tracked only once. */

import { backOff, pause } from "../app/timers.js";
import type { Problem } from "../protocol/index.js";
import { call } from "./api.js";
import { isWorthRetrying, RequestError } from "./errors.js";
import { identityEvents } from "./identity.js";
import { socket } from "./socket.js";

/** A route's latest answer, its latest failure, or neither while the first is awaited. */
export interface Outcome<Value = unknown> {
  value?: Value;
  error?: unknown;
}

class Tracker {
  readonly listeners = new Set<(outcome: Outcome) => void>();
  outcome: Outcome = {};
  /** Aborts the requests that are under way, when newer ones replace them or nobody listens. */
  #asking = new AbortController();
  #fetching = new AbortController();

  constructor(
    readonly path: string,
    readonly evenHidden: boolean,
  ) {}

  /** Ask the server to answer now and at each change. A hidden tab is sent only what is `evenHidden`. */
  start() {
    this.#asking.abort();
    this.#asking = new AbortController();
    // The first answer waits neither for the socket to open, nor for the tab to be shown.
    const rests = document.hidden && !this.evenHidden;
    const isPushed = socket.isOpen && !rests;
    if (!isPushed && this.outcome.value === undefined) void this.#fetch();
    if (rests) socket.send({ t: "untrack", path: this.path });
    else if (socket.isOpen) void this.#subscribe(this.#asking.signal);
    else void socket.reachable();
  }

  stop() {
    this.#asking.abort();
    this.#fetching.abort();
    socket.send({ t: "untrack", path: this.path });
  }

  /** Through an outage the last answer stays. After any other failure it is no longer true. */
  settle(outcome: Outcome) {
    // An answer that is still on its way over HTTP may be older than this one.
    if (!isWorthRetrying(outcome.error)) this.#fetching.abort();
    this.outcome = isWorthRetrying(outcome.error) ? { ...this.outcome, ...outcome } : outcome;
    for (const listener of [...this.listeners]) listener(this.outcome);
  }

  async #fetch() {
    this.#fetching.abort();
    const { signal } = (this.#fetching = new AbortController());
    for (let failures = 0; !signal.aborted; failures++) {
      const outcome = await call("GET", this.path, { signal }).then(
        (value) => ({ value }),
        (error) => ({ error }),
      );
      if (!signal.aborted) this.settle(outcome);
      await pause(backOff(failures + 2), signal);
    }
  }

  async #subscribe(signal: AbortSignal) {
    for (let failures = 0; ; failures++) {
      try {
        await socket.request({ t: "track", path: this.path });
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (this.outcome.value === undefined && !failures) void this.#fetch();
        // A socket that is down starts every tracker again when it is welcomed.
        const isDown = !socket.isOpen;
        if (isDown || !isWorthRetrying(error)) return;
        await pause(backOff(failures), signal);
      }
    }
  }
}

const trackers = new Map<string, Tracker>();

function startAll() {
  for (const tracker of trackers.values()) tracker.start();
}

socket.onMessage("tracked", ({ path, status, body }) => {
  const outcome = status < 400 ? { value: body } : { error: RequestError.of(body as Problem) };
  trackers.get(path)?.settle(outcome);
});
// A change of player is a new connection too.
socket.onMessage("welcome", startAll);
document.addEventListener("visibilitychange", startAll);
// What was answered to one player is never shown to the next.
identityEvents.on("switch", () => {
  for (const tracker of trackers.values()) tracker.settle({});
  startAll();
});

/** Tell the listener of each outcome of a GET of `path`, until the signal aborts. */
export function track(
  path: string,
  signal: AbortSignal,
  listener: (outcome: Outcome) => void,
  { evenHidden = false } = {},
) {
  if (signal.aborted) return;
  const known = trackers.get(path);
  const tracker = known ?? new Tracker(path, evenHidden);
  trackers.set(path, tracker);
  tracker.listeners.add(listener);
  signal.addEventListener("abort", () => {
    tracker.listeners.delete(listener);
    if (tracker.listeners.size) return;
    trackers.delete(path);
    tracker.stop();
  });
  if (known) listener(known.outcome);
  else tracker.start();
}
