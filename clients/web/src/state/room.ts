/** One room, kept current through moves, gaps and reconnections. */

import { batch, signal } from "@preact/signals";

import { Emitter } from "../app/emitter.js";
import { backOff, pause } from "../app/timers.js";
import { isWorthRetrying } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import type { MessageOf, Presence, Progress, RequestOf } from "../protocol/index.js";
import { applySteps } from "../rules/board.js";
import { lineAfter } from "../rules/checksum.js";
import { useTask } from "./answers.js";

const LINGER_MILLISECONDS = 1000;
const CLOSED_DEAL_MILLISECONDS = 5000;
const NEWS = ["room", "played", "progress", "presence", "reaction"] as const;
type News = MessageOf<(typeof NEWS)[number]>;

/** How many feeds follow each room, or are about to. */
const followers = new Map<string, number>();

/**
 * Keep following a room until the signal aborts. Leaving a lobby gives up one's seat, so `leave`
 * waits a moment, in which the next page can take the room over.
 */
export function keep(id: string, until: AbortSignal) {
  const letGo = () => {
    const left = (followers.get(id) ?? 1) - 1;
    if (left) return void followers.set(id, left);
    followers.delete(id);
    socket.send({ t: "leave", room: id });
  };
  followers.set(id, (followers.get(id) ?? 0) + 1);
  if (until.aborted) letGo();
  else until.addEventListener("abort", () => setTimeout(letGo, LINGER_MILLISECONDS));
}

/** How many viewers show the solver's view of each room. */
const analysers = new Map<string, number>();

/** Each `watch` of a room settles anew whether its analysis is sent, so all of them say the same. */
export const watchRequest = (room: string) =>
  ({ t: "watch", room, analysis: analysers.has(room) }) as const;

function afterMove(room: Room, move: Played | Progress): Room {
  const seat = room.seats[move.seat];
  const seen = move.t === "played" && move;
  const moved: Seat = {
    ...seat,
    tally: move.tally,
    seq: seen ? seen.seq : seat.seq + 1,
    line: seen ? lineAfter(Number(seat.line), seen.move) : NaN,
    board: seat.board && seen ? applySteps(seat.board, seen.steps) : null,
  };
  return { ...room, v: move.v, seats: room.seats.map((each) => (each === seat ? moved : each)) };
}

/**
 * A component that reads `room`, `seat`, `presence`, `moved` or `error` follows them.
 * For code that must see every message, the feed also emits each under its type once it is applied,
 * then `change` (except after a reaction), and `failed` with an error.
 */
export class RoomFeed extends Emitter {
  readonly id: string;
  #room;
  #presence = signal<Presence | null>(null);
  #moved = signal<Played | null>(null);
  #error = signal<unknown>(null);
  #until;
  #refreshing = false;

  /** Follow a room as a spectator, or from one's seat if one has it. */
  static async open(id: string, until: AbortSignal) {
    keep(id, until);
    return RoomFeed.from(watchRequest(id), until);
  }

  /** Follow the room that a request answers with. */
  static async from(request: RequestOf<"create" | "join" | "watch" | "next">, until: AbortSignal) {
    // What comes in the answer's own frame would otherwise pass before the feed listens.
    const listening = new AbortController();
    const early: News[] = [];
    for (const type of NEWS) socket.onMessage(type, (news) => early.push(news), listening.signal);
    try {
      const answer = await socket.request(request);
      const feed = new RoomFeed(answer, until);
      until.throwIfAborted();
      const from = early.indexOf(answer);
      early.forEach((news, index) => {
        if (index > from || news.t === "presence") feed.#receive(news);
      });
      return feed;
    } finally {
      listening.abort();
    }
  }

  /** Show a room from the browser's copy of it, until the server can be asked. */
  static reopen(copy: Room, until: AbortSignal) {
    const feed = new RoomFeed({ ...copy, v: 0 }, until);
    void feed.refresh();
    return feed;
  }

  constructor(room: Room, until: AbortSignal) {
    super();
    this.#room = signal(room);
    this.id = room.room;
    this.#until = until;
    for (const type of NEWS) socket.onMessage(type, (news) => this.#receive(news), until);
    socket.onMessage("welcome", () => this.refresh(), until);
    socket.onMessage(
      "pong",
      ({ rooms }) => (rooms[this.id] ?? Infinity) > this.room.v && this.refresh(),
      until,
    );
    // Nothing tells a follower that the race which has closed this deal is over.
    const asking = setInterval(
      () => this.room.hints_off && this.refresh(),
      CLOSED_DEAL_MILLISECONDS,
    );
    until.addEventListener("abort", () => clearInterval(asking));
    keep(this.id, until);
  }

  get room() {
    return this.#room.value;
  }

  get presence() {
    return this.#presence.value;
  }

  /** The move that made the room what it is, if the last change was a move. */
  get moved() {
    return this.#moved.value;
  }

  /** Why the room can no longer be followed, if it cannot. */
  get error() {
    return this.#error.value;
  }

  /** The viewer's own seat. */
  get seat() {
    const { you, seats } = this.room;
    return you === null ? null : seats[you];
  }

  /** Whether a seat's player is there. Bots and ghosts always are. */
  isConnected({ kind, player }: Seat) {
    const { presence } = this;
    if (!presence || kind !== "human") return true;
    return player.id === identity()?.id || presence.connected.includes(player.id);
  }

  /** Have the server send `analysis` for this room, until the signal aborts. */
  analyse(until: AbortSignal) {
    analysers.set(this.id, (analysers.get(this.id) ?? 0) + 1);
    until.addEventListener("abort", () => {
      const left = analysers.get(this.id)! - 1;
      if (left) analysers.set(this.id, left);
      else analysers.delete(this.id);
    });
    socket.request(watchRequest(this.id)).catch(() => this.refresh());
  }

  /** Ask for the whole room again, until it comes. */
  async refresh() {
    if (this.#refreshing) return;
    this.#refreshing = true;
    let joins = this.seat?.player.id === (identity()?.id ?? "");
    for (let failures = 0; !this.#until.aborted; failures++) {
      try {
        const request = watchRequest(this.id);
        await socket.request(joins && !request.analysis ? { t: "join", room: this.id } : request);
        break;
      } catch (error) {
        if (isWorthRetrying(error)) {
          await pause(backOff(failures), this.#until);
        } else if (joins) {
          // The seat was freed and taken meanwhile.
          joins = false;
        } else {
          this.#error.value = error;
          this.emit("failed", error);
          break;
        }
      }
    }
    this.#refreshing = false;
  }

  #receive(news: News) {
    if (news.room !== this.id) return;
    if (news.t === "reaction") return this.emit(news.t, news);
    if (news.t === "presence") {
      this.#presence.value = news;
    } else {
      const isWhole = news.t === "room";
      if (news.v < this.room.v + Number(!isWhole)) return;
      if (!isWhole && news.v > this.room.v + 1) return void this.refresh();
      batch(() => {
        this.#room.value = isWhole ? news : afterMove(this.room, news);
        this.#moved.value = news.t === "played" ? news : null;
      });
    }
    this.emit(news.t, news);
    this.emit("change");
  }
}

export const isAwaitedIn = ({ awaited }: Room) => awaited.some(({ id }) => id === identity()?.id);

/** To stop following a rematch gives up the seat kept there, which a look at the review must not do. */
export function keepWhileAwaited(id: string) {
  const following = new AbortController();
  keep(id, following.signal);
  const check = (room: Room) => room.room === id && !isAwaitedIn(room) && following.abort();
  socket.onMessage("room", check, following.signal);
}

/** Follow a room for as long as the component shows. With null, none is followed. */
export function useRoom(id: string | null) {
  return useTask(id, (until) => RoomFeed.open(id!, until));
}
