/** An event's standings, and one round's games, as tables. */

import { formatClock, t } from "../../i18n/language.js";
import { reportButton } from "../../moderation/report.js";
import { identity } from "../../net/identity.js";
import { actionButton } from "../../old/buttons.js";
import { h } from "../../old/dom.js";
import { progressBar } from "../../old/figures.js";
import { icon } from "../../old/icons.js";
import { nameOf, playerName } from "../../old/player.js";
import { formatPoints, hasReplays, isRunning, replayAddress, shortResult } from "./course.js";
import { removeButton } from "./hosting.js";

/** More rounds than this are left to their own tables. */
const ROUND_COLUMNS = 6;

/** @typedef {import("./feed.js").EventFeed} EventFeed */

/** @param {Player} player @param {...Child} cells */
const row = (player, ...cells) => h("tr", { class: player.id === identity()?.id && "you" }, cells);

/** @param {number} rank */
const rankCell = (rank) => h("td", null, h("span", { class: "rank", "data-rank": rank }, rank));

/** @param {Child[]} headings after the rank's and the name's @param {Child} rows */
function table(headings, rows) {
  const head = h(
    "tr",
    null,
    h("th", null, t("daily.rank")),
    h("th", { class: "name" }, t("daily.player")),
    headings,
    h("td"),
  );
  return h("table", { class: "table" }, h("thead", null, head), h("tbody", null, rows));
}

/** Who has entered, before anyone has points. @param {EventFeed} feed @param {EventStanding[]} entries */
export function entrantList(feed, entries) {
  const items = entries.map(({ player, kind }) =>
    h(
      "li",
      { class: player.id === identity()?.id && "you" },
      playerName(player, kind),
      removeButton(feed, player),
    ),
  );
  return h("ul", { class: "event-entrants" }, items);
}

/** @param {EventFeed} feed @param {EventStanding[]} entries */
export function standingsTable(feed, entries) {
  const { event } = feed;
  const detailed = entries[0]?.games && event.rounds <= ROUND_COLUMNS;
  const rounds = Array.from({ length: detailed ? event.rounds : 0 }, (_, index) => index + 1);
  /** @param {RoundGame | null | undefined} game @param {number} round */
  const result = (game, round) => {
    if (!game || isRunning(game)) return game ? "…" : "–";
    const link = { href: replayAddress(game), "data-focus": game.room };
    const words = shortResult(game, event);
    return hasReplays(event, round) ? h("a", link, words) : words;
  };
  const rows = entries.map(({ rank, player, kind, points, wins, games }) =>
    row(
      player,
      points ? rankCell(rank) : h("td", { class: "muted" }, h("span", { class: "rank" }, "–")),
      h("td", { class: "name" }, playerName(player, kind, { link: true })),
      rounds.map((round) => h("td", { class: "roomy small" }, result(games?.[round - 1], round))),
      h("td", { class: "roomy" }, wins),
      h("td", null, h("b", null, formatPoints(points))),
      h("td", { class: "tools" }, removeButton(feed, player) ?? reportButton(player, { kind })),
    ),
  );
  const headings = [
    rounds.map((round) => h("th", { class: "roomy" }, t("race.round", { round }))),
    h("th", { class: "roomy" }, t("event.wins")),
    h("th", null, t("event.pointsHeading")),
  ];
  return table(headings, rows);
}

/** @param {EventFeed} feed @param {number} round @param {Placing[]} entries @param {(game: Placing) => unknown} watch */
export function roundTable({ event }, round, entries, watch) {
  const past = hasReplays(event, round);
  const live = event.pace === "live" && !past;
  const scored = !live && entries[0]?.points !== undefined;
  const watchable = live ? event.entered || event.spectators === "boards" : past;
  /** @param {Placing} game */
  const tool = (game) => {
    const replay = past && !isRunning(game);
    const label = t(replay ? "daily.replayOf" : "event.watch", { name: nameOf(game.player) });
    const named = {
      class: "icon-button",
      "aria-label": label,
      title: label,
      "data-focus": game.room,
    };
    if (replay) return h("a", { ...named, href: replayAddress(game) }, icon("play"));
    return watchable && actionButton(named, () => watch(game), icon("eye"));
  };
  /** @param {Placing} game */
  const result = ({ tally, time }) => {
    if (time === null) return progressBar(tally);
    return tally.status === "won" ? formatClock(time * 1000) : `${tally.home}/52`;
  };
  const rows = entries.map((game) =>
    row(
      game.player,
      rankCell(game.place),
      h("td", { class: "name" }, playerName(game.player, game.kind, { link: true })),
      h("td", null, result(game)),
      h("td", { class: event.rank_by === "time" && "roomy" }, game.tally.score),
      scored && h("td", null, h("b", null, formatPoints(Number(game.points)))),
      h("td", { class: "tools" }, tool(game)),
    ),
  );
  const headings = [
    h("th", null, t("event.result")),
    h("th", { class: event.rank_by === "time" && "roomy" }, t("stat.score")),
    scored && h("th", null, t("event.pointsHeading")),
  ];
  return table(headings, rows);
}
