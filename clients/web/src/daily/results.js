/** A day's page: one's own result, the leaderboard, who is playing, and the calendar. */

import { setTitle, showPage } from "../old/router.js";
import { clubsOfDay } from "../clubs/day.js";
import { formatDay, formatTime, t } from "../i18n/language.js";
import { recoveryOffer } from "../me/recovery.js";
import { failedWith, RequestError } from "../net/errors.js";
import { api } from "../old/api.js";
import { trackAside } from "../old/track.js";
import { resultCard } from "../room/result.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { calendar } from "./calendar.js";
import { closeOf } from "./days.js";
import { leaderboard, runners } from "./leaderboard.js";
import { todayBanner } from "./today.js";

/** @param {Day} day @param {Me | null} me */
function pastBanner({ day, deal, players, closed }, me) {
  const main = { class: "button primary large" };
  const attempt = me?.running.find((game) => game.ranked && game.day === day);
  const time = formatTime(closeOf(day), { timeStyle: "short" });
  const why = attempt ? "daily.finishBy" : deal ? "daily.stillOpen" : "daily.stillSecret";
  const facts = [
    deal && t("dealNumber", { deal }),
    `${players} ${t("daily.players", { count: players })}`,
  ];
  return h(
    "section",
    { class: "panel felt banner compact" },
    h(
      "div",
      { class: "banner-words" },
      h("p", { class: "eyebrow" }, t("dailyGame")),
      h("h1", null, formatDay(day, { dateStyle: "long" })),
      h("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
      !closed && h("p", { class: "closing" }, t(why, { time })),
      h(
        "div",
        { class: "row" },
        attempt && h("a", { ...main, href: `/room/${attempt.room}` }, t("home.resume")),
        deal && h("a", { ...main, href: `/deal/${deal}` }, t("daily.playUnranked")),
        h("a", { class: "button large", href: "/daily?results" }, t("daily.today")),
      ),
    ),
  );
}

/** @param {string} day @param {Me | null} me @param {AbortSignal} signal */
async function ownResult(day, me, signal) {
  if (!me) return null;
  const ended = me.today.day === day && me.today.state === "ended";
  const id = ended
    ? me.today.room
    : (await api(`/daily/${day}/leaderboard?limit=1`, { signal })).you?.room;
  /** @type {Room | null} */
  const room = id ? await api(`/rooms/${id}`, { signal }) : null;
  return room && room.you !== null && resultCard(room, room.you, signal);
}

/** @param {PageContext} context @param {Me | null} me */
export async function showResults({ main, query, signal }, me) {
  setTitle(t("dailyGame"));
  /** @type {[Daily, ...unknown[]]} */
  const [daily] = await Promise.all([
    api("/daily", { signal }),
    stylesheet("pages"),
    stylesheet("room"),
    stylesheet("table"),
  ]);
  const chosen = query.get("day") ?? daily.day;
  if (!/^\d{4}-(0[1-9]|1[0-2])-\d\d$/.test(chosen)) throw new RequestError("not_found");
  const isToday = chosen === daily.day;
  const { element: month, day } = await calendar(
    { chosen, today: daily.day, won: me?.days ?? {} },
    signal,
  );
  if (!day && !isToday) throw new RequestError("not_found");
  if (day && !isToday && !day.closed) {
    trackAside(
      `/days?month=${chosen.slice(0, 7)}`,
      signal,
      (/** @type {{days: Day[]}} */ { days }) => {
        if (days.some((one) => one.day === chosen && one.closed)) void showPage();
      },
    );
  }
  const [result, board, playing] = await Promise.all([
    // Where history is unavailable, the leaderboard says so.
    ownResult(chosen, me, signal).catch((error) => {
      if (!failedWith(error, "unavailable", "no_such_room")) throw error;
      return null;
    }),
    leaderboard(chosen, Boolean(day?.deal), showPage, signal),
    !day?.closed && runners(chosen, signal),
  ]);
  fill(
    main,
    h(
      "div",
      { class: "page" },
      day && !isToday ? pastBanner(day, me) : todayBanner(daily, me, true, signal),
      h(
        "div",
        { class: "two-columns" },
        h(
          "div",
          { class: "stack" },
          h(
            "section",
            { class: "panel stack" },
            h("h2", null, t("daily.leaderboard")),
            board,
            h("p", { class: "muted small" }, t("daily.order")),
          ),
          playing,
        ),
        h(
          "div",
          { class: "stack" },
          result,
          clubsOfDay(chosen, signal, { panel: true }),
          recoveryOffer(me),
          month,
        ),
      ),
    ),
  );
}
