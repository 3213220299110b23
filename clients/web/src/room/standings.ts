/** Who is ahead in a race and in its series, and why. */

import { formatClock, t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { progressOf } from "../ui/figures.js";
import { isolated, nameInText } from "../ui/player.js";
import { isDecided, roomTitle } from "./terms.js";

/** The seat that is further than all others by `margin` points of progress, if any. */
export function leaderOf({ seats }: Room, margin = 1) {
  const progress = seats.map(({ tally }) => progressOf(tally));
  const leader = progress.indexOf(Math.max(...progress));
  const clear = progress.every((one, seat) => seat === leader || progress[leader] - one >= margin);
  return clear && leader >= 0 ? leader : null;
}

/** The seat that is first alone, if any. */
export function winnerOf({ seats }: Room) {
  const first = seats.filter(({ place }) => place === 1);
  return first.length === 1 ? first[0] : null;
}

/** The tally that a seat's place goes by. Moves made after the race was decided without it do not count. */
export const placedTally = (seat: Pick<Seat, "counted" | "tally">) => seat.counted ?? seat.tally;

export const namesOf = (players: Player[]) => players.map(nameInText).join(", ");

/** Why a decided race came out as it did. `withCause` adds why its games were not finished. */
export function howDecided(room: Room, withCause = true) {
  const winner = winnerOf(room);
  const best = winner && placedTally(winner);
  const name = winner ? nameInText(winner.player) : "";
  if (best?.status === "won") return t("decided.finished", { name });
  if (best?.status === "playing" && !winner?.counted) return t("decided.ahead", { name });
  const absent = room.seats.filter(({ counted }) => counted).map(({ player }) => player);
  const ending = ["time", "day_closed"].find((one) =>
    room.seats.some((seat) => seat.ending === one),
  );
  const cause = absent.length
    ? t("decided.absent", { names: namesOf(absent) })
    : t(`decided.${ending ?? "resigned"}`);
  const level = room.seats.some(
    (seat) => seat !== winner && placedTally(seat)?.home === best?.home,
  );
  const placing = t(`decided.${winner ? (level ? "score" : "home") : "draw"}`, { name });
  return withCause ? `${cause} ${placing}` : placing;
}

/** "1:23 · 80 moves" for a win, and otherwise the cards home, by which it is placed. */
export function resultInWords(seat: Pick<Seat, "counted" | "tally" | "time">) {
  const tally = placedTally(seat);
  if (tally?.status !== "won") return `${tally?.home ?? 0}/52`;
  const moves = t("moves", { count: tally.moves }).replace(" ", "\u00a0");
  return seat.time === null ? moves : `${formatClock(seat.time * 1000)} · ${moves}`;
}

/** Everyone's series so far, seated or not, best first: by rounds won, then by second places, and so on. */
export function seriesOf(room: Room) {
  const winner = winnerOf(room);
  const unseated = room.series.filter(
    ({ player }) => !room.seats.some((seat) => seat.player.id === player.id),
  );
  const withThisRound = (places: (number | null)[], place: number | null) =>
    isDecided(room) ? [...places, place] : places;
  const rows = [
    ...room.seats.map((seat, index) => ({
      player: seat.player,
      kind: seat.kind,
      isOwn: index === room.you,
      wins: seat.wins + Number(seat === winner && isDecided(room)),
      places: withThisRound(seat.places, seat.place),
    })),
    ...unseated.map(({ player, wins, places }) => ({
      player,
      kind: (player.id.startsWith("bot-") ? "bot" : "human") as SeatKind,
      isOwn: false,
      wins,
      places: withThisRound(places, null),
    })),
  ];
  const counts = ({ wins, places }: (typeof rows)[number]) => [
    wins,
    ...rows.map((_, above) => places.filter((place) => place === above + 1).length),
  ];
  return rows.sort((one, other) => {
    const [ones, others] = [counts(one), counts(other)];
    return others.map((count, at) => count - ones[at]).find(Boolean) ?? 0;
  });
}

/** Whether a series has had more than two players, so that wins alone do not tell it. */
export function isGroup({ seats, awaited, series }: Room) {
  const players = [...[...seats, ...series].map(({ player }) => player), ...awaited];
  return new Set(players.map(({ id }) => id)).size > 2;
}

/** The address that keeps showing this round, whatever rematches follow. */
export const roundAddress = (id: string) => `/room/${id}?result`;

export const byPlace = ({ seats }: Room) =>
  [...seats].sort((one, other) => Number(one.place) - Number(other.place));

/** A decided race, for a chat. It gives away nothing of a daily deal. */
export function standingsText(room: Room) {
  const { round, day, deal, options } = room;
  const heading = [
    options.title ? isolated(options.title) : roomTitle(room),
    round > 1 && t("race.round", { round }),
    !day && deal && t("dealNumber", { deal }),
  ];
  const series = seriesOf(room).map(({ player, wins }) => `${nameInText(player)} ${wins}`);
  return [
    heading.filter(Boolean).join(" · "),
    ...byPlace(room).map(
      (seat) => `${seat.place}. ${nameInText(seat.player)} — ${resultInWords(seat)}`,
    ),
    ...(round > 1 ? [`${t("race.series")}: ${series.join(", ")}`] : []),
    linkTo(roundAddress(room.room)),
  ].join("\n");
}
