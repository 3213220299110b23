/** Who is ahead in a race and in its series, and why. */

import { formatClock, t } from "../i18n/language.js";
import { h } from "../old/dom.js";
import { progressOf } from "../old/figures.js";
import { nameOf, playerName } from "../old/player.js";
import { isDecided, roomTitle } from "./terms.js";

const ROUNDS_SHOWN = 5;

/** The seat that is further than all others by `margin` points of progress, if any. @param {Room} room */
export function leaderOf({ seats }, margin = 1) {
  const progress = seats.map(({ tally }) => progressOf(tally));
  const leader = progress.indexOf(Math.max(...progress));
  const clear = progress.every((one, seat) => seat === leader || progress[leader] - one >= margin);
  return clear && leader >= 0 ? leader : null;
}

/** The seat that is first alone, if any. @param {Room} room */
export function winnerOf({ seats }) {
  const first = seats.filter(({ place }) => place === 1);
  return first.length === 1 ? first[0] : null;
}

/** A name for the middle of a sentence, whose direction of writing it must not turn. @param {Player} player */
export const nameInText = (player) => `\u2068${nameOf(player)}\u2069`;

/** Why a decided race came out as it did. @param {Room} room @param {boolean} [withCause] of games that were not finished */
export function howDecided(room, withCause = true) {
  const winner = winnerOf(room);
  const name = winner ? nameInText(winner.player) : "";
  if (winner?.tally?.status === "won") return t("decided.finished", { name });
  if (winner?.tally?.status === "playing") return t("decided.ahead", { name });
  const cause = ["time", "day_closed"].find((one) =>
    room.seats.some(({ ending }) => ending === one),
  );
  const level = room.seats.some(
    (seat) => seat !== winner && seat.tally?.home === winner?.tally?.home,
  );
  const outcome = winner ? (level ? "score" : "home") : "draw";
  const placing = t(`decided.${outcome}`, { name });
  return withCause ? `${t(`decided.${cause ?? "resigned"}`)} ${placing}` : placing;
}

/** "1:23 · 80 moves" for a win, and otherwise the cards home, by which it is placed. @param {Seat} seat */
export function resultInWords({ tally, time }) {
  if (tally?.status !== "won") return `${tally?.home ?? 0}/52`;
  const moves = t("moves", { count: tally.moves }).replace(" ", "\u00a0");
  return time === null ? moves : `${formatClock(time * 1000)} · ${moves}`;
}

/** Each seat's series so far, best first: by rounds won, then by second places, and so on. @param {Room} room */
function seriesOf(room) {
  const winner = winnerOf(room);
  const rows = room.seats.map((seat, index) => ({
    seat,
    index,
    wins: seat.wins + Number(seat === winner),
    places: isDecided(room) ? [...seat.places, seat.place] : seat.places,
  }));
  /** @param {(typeof rows)[number]} row */
  const counts = ({ wins, places }) => [
    wins,
    ...Array.from({ length: room.options.seats }, (_, above) => {
      return places.filter((place) => place === above + 1).length;
    }),
  ];
  return rows.sort((one, other) => {
    const [ones, others] = [counts(one), counts(other)];
    return others.map((count, at) => count - ones[at]).find(Boolean) ?? 0;
  });
}

/** Whether a series has had more than two players, so that wins alone do not tell it. @param {Room} room */
export function isGroup({ seats, awaited }) {
  const third = seats.some(({ places }) => places.some((place) => Number(place) > 2));
  return third || seats.length + awaited.length > 2;
}

/** The rounds that each player has won, in one line. @param {Room} room */
export function seriesScore(room) {
  if (room.round < 2) return null;
  const scores = seriesOf(room).map(({ seat, wins }) =>
    h("li", null, h("bdi", null, nameOf(seat.player)), " ", h("b", null, wins)),
  );
  return h("div", { class: "series" }, h("span", null, t("race.series")), h("ul", null, scores));
}

/** Everyone's places in the last rounds, and the rounds that they have won. @param {Room} room */
export function seriesTable(room) {
  if (room.round < 2) return null;
  const played = room.round - Number(!isDecided(room));
  const shown = Math.min(played, ROUNDS_SHOWN);
  const back = Array.from({ length: shown }, (_, column) => shown - column);
  const rounds = back.map((ago) => {
    const round = played + 1 - ago;
    const label = { scope: "col", title: t("race.round", { round }) };
    return h("th", label, t("series.round", { round }));
  });
  const rows = seriesOf(room).map(({ seat, index, wins, places }) =>
    h(
      "tr",
      { class: index === room.you && "you" },
      h("td", { class: "name" }, playerName(seat.player, seat.kind)),
      back.map((ago) => h("td", { class: "muted" }, places.at(-ago) ?? "–")),
      h("td", null, h("b", null, wins)),
    ),
  );
  const head = h(
    "tr",
    null,
    h("th", { scope: "col", class: "name" }, t("series.places")),
    rounds,
    h("th", { scope: "col" }, t("series.wins")),
  );
  return h(
    "table",
    { class: "table series-table", "aria-label": t("race.series") },
    h("thead", null, head),
    h("tbody", null, rows),
  );
}

/** The address that keeps showing this round, whatever rematches follow. @param {string} id */
export const roundAddress = (id) => `/room/${id}?result`;

/** A decided race, for a chat. It gives away nothing of a daily deal. @param {Room} room */
export function standingsText(room) {
  const { round, day, deal, seats } = room;
  const heading = [
    roomTitle(room),
    round > 1 && t("race.round", { round }),
    !day && deal && t("dealNumber", { deal }),
  ];
  const places = [...seats]
    .sort((one, other) => Number(one.place) - Number(other.place))
    .map((seat) => `${seat.place}. ${nameOf(seat.player)} — ${resultInWords(seat)}`);
  const series = seriesOf(room).map(({ seat, wins }) => `${nameOf(seat.player)} ${wins}`);
  return [
    heading.filter(Boolean).join(" · "),
    ...places,
    ...(round > 1 ? [`${t("race.series")}: ${series.join(", ")}`] : []),
    location.origin + roundAddress(room.room),
  ].join("\n");
}
