/** A room's name and terms in words, and the address of its deal. */

import { formatClock, t } from "../i18n/language.js";
import { h } from "../old/dom.js";

/** The race into which a search has led, and not its rematches. @param {Room} room */
export const isQuickMatch = (room) => room.rated && room.round === 1;

/** Whether a race's order is known, though some may still be playing. @param {Room} room */
export const isDecided = (room) => room.phase === "ended" || room.decided;

/** Whether the server plays a seat itself. A bot that somebody has written connects as people do. @param {Seat} seat */
export const isScripted = ({ kind, player }) =>
  kind === "ghost" || (kind === "bot" && player.id.startsWith("bot-"));

/** Whether a room's address asks only to look, and for no seat. @param {URLSearchParams} query */
export const isLooking = (query) => ["watch", "overlay", "result"].some((name) => query.has(name));

/** @param {Room} room */
export function roomTitle(room) {
  const { mode, day, deal, variant, options } = room;
  if (options.title) return options.title;
  if (mode === "race")
    return t(day ? "race.daily" : isQuickMatch(room) ? "match.title" : "race.title");
  if (day) return t("dailyGame");
  return deal ? t("dealNumber", { deal }) : t(`variant.${variant}`);
}

/** @param {number} deal @param {VariantName} variant */
export function dealAddress(deal, variant) {
  return `/deal/${deal}${variant === "freecell" ? "" : `?variant=${variant}`}`;
}

/** @param {number} seconds */
export function formatLimit(seconds) {
  if (seconds % 3600 === 0) return t("race.hours", { count: seconds / 3600 });
  return seconds % 60 ? formatClock(seconds * 1000) : t("race.minutes", { count: seconds / 60 });
}

/** What the host chose, as badges. @param {Room} room */
export function termBadges({ options, variant, deal, day, rated, round }) {
  const terms = [
    round > 1 && t("race.round", { round }),
    options.difficulty && `${t("difficulty.title")}: ${t(`difficulty.${options.difficulty}`)}`,
    t(`variant.${variant}`),
    deal ? t("dealNumber", { deal }) : t(day ? "race.deal.daily" : "race.drawnDeal"),
    options.time_limit && formatLimit(options.time_limit),
    t(options.hints ? "race.hintsOn" : "race.hintsOff"),
    options.spectators === "progress" && t("race.progressOnly"),
    rated && t("race.rated"),
  ];
  return h(
    "div",
    { class: "row" },
    terms.map((term) => (term ? h("span", { class: "badge" }, term) : null)),
  );
}
