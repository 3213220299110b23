/** Where an event stands, and its name, terms and results in words. */

import { every } from "../../app/timers.js";
import { formatClock, formatTime, locale, t } from "../../i18n/language.js";
import { socket } from "../../net/socket.js";
import { formatLimit } from "../../room/terms.js";
import { h } from "../../old/dom.js";

const DAY = 86_400_000;

/** @typedef {"waiting" | "pause" | "round" | "open" | "closing" | "ended" | "cancelled"} Stage */

/** It is `closing` while the last results come in. @param {EventInfo} event @returns {Stage} */
export function stageOf({ phase, cancelled, pace, paused, round_starts_at, ends_at }) {
  if (phase !== "running") return cancelled ? "cancelled" : phase;
  if (pace === "open") return Number(ends_at) > socket.now() ? "open" : "closing";
  return round_starts_at === null ? "closing" : paused ? "pause" : "round";
}

/** @param {EventInfo} event */
export const isOver = (event) => ["closing", "ended", "cancelled"].includes(stageOf(event));

/** @param {{event: string}} event */
export const eventAddress = ({ event }) => `/event/${event}`;

/** The server names its heats in English and UTC. @param {{event: string, title: string}} event */
export const eventTitle = ({ event, title }) =>
  /^0-e-\d{12}$/.test(event) ? t("event.heat") : title;

/** In the viewer's own time. @param {number} time */
export function formatMoment(time) {
  return formatTime(time, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
}

/** @param {number} points */
export const formatPoints = (points) => points.toLocaleString(locale(), { useGrouping: false });

/** @param {EventInfo} event */
export function headline(event) {
  const { round, rounds, starts_at, ends_at } = event;
  const stage = stageOf(event);
  if (stage === "waiting" && starts_at === null) return t("event.stage.unscheduled");
  const time = formatMoment(Number(stage === "waiting" ? starts_at : ends_at));
  const single = rounds === 1 && (stage === "pause" || stage === "round");
  return t(`event.stage.${stage}${single ? ".single" : ""}`, { round: round ?? 1, rounds, time });
}

/** The moment that everyone waits for, if there is one. @param {EventInfo} event */
function nextMoment(event) {
  /** @type {Partial<Record<Stage, number | null>>} */
  const moments = {
    waiting: event.starts_at,
    pause: event.round_starts_at,
    round: event.round_ends_at,
    open: event.ends_at,
  };
  return moments[stageOf(event)] ?? null;
}

/** Counts down to the event's next moment, by the server's clock. @param {{event: EventInfo}} source @param {AbortSignal} signal */
export function eventClock(source, signal) {
  const clock = h("span", { class: "event-clock", role: "timer" });
  every(200, signal, () => {
    const moment = nextMoment(source.event);
    const left = Number(moment) - socket.now();
    const time = formatClock(Math.ceil((left >= DAY ? left % DAY : left) / 1000) * 1000);
    const text = left < DAY ? time : t("event.daysAnd", { days: Math.floor(left / DAY), time });
    clock.hidden = moment === null;
    if (clock.textContent !== text) clock.textContent = text;
  });
  return clock;
}

/** @param {EventInfo} event */
export function dealsInWords({ daily, rounds }) {
  return daily ? t("event.form.source.daily") : t("event.deals", { count: rounds });
}

/** @param {EventInfo} event */
export function termBadges(event) {
  const terms = [
    t(event.challenge ? "event.challenge" : `event.pace.${event.pace}`),
    dealsInWords(event),
    event.variant !== "freecell" && t(`variant.${event.variant}`),
    t("event.limitEach", { limit: formatLimit(event.time_limit) }),
    t(`event.rankBy.${event.rank_by}`),
    event.chosen && !event.challenge && t("event.chosen"),
    event.bots && t("event.botsOn"),
  ];
  return h(
    "div",
    { class: "row" },
    terms.map((term) => (term ? h("span", { class: "badge" }, term) : null)),
  );
}

/** What a game is ranked by: a win's time or score, or else its cards home. @param {RoundGame} game @param {EventInfo} event */
export function shortResult({ tally, time }, { rank_by }) {
  if (tally.status !== "won") return `${tally.home}/52`;
  return rank_by === "score" || time === null
    ? t("event.score", { score: tally.score })
    : formatClock(time * 1000);
}

/** @param {RoundGame} game */
export const isRunning = ({ time }) => time === null;

/** Whether the viewer would be shown the ended games of a round. @param {EventInfo} event @param {number} round */
export function hasReplays(event, round) {
  if (isOver(event)) return true;
  return event.pace === "live" ? round < Number(event.round) : round <= event.played;
}

/** @param {RoundGame} game */
export const replayAddress = ({ room, seat }) => `/replay/${room}${seat ? `?seat=${seat}` : ""}`;
