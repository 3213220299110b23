/** One event and the digest of its standings, kept current through reconnections. */

import { Emitter } from "../../app/emitter.js";
import { backOff, pause } from "../../app/timers.js";
import { failedWith, isTemporary, RequestError } from "../../net/errors.js";
import { identity } from "../../net/identity.js";
import { api } from "../../old/api.js";
import { socket } from "../../net/socket.js";

/** Emits `event`, `standings`, `change` (after either) and `failed` (an error). */
export class EventFeed extends Emitter {
  /** @type {EventDigest | null} */
  digest = null;
  #signal;

  /** @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    return new EventFeed(await api(`/events/${id}`, { signal }), signal);
  }

  /** @param {EventInfo} event @param {AbortSignal} signal */
  constructor(event, signal) {
    super();
    this.event = event;
    this.id = event.event;
    this.#signal = signal;
    for (const type of ["event", "standings"]) {
      socket.on(type, (message) => this.#receive(type, message), signal);
    }
    /** @param {Problem} problem */
    const notice = ({ code, values }) => {
      if (values?.event === this.id) this.emit("failed", new RequestError(code));
    };
    socket.on("error", notice, signal);
    socket.on("welcome", () => this.refresh(), signal);
    signal.addEventListener("abort", () => socket.send({ t: "unfollow", event: this.id }));
    void this.refresh();
  }

  get entrants() {
    return this.digest?.total ?? this.event.entrants;
  }

  get isHost() {
    return this.event.host !== null && this.event.host.id === identity()?.id;
  }

  /** The viewer's game in the digest's round. */
  get own() {
    return this.digest?.nearby.find(({ player }) => player.id === identity()?.id);
  }

  /**
   * Call one of the event's routes. The change is taken from the socket, since the route's answer
   * may be older than what has come there meanwhile.
   * @param {string} method @param {string} [path] @param {unknown} [body]
   */
  async send(method, path = "", body) {
    await api(`/events/${this.id}${path}`, { method, body });
    await this.refresh();
  }

  async refresh() {
    for (let failures = 0; !this.#signal.aborted; failures++) {
      try {
        await socket.request({ t: "follow", event: this.id });
        // The page was left while the request waited for the connection.
        if (this.#signal.aborted && !location.pathname.includes(this.id))
          socket.send({ t: "unfollow", event: this.id });
        return;
      } catch (error) {
        // A socket that is down is asked again when it is welcomed.
        if (failedWith(error, "offline") && socket.status !== "online") return;
        if (!isTemporary(error) && !failedWith(error, "rate_limited"))
          return this.emit("failed", error);
        await pause(backOff(failures), this.#signal);
      }
    }
  }

  /** @param {string} type @param {any} message */
  #receive(type, message) {
    if (message.event !== this.id) return;
    if (type === "event") this.event = message;
    else this.digest = message;
    this.emit(type);
    this.emit("change");
  }
}
