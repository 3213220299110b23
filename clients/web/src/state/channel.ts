/** Keeps a screen on the air: the best live race, else an exhibition, or one room's series. */

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";

import { backOff, pause } from "../app/timers.js";
import { api, pathOf } from "../net/api.js";
import { failedWith } from "../net/errors.js";
import { socket } from "../net/socket.js";
import { track } from "../net/track.js";
import type { ListedRoom, Progress, Rooms } from "../protocol/index.js";
import { isDecided, isScripted } from "../room/terms.js";
import { Director, type OnAir } from "../spectate/director.js";
import { isLive } from "../spectate/listing.js";
import { useLifetime } from "./lifetime.js";
import { RoomFeed } from "./room.js";

// Looking asks the server for nothing: the list and the room on the air are pushed.
const LOOK_MILLISECONDS = 500;
const RESULT_MILLISECONDS = 5000;

/** A live room's feed, or an exhibition's ended room. */
export interface Programme {
  feed?: RoomFeed;
  exhibition?: Room;
  stop: AbortController;
  /** When a person last moved, by the server's clock. */
  activeAt: number;
  /** When its result was first shown, and Infinity until then. */
  decidedAt: number;
}

function describe(feed: RoomFeed, activeAt: number): OnAir {
  const { room, phase, seats, decided, starts_at } = feed.room;
  const playing = seats.filter(({ tally }) => (tally?.status ?? "playing") === "playing");
  const people = playing.filter((seat) => !isScripted(seat));
  return {
    room,
    activeAt: Math.max(activeAt, starts_at ?? 0),
    decided,
    deserted: people.every((seat) => !feed.isConnected(seat)),
    boardless: phase === "playing" && !seats.some(({ board }) => board),
  };
}

export class Channel {
  readonly programme = signal<Programme | null>(null);
  /** Why nothing is on the air, if that is a failure. */
  readonly error = signal<unknown>(null);
  /** The listed rooms, while the channel follows the best of them. */
  readonly listed = signal<ListedRoom[] | null>(null);
  readonly life = new AbortController();

  constructor() {
    this.life.signal.addEventListener("abort", () => this.programme.value?.stop.abort());
  }

  followBest() {
    const director = new Director();
    /** The list may lag behind a race that has just ended. */
    let ended: string | undefined;
    const look = async () => {
      const onAir = this.programme.value;
      const feed = onAir?.feed;
      if (feed && onAir.decidedAt < Infinity && !this.#isOver()) return;
      const isRunning = feed && !feed.error && isLive(feed.room);
      if (feed && (feed.error || feed.room.phase === "ended")) ended = feed.id;
      const live = this.listed.value!.filter((room) => isLive(room) && room.room !== ended);
      const running = isRunning ? describe(feed, onAir.activeAt) : null;
      const chosen = director.choose(live, running, socket.now());
      if (chosen && chosen !== feed?.id) await this.#airRoom(chosen);
      else if (!chosen && (feed || this.#isOver())) await this.#airExhibition();
    };
    track(pathOf("GET /rooms"), this.life.signal, ({ value, error }) => {
      if (!value) return void (this.error.value = error);
      const isFirst = !this.listed.value;
      this.listed.value = (value as Rooms).rooms;
      if (isFirst) void this.#keepLooking(look);
    });
  }

  showExhibitions() {
    void this.#keepLooking(async () => {
      if (this.#isOver()) await this.#airExhibition();
    });
  }

  /** One room, and then each of its rematches. */
  followSeries(id: string) {
    /** A lobby that has expired, in whose place the round before it may get another. */
    let expired: string | undefined;
    const next = () => {
      const feed = this.programme.value!.feed!;
      if (!feed.error) return this.#isOver() && feed.room.rematch;
      expired = feed.id;
      return feed.room.previous;
    };
    void this.#keepLooking(async () => {
      if (!this.programme.value) await this.#airRoom(id);
      for (let room = next(); room && room !== expired; room = next()) {
        await this.#airRoom(room).catch((error) => {
          if (!failedWith(error, "no_such_room")) throw error;
          expired = room || undefined;
        });
      }
    });
  }

  /** Whether nothing is on, or a result has been shown for long enough. */
  #isOver() {
    const onAir = this.programme.value;
    return !onAir || performance.now() - onAir.decidedAt > RESULT_MILLISECONDS;
  }

  async #keepLooking(look: () => Promise<void>) {
    const until = this.life.signal;
    for (let failures = 0; !until.aborted;) {
      try {
        if (!document.hidden || !this.programme.value) await look();
        failures = 0;
      } catch (error) {
        this.error.value = error;
        await pause(backOff(++failures + 2), until);
      }
      await pause(LOOK_MILLISECONDS, until);
    }
  }

  async #airRoom(id: string) {
    const stop = new AbortController();
    const feed = await RoomFeed.open(id, stop.signal).catch((error) => {
      stop.abort();
      throw error;
    });
    const programme = this.#switchTo({ feed, stop });
    const decide = () => (programme.decidedAt = Math.min(programme.decidedAt, performance.now()));
    if (isDecided(feed.room)) programme.decidedAt = -Infinity;
    feed.on("room", () => isDecided(feed.room) && decide(), stop.signal);
    const notice = ({ seat }: Progress) => {
      if (!isScripted(feed.room.seats[seat])) programme.activeAt = socket.now();
    };
    for (const type of ["played", "progress"]) feed.on(type, notice, stop.signal);
  }

  async #airExhibition() {
    const exhibition = await api("GET /exhibition", { signal: this.life.signal });
    this.#switchTo({ exhibition, stop: new AbortController() });
  }

  #switchTo(next: Pick<Programme, "feed" | "exhibition" | "stop">) {
    this.programme.value?.stop.abort();
    if (this.life.signal.aborted) next.stop.abort();
    this.life.signal.throwIfAborted();
    this.error.value = null;
    return (this.programme.value = { ...next, activeAt: 0, decidedAt: Infinity });
  }
}

/** A channel that lives as long as the component. `tune` tells it what to follow. */
export function useChannel(tune: (channel: Channel) => void) {
  const channel = useMemo(() => new Channel(), []);
  useLifetime((until) => {
    until.addEventListener("abort", () => channel.life.abort());
    tune(channel);
  }, []);
  return channel;
}
