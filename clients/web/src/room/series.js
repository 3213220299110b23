/** A chain of rematches, which one link keeps leading through. */

import { navigate } from "../old/router.js";
import { askUntilDone } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { api } from "../old/api.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { dealNumber } from "../rules/cards.js";
import { actionButton } from "../old/buttons.js";
import { openDialog } from "../old/dialog.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { form, numberField } from "./deal-form.js";
import { keep, RoomFeed } from "./feed.js";
import { nameInText } from "./standings.js";
import { isDecided } from "./terms.js";

const LONGEST_CHAIN = 200;

/** Whether this viewer's place is in the rematch rather than in the room before it. @param {Room} room @param {Room} next */
function hasMovedOn(room, next) {
  if (room.you !== null && room.seats[room.you].tally?.status === "playing") return false;
  if (next.you !== null) return true;
  const gathered = next.phase !== "lobby" || (room.you === null && next.seats.length > 1);
  return isDecided(room) && gathered;
}

/** The room to which a link leads by now. @param {string} id @param {AbortSignal} signal */
export async function newestRoom(id, signal) {
  /** @type {Room} */
  let room = await api(`/rooms/${id}`, { signal });
  for (let step = 0; room.rematch && step < LONGEST_CHAIN; step++) {
    const next = await api(`/rooms/${room.rematch}`, { signal }).catch((error) => {
      // A rematch that never started expires sooner than the race before it.
      if (!failedWith(error, "no_such_room")) throw error;
    });
    if (!next || !hasMovedOn(room, next)) break;
    room = next;
  }
  return room;
}

/**
 * Tell `listener` of the series' newest room after this one, whenever there is one and it changes.
 * @param {RoomFeed} feed @param {AbortSignal} signal @param {(next: Room) => void} listener
 */
function followRematch(feed, signal, listener) {
  /** @type {string | null} */
  let followed = null;
  let following = new AbortController();
  signal.addEventListener("abort", () => following.abort());
  /** @param {string | null} id */
  const follow = (id) => {
    if (!id || id === followed) return;
    followed = id;
    following.abort();
    const { signal: until } = (following = new AbortController());
    void askUntilDone(until, async () => {
      try {
        const next = await RoomFeed.open(id, until);
        const tell = () => {
          listener(next.room);
          if (!until.aborted) follow(next.room.rematch);
        };
        next.on("room", tell, until);
        tell();
        return true;
      } catch (error) {
        return failedWith(error, "no_such_room");
      }
    });
  };
  // It changes when a lobby has expired and a new one is made.
  let first = feed.room.rematch;
  feed.on("room", () => feed.room.rematch !== first && follow((first = feed.room.rematch)), signal);
  follow(first);
}

/** Take a spectator to the rematch, once its racers have gathered. @param {RoomFeed} feed @param {boolean} overlay @param {AbortSignal} signal */
export function comeAlong(feed, overlay, signal) {
  /** @type {Room | undefined} */
  let next;
  const go = () => {
    if (!next || !hasMovedOn(feed.room, next)) return;
    navigate(`/room/${next.room}?${overlay ? "overlay" : "watch"}`, { replace: true });
  };
  feed.on("room", go, signal);
  followRematch(feed, signal, (room) => {
    next = room;
    go();
  });
}

/** @param {Room} room */
const isAwaitedIn = ({ awaited }) => awaited.some(({ id }) => id === identity()?.id);

/** To stop following a rematch gives up the seat kept there, which a look at the review must not do. @param {string} id */
function followWhileAwaited(id) {
  const following = new AbortController();
  keep(id, following.signal);
  /** @param {Room} room */
  const check = (room) => room.room === id && !isAwaitedIn(room) && following.abort();
  socket.on("room", check, following.signal);
}

/** The way to the next round, and who waits there. @param {RoomFeed} feed @param {AbortSignal} signal */
export function rematchOffer(feed, signal) {
  /** @type {Room | null} */
  let next = null;
  /** @param {number | null} [deal] */
  const ask = async (deal) => {
    const { room } = await socket.request({ t: "rematch", room: feed.id, deal });
    navigate(`/room/${room}`, { replace: true });
  };
  const askDeal = () => {
    /** @param {Record<string, string>} values */
    const submit = ({ number }) => ask(dealNumber(number));
    openDialog(
      t("race.rematchDeal"),
      form(submit, t("race.rematch"), numberField({ required: true })),
    );
  };
  /** Whether a round is there to be watched, but not to be joined. */
  const isShut = () => {
    if (!next || next.you !== null) return false;
    return next.phase === "lobby" ? Boolean(next.seat_refusal) : !isDecided(next);
  };
  const askers = h("p", { class: "rematch-askers small", role: "status" });
  const label = h("span", null, t("race.rematch"));
  const go = () => (isShut() ? navigate(`/room/${next?.room}?watch`, { replace: true }) : ask());
  const button = actionButton({ class: "button primary" }, go, icon("again"), label);
  const pick = actionButton({ class: "button quiet small" }, askDeal, t("race.rematchDeal"));
  const element = h("div", { class: "rematch" }, askers, button, pick);

  followRematch(feed, signal, (room) => {
    next = room;
    const { seats, you, phase, round } = room;
    const others = seats.filter((seat, index) => index !== you && seat.kind === "human");
    const names = others.map(({ player }) => nameInText(player)).join(", ");
    const waiting = phase === "lobby" && names !== "" && !isShut();
    const running = phase !== "lobby" && !isDecided(room);
    const words = waiting
      ? t("race.rematchAsked", { names })
      : running && t("series.running", { round });
    if (askers.textContent !== (words || "")) fill(askers, words);
    label.textContent = isShut() ? t("series.watch", { round }) : t("race.rematch");
    // Whoever opens the next lobby chooses its deal.
    pick.hidden = !isDecided(room);
    element.classList.toggle("urgent", waiting);
  });
  signal.addEventListener(
    "abort",
    () => next && isAwaitedIn(next) && followWhileAwaited(next.room),
  );
  return element;
}
