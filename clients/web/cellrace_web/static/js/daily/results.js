/** A day's page: one's own result, the leaderboard, who is playing, and the calendar. */

import { setTitle } from "../app/router.js";
import { formatDay, t } from "../i18n/language.js";
import { api, RequestError } from "../net/api.js";
import { resultCard } from "../room/result.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { calendar } from "./calendar.js";
import { leaderboard, runners } from "./leaderboard.js";
import { todayBanner } from "./today.js";

/** @param {Day} day */
function pastBanner({ day, deal, players }) {
  const play = h(
    "a",
    { class: "button primary large", href: `/deal/${deal}` },
    t("daily.playUnranked"),
  );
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
      h(
        "div",
        { class: "row" },
        deal && play,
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
  ]);
  const chosen = query.get("day") ?? daily.day;
  if (!/^\d{4}-(0[1-9]|1[0-2])-\d\d$/.test(chosen)) throw new RequestError("not_found");
  const isToday = chosen === daily.day;
  const { element: month, day } = await calendar(
    { chosen, today: daily.day, won: me?.days ?? {} },
    signal,
  );
  if (!day && !isToday) throw new RequestError("not_found");
  const [result, board, playing] = await Promise.all([
    ownResult(chosen, me, signal),
    leaderboard(chosen, Boolean(day?.deal), signal),
    !day?.closed && runners(chosen, signal),
  ]);
  fill(
    main,
    h(
      "div",
      { class: "page" },
      day && !isToday ? pastBanner(day) : todayBanner(daily, me, true, signal),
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
        h("div", { class: "stack" }, result, month),
      ),
    ),
  );
}
