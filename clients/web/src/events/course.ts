/** Where an event stands, and its name, terms and results in words. */

import { formatClock, formatTime, locale, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { EventInfo, Placing } from "../protocol/index.js";

/** An event is `closing` while its last results come in. */
export type Stage = "waiting" | "pause" | "round" | "open" | "closing" | "ended" | "cancelled";

export function stageOf(event: EventInfo): Stage {
  const { phase, cancelled, pace, paused, round_starts_at, ends_at } = event;
  if (phase !== "running") return cancelled ? "cancelled" : phase;
  if (pace === "open") return Number(ends_at) > socket.now() ? "open" : "closing";
  return round_starts_at === null ? "closing" : paused ? "pause" : "round";
}

/** Whether a live round is being played, or is about to be. */
export const isUnderWay = (event: EventInfo) => ["pause", "round"].includes(stageOf(event));

export const isOver = (event: EventInfo) =>
  ["closing", "ended", "cancelled"].includes(stageOf(event));

/** Whether the viewer has entered, and may play the live round that is under way. */
export const isInRound = (event: EventInfo) =>
  event.entered && isUnderWay(event) && Number(event.round) >= event.first_round;

export const eventAddress = ({ event }: { event: string }) => `/event/${event}`;

/** The server names its heats in English and UTC, so the page names them itself. */
export const eventTitle = ({ event, title }: { event: string; title: string }) =>
  /^0-e-\d{12}$/.test(event) ? t("event.heat") : title;

/** A moment in the viewer's own time. */
export function formatMoment(time: number) {
  return formatTime(time, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
}

export const formatPoints = (points: number) =>
  points.toLocaleString(locale(), { useGrouping: false });

export function headline(event: EventInfo) {
  const { round, rounds, starts_at, ends_at } = event;
  const stage = stageOf(event);
  if (stage === "waiting" && starts_at === null) return t("event.stage.unscheduled");
  const time = formatMoment(Number(stage === "waiting" ? starts_at : ends_at));
  const single = rounds === 1 && isUnderWay(event);
  return t(`event.stage.${stage}${single ? ".single" : ""}`, { round: round ?? 1, rounds, time });
}

export function dealsInWords({ daily, rounds }: EventInfo) {
  return daily ? t("event.form.source.daily") : t("event.deals", { count: rounds });
}

export type Game = Pick<Placing, "tally" | "time">;

/** What a game is ranked by: a win's time or score, or else its cards home. */
export function shortResult({ tally, time }: Game, { rank_by }: EventInfo) {
  if (tally.status !== "won") return `${tally.home}/52`;
  return rank_by === "score" || time === null
    ? t("event.score", { score: tally.score })
    : formatClock(time * 1000);
}

export const isRunning = ({ time }: Game) => time === null;

/** Whether the viewer would be shown the ended games of a round. */
export function hasReplays(event: EventInfo, round: number) {
  if (isOver(event)) return true;
  return event.pace === "live" ? round < Number(event.round) : round <= event.played;
}

export const replayAddress = ({ room, seat }: { room: string; seat?: number }) =>
  `/replay/${room}${seat ? `?seat=${seat}` : ""}`;
