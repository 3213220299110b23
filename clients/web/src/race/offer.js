/** A bot or a ghost, for someone whom a quick match keeps waiting. */

import { pause } from "../app/timers.js";
import { DAY_MILLISECONDS, dayAt } from "../daily/days.js";
import { t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { identity } from "../net/identity.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { playerName } from "../old/player.js";

const OFFER_MILLISECONDS = 8000;
export const PACES = ["relaxed", "steady", "swift"];

/** @typedef {{room: string, seat: number, player: Player}} Ghost */

/** A person's recent win: on today's deal for a daily match, and otherwise on any other. @param {boolean} daily @param {AbortSignal} signal @returns {Promise<Ghost | undefined>} */
async function findGhost(daily, signal) {
  /** @type {Ghost[]} */
  let wins = [];
  if (!daily) {
    /** @type {Rooms} */
    const { recent } = await api("/rooms", { signal });
    wins = recent
      .filter(
        ({ day, variant, players }) =>
          !day && variant === "freecell" && !players.some(({ id }) => id === identity()?.id),
      )
      .flatMap(({ room, players, kinds, homes }) =>
        players.flatMap((player, seat) =>
          kinds[seat] === "human" && homes[seat] === 52 && !player.deleted
            ? [{ room, seat, player }]
            : [],
        ),
      );
  }
  if (!wins.length) {
    const { day } = await api("/daily", { signal });
    // Yesterday may still be open, and so hidden.
    const wanted = daily ? day : dayAt(Date.parse(day) - 2 * DAY_MILLISECONDS);
    /** @type {{clubs: ClubOfDay[]}} */
    const { clubs } = await api(`/daily/${wanted}/clubs`, { signal });
    const mate = clubs.flatMap(({ mates }) => mates).find(({ tally }) => tally.status === "won");
    if (mate) return mate;
    /** @type {Leaderboard} */
    const { entries } = await api(`/daily/${wanted}/leaderboard`, { signal });
    wins = entries.filter(({ tally }) => tally.status === "won");
  }
  return wins[Math.floor(Math.random() * wins.length)];
}

/**
 * It fills itself in once the search has gone on for long enough.
 * @param {{daily: boolean, since: number}} search `since` is the time of the first press
 * @param {string} words @param {(fields: object) => Promise<void>} raceInstead @param {AbortSignal} signal
 */
export function offer({ daily, since }, words, raceInstead, signal) {
  const element = h("div", { class: "match-offer", "aria-live": "polite" });
  const bots = PACES.map((bot) =>
    actionButton(
      {},
      () => raceInstead({ bot, deal: daily ? "daily" : undefined }),
      icon("bot"),
      t(`pace.${bot}`),
    ),
  );
  void pause(since + OFFER_MILLISECONDS - Date.now(), signal).then(async () => {
    const row = h("div", { class: "row centre" }, bots);
    fill(
      element,
      h("p", null, words),
      row,
      h("p", { class: "muted small" }, t("match.stillLooking")),
    );
    const ghost = await findGhost(daily, signal).catch(() => undefined);
    if (!ghost) return;
    const race = () => raceInstead({ ghost: { room: ghost.room, seat: ghost.seat } });
    row.after(actionButton({}, race, playerName(ghost.player, "ghost")));
  });
  return element;
}
