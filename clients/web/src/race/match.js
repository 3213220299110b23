/** A quick match before its countdown: the search, and the wait for the rival who was found. */

import { navigate, setTitle, showPage } from "../old/router.js";
import { backOff, every, pause } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { isTemporary } from "../net/errors.js";
import { socket } from "../net/socket.js";
import { asPlayer, startGame } from "../room/start.js";
import { isQuickMatch } from "../room/terms.js";
import { fill, h } from "../old/dom.js";
import { notice } from "../old/notice.js";
import { sound } from "../ui/sound.js";
import { toast } from "../old/toast.js";
import { offer } from "./offer.js";

const ANSWER_MILLISECONDS = 1500;

/** @param {boolean} daily */
const searchAddress = (daily) => (daily ? "/race?quick=daily" : "/race?quick");

/** The time of the first press, which a search hands from page to page until a race starts. @returns {number} */
const searchingSince = () => history.state?.since ?? Date.now();

/**
 * What a paired player sees in the lobby. If the match falls through, the search goes on for one
 * who was there for it, and stops for one who was not.
 * @param {import("../room/feed.js").RoomFeed} feed @param {AbortSignal} signal
 */
export function matchWait(feed, signal) {
  const search = { daily: feed.room.day !== null, since: searchingSince() };
  let choosing = false;
  const lookAgain = () => {
    const { room, seat } = feed;
    if (choosing || room.phase !== "lobby" || (seat && room.seats.length > 1)) return;
    const address = searchAddress(search.daily);
    if (document.hidden) return navigate(`${address}&missed`, { replace: true });
    toast(t("match.gone"));
    navigate(address, { replace: true, state: { since: search.since } });
  };
  /** @param {object} fields */
  const raceInstead = async (fields) => {
    choosing = true;
    socket.send({ t: "leave", room: feed.id });
    await startGame({ mode: "race", ...fields }, { ready: true, replace: true }).catch((error) => {
      navigate(searchAddress(search.daily), { replace: true, state: { since: search.since } });
      throw error;
    });
  };
  feed.on("room", lookAgain, signal);
  void pause(0, signal).then(lookAgain);
  // A rival who is there is ready at once, and the offer should not flash by.
  const others = offer(search, t("match.offerSlow"), raceInstead, signal);
  others.hidden = true;
  void pause(ANSWER_MILLISECONDS, signal).then(() => (others.hidden = false));
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "waiting", role: "status" }, t("match.waiting")),
    others,
  );
}

/** For a tab that was out of sight when its rival came. @param {HTMLElement} main @param {boolean} daily */
export function missedMatch(main, daily) {
  setTitle(t("match.missed"));
  const again = { class: "button primary large", href: searchAddress(daily) };
  fill(
    main,
    notice(t("match.missed"), h("p", null, t("match.missedText")), h("a", again, t("match.find"))),
  );
}

/** @param {PageContext} context @param {boolean} daily */
export async function quickMatch({ main, signal }, daily) {
  setTitle(t("match.title"));
  const since = searchingSince();
  // A reload, or a return to this page much later, is a new search.
  history.replaceState(null, "");
  let queued = true;
  const enqueue = () =>
    asPlayer(() => socket.request({ t: "match", deal: daily ? "daily" : undefined }));
  /** @param {Room} room */
  const paired = (room) => {
    if (room.phase !== "lobby" || room.you === null || !isQuickMatch(room)) return;
    // The match that has just fallen through may still be heard from.
    if (room.seats.length < 2) return;
    queued = false;
    sound("start");
    navigate(`/room/${room.room}`, { replace: true, state: { since } });
  };
  socket.on("room", paired, signal);
  signal.addEventListener("abort", () => queued && socket.send({ t: "unmatch" }));
  await enqueue();

  // The queue forgets a player whose connection has dropped.
  const enqueueAgain = async (failures = 0) => {
    try {
      if (queued) await enqueue();
    } catch (error) {
      if (!isTemporary(error)) return void showPage();
      await pause(backOff(failures), signal);
      await enqueueAgain(failures + 1);
    }
  };
  socket.on("welcome", () => enqueueAgain(), signal);

  /** @param {object} fields */
  const raceInstead = async (fields) => {
    await socket.request({ t: "unmatch" });
    // A partner may have been found at the last moment.
    signal.throwIfAborted();
    try {
      await startGame({ mode: "race", ...fields }, { ready: true, replace: true });
    } catch (error) {
      void enqueueAgain();
      throw error;
    }
  };

  const clock = h("span", { role: "timer" });
  every(250, signal, () => (clock.textContent = formatClock(Date.now() - since)));
  main.className = "felt";
  fill(
    main,
    h(
      "div",
      { class: "searching" },
      h("div", { class: "radar" }, clock),
      h("h1", null, t(daily ? "match.lookingDaily" : "match.looking")),
      offer({ daily, since }, t("match.offer"), raceInstead, signal),
      h("a", { class: "button quiet", href: "/race" }, t("cancel")),
    ),
  );
}
