/** The title and the figures beside the cards. */

import { every } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { timeLeft } from "../room/clock.js";
import { runLimit } from "../rules/moves.js";
import { h } from "../old/dom.js";

/** How long before the day's close the player is told, latest first. */
const WARNING_MINUTES = [1, 5, 15];

/** @param {string} name @param {Child} value */
const stat = (name, value) =>
  h("div", { class: `stat ${name}` }, h("dt", null, t(`stat.${name}`)), h("dd", null, value));

/** What sets a game apart from an ordinary one, in words. @param {TableFeed} feed */
function gameLabel({ room, seat, local }) {
  if (room.purpose === "practice") return t("table.practice");
  if (room.day) return t(seat?.ranked ? "game.ranked" : "game.unranked");
  if (room.options.difficulty) return t(`difficulty.${room.options.difficulty}`);
  return local && room.deal ? t("offline.label") : null;
}

/** @param {TableFeed} feed */
export function tableTitle(feed) {
  const { day, deal, variant } = feed.room;
  const label = gameLabel(feed);
  return h(
    "div",
    { class: "table-title" },
    h("h1", null, t(day ? "dailyGame" : deal === null ? "learn.title" : `variant.${variant}`)),
    label && h("span", { class: "badge" }, label),
  );
}

/** @param {TableFeed} feed @param {AbortSignal} signal */
function elapsed(feed, signal) {
  const clock = h("span", { class: "clock", role: "timer" });
  every(250, signal, () => {
    const { room, seat } = feed;
    const running =
      seat?.tally?.status === "playing" ? socket.now() - Number(room.starts_at) : null;
    const time = running ?? (typeof seat?.time === "number" ? seat.time * 1000 : null);
    const text = time === null ? clock.textContent : formatClock(time);
    if (clock.textContent !== text) clock.textContent = text;
  });
  return stat("elapsed", clock);
}

/** Shows, and says, when the day's close is about to end a ranked attempt. @param {TableFeed} feed @param {import("./voice.js").Voice} voice @param {AbortSignal} signal */
function closing(feed, voice, signal) {
  const clock = h("span", { class: "clock hurry", role: "timer" });
  const element = stat("closing", clock);
  let told = 0;
  every(250, signal, () => {
    const { room, seat } = feed;
    const atRisk = seat?.ranked && seat.tally?.status === "playing";
    const closes = atRisk ? (room.closes_at ?? Infinity) : Infinity;
    const left = closes < (room.ends_at ?? Infinity) ? closes - socket.now() : Infinity;
    const warning = WARNING_MINUTES.find((minutes) => left <= minutes * 60_000);
    element.hidden = !warning;
    if (!warning) return;
    clock.textContent = formatClock(left);
    if (warning === told || !element.isConnected) return;
    told = warning;
    voice.say(t("table.closing", { count: Math.max(1, Math.ceil(left / 60_000)) }), "warning");
  });
  return element;
}

export class Figures {
  #values = Object.fromEntries(
    ["deal", "score", "moves", "limit", "limit-empty"].map((name) => [
      name,
      h("span", { "data-stat": name }),
    ]),
  );
  #emptyLimit = h(
    "small",
    { title: t("table.emptyLimit") },
    h("span", { class: "unseen" }, t("table.emptyLimit")),
    this.#values["limit-empty"],
  );

  /** @param {TableFeed} feed @param {import("./voice.js").Voice} voice @param {AbortSignal} signal */
  constructor(feed, voice, signal) {
    const { deal, score, moves, limit } = this.#values;
    const { room } = feed;
    const limited = room.mode === "race" || (room.purpose === "event" && room.ends_at !== null);
    const timed = !limited && room.starts_at && !room.options.untimed;
    deal.textContent = String(room.deal);
    this.element = h(
      "dl",
      { class: "stats" },
      room.deal !== null && stat("deal", deal),
      stat("score", score),
      stat("moves", moves),
      stat("limit", [limit, this.#emptyLimit]),
      limited && stat("time", timeLeft(feed, signal)),
      closing(feed, voice, signal),
      timed ? elapsed(feed, signal) : null,
    );
  }

  /** @param {import("../rules/game.js").Game} game */
  show({ board, variant, tally }) {
    const hasEmpty = board.columns.some((column) => !column.length);
    const values = this.#values;
    values.score.textContent = String(tally.score);
    values.moves.textContent = String(tally.moves);
    values.limit.textContent = String(runLimit(variant, board, false));
    values["limit-empty"].textContent = hasEmpty ? String(runLimit(variant, board, true)) : "";
    this.#emptyLimit.hidden = !hasEmpty;
  }
}
