/** Gets an entrant their games: by itself in a live event, and on a press in an open one. */

import { Emitter } from "../../app/emitter.js";
import { backOff, pause } from "../../app/timers.js";
import { failedWith, isTemporary, RequestError } from "../../net/errors.js";
import { api, fetchMe } from "../../old/api.js";
import { socket } from "../../net/socket.js";
import { RoomFeed } from "../../room/feed.js";
import { asPlayer } from "../../room/start.js";
import { eventAddress, stageOf } from "./course.js";

// A crowd asks for its rooms over the first half of the pause, and not all at once.
const SPREAD_MILLISECONDS_AN_ENTRANT = 2;

/** The address of the event whose unfinished game of the viewer's this room is, if it is one. @param {Room} room @param {AbortSignal} signal */
export async function eventOfOwnGame({ event, you, phase, room }, signal) {
  if (!event || you === null || phase === "ended") return null;
  /** @type {EventInfo | null} */
  const found = await api(`/events/${event}`, { signal }).catch(() => null);
  return found?.game === room ? eventAddress(found) : null;
}

/** Emits `game` with a RoomFeed and its signal, `none` when there is no game to show, and `refusal`. */
export class OwnGames extends Emitter {
  /** Why the viewer gets no game in the present round. @type {unknown} */
  refusal = null;
  #feed;
  #signal;
  /** @type {{room: string, stop: AbortController} | null} */
  #game = null;
  /** The live round, or the open event's room, that was asked for last. @type {number | string | null} */
  #asked = null;
  #asking = false;

  /** @param {import("./feed.js").EventFeed} feed @param {AbortSignal} signal */
  constructor(feed, signal) {
    super();
    this.#feed = feed;
    this.#signal = signal;
    feed.on("event", () => this.catchUp(), signal);
    document.addEventListener("visibilitychange", () => this.catchUp(), { signal });
    signal.addEventListener("abort", () => this.#game?.stop.abort());
    if (feed.event.daily && feed.event.phase === "waiting") this.#checkAttempt().catch(() => null);
  }

  /** Someone who has used the attempt that the event needs should learn it before the start. */
  async #checkAttempt() {
    const today = (await fetchMe(this.#signal))?.today;
    const start = new Date(this.#feed.event.starts_at ?? socket.now()).toISOString();
    if (today && today.state !== "unused" && start.startsWith(today.day))
      this.#refuse(new RequestError("daily_deal"));
  }

  /** @param {unknown} error */
  #refuse(error) {
    this.refusal = error;
    this.emit("refusal");
  }

  async enter() {
    await asPlayer(() => this.#feed.send("POST", "/entry"));
  }

  /** Start an open event's next round. Only a press may call this. */
  async playNext() {
    await this.#take({ t: "next", event: this.#feed.id });
  }

  /** Be at the game that the event has for the viewer now. */
  async catchUp() {
    if (!this.#feed.event.entered && this.#asked !== null) this.#letGo();
    if (this.#asking) return;
    this.#asking = true;
    for (let failures = 0, due; (due = this.#due()) !== null;) {
      try {
        await this.#ask(due);
      } catch (error) {
        if (isTemporary(error) || failedWith(error, "rate_limited")) {
          await pause(backOff(failures++), this.#signal);
          continue;
        }
        this.#asked = due;
        const usual = failedWith(error, "round_played", "event_over", "not_entered");
        this.#refuse(usual ? null : error);
      }
    }
    this.#asking = false;
  }

  /** A tab out of sight is dealt nothing: it would hold the round up, or spend a daily attempt. */
  #due() {
    const { event } = this.#feed;
    if (!event.entered || this.#signal.aborted) return null;
    const playable = ["pause", "round"].includes(stageOf(event)) && !document.hidden;
    const round = playable && Number(event.round) >= event.first_round ? event.round : null;
    const due = event.pace === "open" ? event.game : round;
    return due === this.#asked ? null : due;
  }

  /** @param {number | string} due */
  async #ask(due) {
    const { event, entrants } = this.#feed;
    const left = Number(event.round_starts_at) - socket.now();
    const spread = Math.min(left / 2, entrants * SPREAD_MILLISECONDS_AN_ENTRANT);
    if (spread > 0) await pause(Math.random() * spread, this.#signal);
    if (due !== this.#due()) return;
    if (due !== this.#game?.room) {
      await this.#take(
        typeof due === "string" ? { t: "join", room: due } : { t: "next", event: event.event },
      );
    }
    this.#asked = due;
  }

  /** @param {object} request */
  async #take(request) {
    const stop = new AbortController();
    const room = await RoomFeed.from(request, stop.signal);
    if (this.#signal.aborted || room.id === this.#game?.room) return stop.abort();
    this.#game?.stop.abort();
    this.#game = { room: room.id, stop };
    this.refusal = null;
    const noteBarred = () => {
      if (room.seat?.ending === "daily_deal") this.#refuse(new RequestError("daily_deal"));
    };
    room.on("room", noteBarred, stop.signal);
    this.emit("game", room, stop.signal);
  }

  #letGo() {
    this.#game?.stop.abort();
    this.#game = this.#asked = this.refusal = null;
    this.emit("none");
  }
}
