/** Why a daily deal's boards are hidden, and the ways to see them. */

import { formatTime, t } from "../i18n/language.js";
import { closeOf, today } from "../daily/days.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { trackAside } from "../old/track.js";
import { actionButton } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { asPlayer } from "./start.js";

/** @param {import("./feed.js").RoomFeed} feed @param {AbortSignal} signal */
export function dailyGuard(feed, signal) {
  const words = h("p", { class: "grow" });
  const play = h("a", { class: "button primary", href: "/daily" });
  const reveal = async () => {
    // No attempt can begin on a day that is over, so there is none to lose.
    const costs = !isOver(feed.room.day);
    if (
      costs &&
      !(await confirmed(t("stands.revealAsk"), t("stands.revealText"), t("stands.reveal")))
    )
      return;
    await asPlayer(() => socket.request({ t: "watch", room: feed.id, reveal: true }));
  };
  const button = actionButton({}, reveal, icon("eye"), t("stands.reveal"));
  const element = h(
    "div",
    { class: "panel guard" },
    words,
    h("div", { class: "row" }, play, button),
  );
  /** The room of the viewer's own attempt on this day, while it runs. @type {string | undefined} */
  let attempt;

  /** @param {string | null} day */
  const isOver = (day) => day !== null && day < today();

  function show() {
    const { hidden, revealable, day, phase, options } = feed.room;
    element.hidden = hidden !== "daily" || (feed.seat !== null && !attempt);
    if (element.hidden) return;
    const boardless = options.spectators === "progress" && phase !== "ended";
    if (boardless) fill(words, t("stands.hiddenRace"));
    else if (day === null || !isOver(day) || attempt) fill(words, t("stands.hiddenDaily"));
    else
      fill(
        words,
        t("stands.hiddenYesterday", { time: formatTime(closeOf(day), { timeStyle: "short" }) }),
      );
    button.hidden = !revealable;
    play.href = attempt ? `/room/${attempt}` : "/daily";
    play.hidden = isOver(day) && !attempt;
    fill(play, t(attempt ? "home.resumeDaily" : "home.playDaily"));
  }

  // What the daily hides is settled on joining, so the room is asked for again when that changes.
  if (feed.room.hidden === "daily" && identity()) {
    const hiding = new AbortController();
    signal.addEventListener("abort", () => hiding.abort());
    feed.on("room", () => feed.room.hidden === "daily" || hiding.abort(), signal);
    let state = "";
    trackAside("/me", hiding.signal, (/** @type {Me} */ me) => {
      const day = feed.room.day ?? me.today.day;
      attempt = me.running.find(
        (game) => game.ranked && game.day === day && game.room !== feed.id,
      )?.room;
      if (state !== (state = `${me.today.state} ${attempt}`)) void feed.refresh();
      show();
    });
  }
  feed.on("room", show, signal);
  show();
  return element;
}
