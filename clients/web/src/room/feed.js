/** One room, kept current through moves, gaps and reconnections. */

import { Emitter } from "../app/emitter.js";
import { backOff, pause } from "../app/timers.js";
import { isTemporary } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { applySteps } from "../rules/board.js";
import { lineAfter } from "../rules/checksum.js";

const LINGER_MILLISECONDS = 1000;

/** How many feeds follow each room, or are about to. @type {Map<string, number>} */
const followers = new Map();

/**
 * Keep following a room until the signal aborts. `leave` waits a moment, so that a page built anew,
 * as by a change of language, keeps its seat in the lobby.
 * @param {string} id @param {AbortSignal} signal
 */
export function keep(id, signal) {
  const letGo = () => {
    const left = (followers.get(id) ?? 1) - 1;
    if (left) return void followers.set(id, left);
    followers.delete(id);
    socket.send({ t: "leave", room: id });
  };
  followers.set(id, (followers.get(id) ?? 0) + 1);
  if (signal.aborted) letGo();
  else signal.addEventListener("abort", () => setTimeout(letGo, LINGER_MILLISECONDS));
}

/**
 * Emits `room` (the whole room anew), `played` and `progress` (the message, already applied),
 * `presence`, `reaction`, `change` (after any of these but a reaction) and `failed` (an error).
 */
export class RoomFeed extends Emitter {
  /** @type {Presence | null} */
  presence = null;
  #signal;
  #refreshing = false;

  /** Follow a room as a spectator, or from one's seat if one has it. @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    keep(id, signal);
    return RoomFeed.from({ t: "watch", room: id }, signal);
  }

  /** Follow the room that a request answers with. @param {object} request @param {AbortSignal} signal */
  static async from(request, signal) {
    // What comes in the answer's own frame would otherwise pass before the feed listens.
    const listening = new AbortController();
    /** @type {[string, any][]} */
    const early = [];
    for (const type of ["room", "played", "progress", "presence"]) {
      socket.on(type, (message) => early.push([type, message]), listening.signal);
    }
    try {
      const answer = await socket.request(request);
      const feed = new RoomFeed(answer, signal);
      signal.throwIfAborted();
      const from = early.findIndex(([, message]) => message === answer);
      early.forEach(([type, message], index) => {
        if (index > from || type === "presence") feed.#receive(type, message);
      });
      return feed;
    } finally {
      listening.abort();
    }
  }

  /** @param {Room} room @param {AbortSignal} signal */
  constructor(room, signal) {
    super();
    this.room = room;
    this.id = room.room;
    this.#signal = signal;
    for (const type of ["room", "played", "progress", "presence", "reaction"]) {
      socket.on(type, (message) => this.#receive(type, message), signal);
    }
    socket.on("welcome", () => this.refresh(), signal);
    socket.on(
      "pong",
      ({ rooms }) => (rooms[this.id] ?? Infinity) > this.room.v && this.refresh(),
      signal,
    );
    keep(this.id, signal);
  }

  /** The viewer's own seat. */
  get seat() {
    return this.room.you === null ? null : this.room.seats[this.room.you];
  }

  /** Whether a seat's player is there. Bots and ghosts always are. @param {Seat} seat */
  isConnected(seat) {
    const { presence } = this;
    return (
      !presence ||
      seat.kind !== "human" ||
      seat.player.id === identity()?.id ||
      presence.connected.includes(seat.player.id)
    );
  }

  /** Ask for the whole room again, until it comes. */
  async refresh() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    let type = this.seat?.player.id === (identity()?.id ?? "") ? "join" : "watch";
    for (let failures = 0; !this.#signal.aborted; failures++) {
      try {
        await socket.request({ t: type, room: this.id });
        break;
      } catch (error) {
        if (isTemporary(error) || /** @type {any} */ (error).code === "rate_limited") {
          await pause(backOff(failures), this.#signal);
        } else if (type === "join") {
          // The seat was freed and taken meanwhile.
          type = "watch";
        } else {
          this.emit("failed", error);
          break;
        }
      }
    }
    this.#refreshing = false;
  }

  /** @param {string} type @param {any} message */
  #receive(type, message) {
    if (message.room !== this.id) return;
    if (type === "reaction") return this.emit(type, message);
    if (type === "presence") {
      this.presence = message;
    } else if (type === "room") {
      if (message.v < this.room.v) return;
      this.room = message;
    } else {
      if (message.v <= this.room.v) return;
      if (message.v > this.room.v + 1) return void this.refresh();
      const seat = this.room.seats[message.seat];
      this.room.v = message.v;
      seat.tally = message.tally;
      seat.seq = message.seq ?? seat.seq + 1;
      seat.line = type === "played" ? lineAfter(Number(seat.line), message.move) : null;
      seat.board = seat.board && type === "played" ? applySteps(seat.board, message.steps) : null;
    }
    this.emit(type, message);
    this.emit("change");
  }
}
