/** A room's name and terms in words, and the address of its deal. */

import { formatClock, t } from "../i18n/language.js";

/** The race into which a search has led, and not its rematches. */
export const isQuickMatch = (room: Room) => room.purpose === "match" && room.round === 1;

/**
 * Before the start, whether two people's race is unrated because they have had their share for the
 * day. A rematch whose deal is known by then is unrated because it was chosen.
 */
export const isPastRatedShare = ({ purpose, duel, rated, deal, seats }: Room) =>
  (purpose === "match" || Boolean(duel)) &&
  !rated &&
  deal === null &&
  seats.every(({ kind }) => kind !== "bot");

/** Whether a race's order is known, though some may still be playing. */
export const isDecided = (room: Room) => room.phase === "ended" || room.decided;

/** A race of its own, and not a game in an event. */
export const isRace = (room: Room) => room.mode === "race" && room.purpose !== "event";

/** Whether the server plays a seat itself. A bot that somebody has written connects as people do. */
export const isScripted = ({ kind, player }: Pick<Seat, "kind" | "player">) =>
  kind === "ghost" || (kind === "bot" && player.id.startsWith("bot-"));

/** Whether a room's address asks only to look, and for no seat. */
export const isLooking = (query: URLSearchParams) =>
  ["watch", "overlay", "result"].some((name) => query.has(name));

export function roomTitle(room: Room) {
  const { mode, day, deal, variant, options } = room;
  if (options.title) return options.title;
  if (room.duel) return t("duel.title");
  if (mode === "race")
    return t(day ? "race.daily" : isQuickMatch(room) ? "match.title" : "race.title");
  if (day) return t("dailyGame");
  return deal ? t("dealNumber", { deal }) : t(`variant.${variant}`);
}

export function dealAddress(deal: number, variant: VariantName) {
  return `/deal/${deal}${variant === "freecell" ? "" : `?variant=${variant}`}`;
}

export function formatLimit(seconds: number) {
  if (seconds % 3600 === 0) return t("race.hours", { count: seconds / 3600 });
  return seconds % 60 ? formatClock(seconds * 1000) : t("race.minutes", { count: seconds / 60 });
}

/** What the host chose, each in a few words. */
export function termsOf(room: Room) {
  const { options, variant, deal, day, rated, round } = room;
  return [
    round > 1 && t("race.round", { round }),
    options.difficulty && `${t("difficulty.title")}: ${t(`difficulty.${options.difficulty}`)}`,
    t(`variant.${variant}`),
    deal ? t("dealNumber", { deal }) : t(day ? "race.deal.daily" : "race.drawnDeal"),
    options.time_limit && formatLimit(options.time_limit),
    t(options.hints ? "race.hintsOn" : "race.hintsOff"),
    options.spectators === "progress" && t("race.progressOnly"),
    options.delay && t("race.delayed", { count: options.delay }),
    rated && t("race.rated"),
    isPastRatedShare(room) && t("race.unratedWhy"),
  ].filter(Boolean) as string[];
}
