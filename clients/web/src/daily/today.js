/** The banner of today's deal: the way in, the streak, and the time to the next. */

import { isNewcomer } from "../app/newcomer.js";
import { showPage } from "../old/router.js";
import { every } from "../app/timers.js";
import { cardPicture } from "../board/art.js";
import { formatClock, formatDay, formatTime, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { trackAside } from "../old/track.js";
import { startGame } from "../room/start.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { figure } from "../old/figures.js";
import { icon } from "../old/icons.js";

// The same on every day: the banner must give away nothing of the deal.
const FAN = ["TS", "JH", "QC", "KD", "AS"];

/** @param {Daily} daily @param {AbortSignal} signal */
function nextDeal({ ends_at }, signal) {
  const clock = h("span", { role: "timer" });
  // The socket brings the server's time, and the device's may be anything.
  every(500, signal, () => {
    const known = socket.status !== "idle" && socket.status !== "connecting";
    clock.textContent = known ? formatClock(ends_at - socket.now()) : "…";
  });
  return figure(t("daily.next", { time: formatTime(ends_at, { timeStyle: "short" }) }), clock);
}

/** @param {Me | null} me @param {boolean} onResults */
function waysIn(me, onResults) {
  const state = me?.today.state ?? "unused";
  const [first, second] = [{ class: "button primary large" }, { class: "button large" }];
  const board = [icon("trophy"), t("daily.leaderboard")];
  if (state === "unused" && !onResults && isNewcomer()) {
    return [
      h("a", { ...first, href: "/learn" }, t("home.learn")),
      h("a", { ...second, href: "/daily" }, t("home.playRanked")),
    ];
  }
  if (state === "unused" || state === "running") {
    const words = t(state === "unused" ? "home.playDaily" : "home.resumeDaily");
    return [
      h("a", { ...first, href: "/daily" }, words),
      !onResults && h("a", { ...second, href: "/daily?results" }, board),
    ];
  }
  const again = () => startGame({ mode: "solo", deal: "daily" });
  return [
    !onResults && h("a", { ...first, href: "/daily?results" }, board),
    actionButton(second, again, t("daily.playUnranked")),
  ];
}

/** @param {Daily} daily @param {Me | null} me @param {boolean} onResults @param {AbortSignal} signal */
export function todayBanner(daily, me, onResults, signal) {
  const streak = me?.profile.streak ?? 0;
  const players = h("div", { class: "figure" });
  /** @param {Daily} now */
  const follow = (now) => {
    if (now.day > daily.day) return showPage();
    fill(players, [...figure(t("daily.players", { count: now.players }), now.players).children]);
  };
  void follow(daily);
  trackAside("/daily", signal, follow);
  const fan = FAN.map((card) => cardPicture(card));
  return h(
    "section",
    { class: onResults ? "panel felt banner compact" : "panel felt banner" },
    h(
      "div",
      { class: "banner-words" },
      h(
        "p",
        { class: "eyebrow" },
        formatDay(daily.day, { weekday: "long", day: "numeric", month: "long" }),
      ),
      h("h1", null, t("dailyGame")),
      h("p", { class: "muted" }, t(`daily.state.${me?.today.state ?? "unused"}`)),
      h("div", { class: "row" }, waysIn(me, onResults)),
      h(
        "dl",
        { class: "figures" },
        figure(t("daily.streak", { count: streak }), [icon("flame"), streak]),
        players,
        nextDeal(daily, signal),
      ),
    ),
    !onResults && h("div", { class: "fan", "aria-hidden": true }, fan),
  );
}
