/** A player's running and past games. */

import { explain, formatClock, formatDay, formatTime, locale, t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { api } from "../old/api.js";
import { socket } from "../net/socket.js";
import { actionButton, whileBusy } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { progressBar } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { pager } from "../old/pager.js";
import { nameOf } from "../old/player.js";

const PAST_A_PAGE = 10;
const RUNNING_A_PAGE = 5;
const NAMED_RIVALS = 3;

void stylesheet("record");

/** @param {Child[]} parts */
function dotted(...parts) {
  return parts
    .filter(Boolean)
    .map((part, index) => [index > 0 && " · ", h("span", { class: "part" }, part)]);
}

/** @param {GameSummary} game */
function gameName({ day, deal, mode, variant, difficulty, event }) {
  const name = day ? `${t("nav.daily")}, ${formatDay(day)}` : deal && t("dealNumber", { deal });
  return dotted(
    event ? t("games.event") : mode === "race" && t("games.race"),
    name,
    (variant !== "freecell" || !name) && t(`variant.${variant}`),
    difficulty && t(`difficulty.${difficulty}`),
  );
}

/** @param {Rival[]} rivals */
function against(rivals) {
  const names = rivals.slice(0, NAMED_RIVALS).map(({ player, kind }, index) => {
    const name = nameOf(player);
    return [index > 0 && ", ", h("bdi", null, name), kind === "ghost" && ` (${t("kind.ghost")})`];
  });
  const more = rivals.length - NAMED_RIVALS;
  return (
    rivals.length > 0 &&
    h(
      "span",
      { class: "muted small" },
      `${t("games.against")} `,
      names,
      more > 0 && ` ${t("games.more", { more })}`,
    )
  );
}

/** In a race it is the place that counts, whether or not all cards went home. @param {GameSummary} game @param {Tally} tally */
function outcome({ mode, place, rivals, practice }, { status, home }) {
  /** @param {string} text @param {boolean} [good] */
  const badge = (text, good) => h("span", { class: good ? "badge good" : "badge" }, text);
  if (practice) return badge(t("games.practice"));
  if (mode === "race" && rivals.length) {
    if (!place) return badge(t("games.unplaced"));
    const tied = rivals.some((rival) => rival.place === place);
    const words = tied ? "games.tied" : "games.place";
    return badge(t(words, { place, of: rivals.length + 1 }), place === 1 && !tied);
  }
  return status === "won" ? badge(t("status.won"), true) : badge(`${home}/52`);
}

/** @param {GameSummary} game @param {Child[]} details */
function description(game, ...details) {
  return h(
    "span",
    { class: "stack grow game-description" },
    h("b", null, gameName(game)),
    against(game.rivals),
    h("span", { class: "muted small" }, dotted(...details)),
  );
}

/** An ended game leads to its replay, and a running one to its table. @param {GameSummary} game */
export function gameRow(game) {
  const { room, seat, tally, time, ended_at } = game;
  if (!tally || !ended_at) return runningRow({ game, deal: null, tally: null });
  const won = tally.status === "won";
  return h(
    "li",
    null,
    h(
      "a",
      { class: "game-link", href: `/replay/${room}?seat=${seat}` },
      description(
        game,
        formatTime(ended_at),
        t("moves", { count: tally.moves }),
        won && time !== null && !game.practice && formatClock(1000 * time),
        !won && game.rivals.length > 0 && `${tally.home}/52`,
      ),
      h(
        "span",
        { class: "game-outcome" },
        outcome(game, tally),
        !game.practice && h("b", { title: t("games.score") }, tally.score),
      ),
    ),
  );
}

/** @param {RunningGame} running @param {Child} [dismissal] */
function runningRow({ game, deal, tally }, dismissal) {
  const text = description(
    { ...game, deal },
    formatTime(game.started_at),
    tally && t("moves", { count: tally.moves }),
    game.practice && t("games.practice"),
  );
  if (tally) text.append(progressBar(tally));
  const resume = h("span", { class: "button small" }, t("games.resume"));
  return h(
    "li",
    null,
    h("a", { class: "game-link", href: `/room/${game.room}` }, text, resume),
    dismissal,
  );
}

/** Resign a game, after asking where that loses anything. @param {RunningGame} running */
async function dismiss({ game, tally }) {
  const untouched = tally?.moves === 0 && tally.undos === 0 && game.mode === "solo";
  const free = !game.ranked && !game.event && (untouched || game.practice);
  const text = t(game.ranked ? "games.dismissRanked" : "games.dismissText");
  if (!free && !(await confirmed(t("games.dismissAsk"), text, t("games.resign")))) return;
  const { room } = game;
  try {
    const { seats } = await socket.request({ t: "join", room });
    await socket.request({ t: "play", room, seq: seats[game.seat].seq + 1, move: "resign" });
  } catch (error) {
    if (!failedWith(error, "game_over")) throw error;
  } finally {
    socket.send({ t: "leave", room });
  }
}

/** Why a panel is empty, and a way to try again. @param {unknown} error @param {() => unknown} retry */
export function failure(error, retry) {
  return h(
    "div",
    { class: "stack history-failure", role: "status" },
    h("p", { class: "muted" }, explain(error)),
    actionButton({ class: "button small" }, retry, t("games.retry")),
  );
}

/**
 * A panel that fills itself with a page of a list, and turns back if that page is gone.
 * @param {HTMLElement} element @param {Child} title @param {string} route @param {number} size
 * @param {AbortSignal | undefined} signal
 * @param {(games: any[], reload: () => Promise<void>) => Child} rows
 */
function pagedPanel(element, title, route, size, signal, rows) {
  /** @param {number} offset @returns {Promise<void>} */
  async function show(offset) {
    const reload = () => show(offset);
    try {
      const { total, games } = await api(`${route}?offset=${offset}&limit=${size}`, { signal });
      if (offset && offset >= total) return await show(offset - size);
      fill(element, title, rows(games, reload), pager(offset, size, total, show));
    } catch (error) {
      if (signal?.aborted) return;
      element.hidden = false;
      fill(element, title, failure(error, reload));
    }
  }
  void whileBusy(element, () => show(0));
  return element;
}

/** @param {AbortSignal} [signal] */
export function pastGames(signal) {
  const title = h("h2", null, t("games.past"));
  const element = h("section", { class: "panel stack past-games" }, title);
  return pagedPanel(element, title, "/me/games", PAST_A_PAGE, signal, (games) =>
    games.length
      ? h("ul", { class: "list" }, games.map(gameRow))
      : h("p", { class: "empty" }, t("games.none")),
  );
}

/** It stays hidden while no game runs. @param {AbortSignal} [signal] */
export function runningGames(signal) {
  const title = h("h2", null, icon("clock"), t("games.running"));
  const element = h("section", { class: "panel stack running-games", hidden: true });
  return pagedPanel(element, title, "/me/running", RUNNING_A_PAGE, signal, (games, reload) => {
    element.hidden = !games.length;
    const label = t("games.dismiss");
    const attributes = {
      class: "icon-button",
      "aria-label": label,
      title: label,
      "data-focus": "dismiss",
    };
    const rows = games.map((running) =>
      runningRow(
        running,
        actionButton(attributes, () => dismiss(running).then(reload), icon("close")),
      ),
    );
    return h("ul", { class: "list" }, rows);
  });
}

/** It fills itself in, so that no page waits for it. @param {AbortSignal} signal */
export function retentionNote(signal) {
  const note = h("p", { class: "muted small retention" });
  api("/retention", { signal }).then(
    ({ game_days, idle_days }) => {
      const [games, idle] = [game_days, idle_days].map((days) =>
        days.toLocaleString(locale(), { style: "unit", unit: "day", unitDisplay: "long" }),
      );
      note.textContent = t("me.retention", { games, idle });
    },
    () => note.remove(),
  );
  return note;
}
