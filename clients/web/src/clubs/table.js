/** A club's week as a table, and the weeks before it. */

import { formatPoints } from "../events/course.js";
import { linkRow } from "../events/lists.js";
import { explain, formatDay, t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { track } from "../old/track.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { fileLink } from "../old/download.js";
import { icon } from "../old/icons.js";
import { trackPages } from "../old/pager.js";
import { nameOf, playerName } from "../old/player.js";
import { copyText } from "../old/share.js";

const WEEKS_A_PAGE = 5;

/** @param {string[]} dates */
const span = (dates) =>
  [dates[0], dates[6]].map((day) => formatDay(day, { day: "numeric", month: "short" })).join(" – ");

/** @param {ClubEntry["days"][number]} day @param {boolean} isToday */
function dayCell(day, isToday) {
  const classes = ["club-day", isToday && "today", day?.place === 1 && "first"];
  const title =
    day &&
    t(day.tally.status === "won" ? "clubs.dayWon" : "clubs.dayLost", {
      score: day.tally.score,
      home: day.tally.home,
    });
  return h(
    "td",
    { class: classes.filter(Boolean).join(" "), title },
    day ? formatPoints(day.points) : "·",
  );
}

/** @param {ClubTable} table @param {string} today */
function grid({ entries, dates }, today) {
  const days = dates.map((day) =>
    h(
      "th",
      { scope: "col", class: day === today ? "club-day today" : "club-day", title: formatDay(day) },
      formatDay(day, { weekday: "short" }).slice(0, 2),
    ),
  );
  const rows = entries.map(({ rank, player, points, days }) =>
    h(
      "tr",
      { class: player.id === identity()?.id && "you" },
      h("td", null, rank),
      h("td", { class: "name" }, playerName(player, "human", { link: true })),
      h("td", null, h("b", null, formatPoints(points))),
      days.map((day, index) => dayCell(day, dates[index] === today)),
    ),
  );
  const head = h(
    "tr",
    null,
    h("th", { scope: "col" }, "#"),
    h("th", { scope: "col", class: "name" }, t("daily.player")),
    h("th", { scope: "col" }, t("clubs.points")),
    days,
  );
  const table = h(
    "table",
    { class: "table club-table" },
    h("thead", null, head),
    h("tbody", null, rows),
  );
  return h(
    "div",
    { class: "club-scroll", tabindex: 0, role: "group", "aria-label": t("clubs.table") },
    table,
  );
}

/** Who has a result today. @param {ClubTable} table @param {string} today */
function todayLine({ entries, idle, dates }, today) {
  const index = dates.indexOf(today);
  if (index < 0) return null;
  const played = entries.filter(({ days }) => days[index]).map(({ player }) => player.id);
  const isDue = !played.includes(identity()?.id ?? "");
  return h(
    "div",
    { class: "spread" },
    h(
      "p",
      null,
      t("clubs.playedToday", { played: played.length, total: entries.length + idle.length }),
    ),
    isDue && h("a", { class: "button primary", href: "/daily" }, t("clubs.playToday")),
  );
}

/** @param {string} name @param {ClubTable} table */
function chatText(name, { entries, dates }) {
  const lines = entries.map(
    ({ rank, player, points }) => `${rank}. ${nameOf(player)} — ${formatPoints(points)}`,
  );
  return [`${name} · ${span(dates)}`, ...lines].join("\n");
}

/** @param {() => Club} club @param {string | null} week null for this one @param {AbortSignal} signal */
export async function weekPanel(club, week, signal) {
  const element = h("section", { class: "panel stack club-week" });
  const route = `/clubs/${club().club}/table`;
  const folded = h("details", { class: "muted" });
  /** @param {ClubTable} table */
  const show = (table) => {
    const { entries, idle, dates, today } = table;
    const isPast = today > dates[6];
    fill(
      folded,
      h("summary", null, t("clubs.idle", { count: idle.length })),
      h(
        "div",
        { class: "row" },
        idle.map((player) => playerName(player, "human", { link: true })),
      ),
    );
    const copy = () => copyText(chatText(club().name, table));
    fill(
      element,
      h(
        "div",
        { class: "spread" },
        h("h2", null, week && isPast ? span(dates) : t("clubs.thisWeek")),
        week && isPast
          ? h("a", { href: `/club/${club().club}` }, t("clubs.thisWeek"))
          : h("span", { class: "muted" }, span(dates)),
      ),
      todayLine(table, today),
      entries.length
        ? grid(table, today)
        : h("p", { class: "empty" }, t(isPast ? "clubs.nobodyPlayed" : "clubs.noResults")),
      entries.length > 0 && idle.length > 0 && folded,
      h("p", { class: "muted small" }, t("clubs.how")),
      entries.length > 0 &&
        h(
          "div",
          { class: "row" },
          actionButton({ "data-focus": "copy" }, copy, icon("copy"), t("clubs.copy")),
          fileLink(`/api${route}.csv?week=${table.week}`, `club-${table.week}.csv`, "CSV", true),
        ),
    );
  };
  /** @param {Error} error */
  const failed = (error) =>
    fill(element, h("p", { class: "empty", role: "status" }, explain(error)));
  await track(week ? `${route}?week=${encodeURIComponent(week)}` : route, signal, show, failed);
  return element;
}

/** @param {string} club @param {AbortSignal} signal */
export async function pastWeeks(club, signal) {
  const element = h("section", { class: "panel stack club-weeks" });
  /** @param {PastWeeks} answer @param {Child} buttons */
  const show = ({ weeks, total }, buttons) => {
    const rows = weeks.map(({ week, monday, players, winners }) =>
      linkRow(`/club/${club}?week=${week}`, t("clubs.weekOf", { day: formatDay(monday) }), [
        players
          ? t("clubs.wonBy", { names: winners.map(nameOf).join(", ") })
          : t("clubs.nobodyPlayed"),
      ]),
    );
    element.hidden = !total;
    fill(element, h("h2", null, t("clubs.pastWeeks")), h("ul", { class: "list" }, rows), buttons);
  };
  await trackPages(`/clubs/${club}/weeks`, WEEKS_A_PAGE, signal, show, {
    failed: () => (element.hidden = true),
  });
  return element;
}
