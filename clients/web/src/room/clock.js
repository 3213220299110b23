/** Counts down by the server's clock, so that every screen shows the same second. */

import { every } from "../app/timers.js";
import { formatClock } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { h } from "../old/dom.js";
import { sound } from "../ui/sound.js";

const HURRY_MILLISECONDS = 30_000;

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** @param {{room: Room}} feed @param {AbortSignal} signal */
export function timeLeft(feed, signal) {
  const clock = h("span", { class: "clock", role: "timer" });
  every(250, signal, () => {
    const { ends_at, phase } = feed.room;
    if (phase !== "playing" || ends_at === null) return;
    const left = ends_at - socket.now();
    const text = formatClock(left);
    if (clock.textContent !== text) clock.textContent = text;
    clock.classList.toggle("hurry", left < HURRY_MILLISECONDS);
  });
  return clock;
}

/** 3, 2, 1. It stays at 1 until the cards come. @param {RoomFeed} feed @param {AbortSignal} signal */
export function countdown(feed, signal) {
  const element = h("div", { class: "countdown", role: "timer", "aria-live": "assertive" });
  every(40, signal, () => {
    const left = (feed.room.starts_at ?? 0) - socket.now();
    const text = String(Math.min(3, Math.max(1, Math.ceil(left / 1000))));
    if (element.textContent === text) return;
    element.replaceChildren(h("b", null, text));
    sound("count");
  });
  return element;
}
