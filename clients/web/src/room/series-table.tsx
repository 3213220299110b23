/** How a series of rematches stands. */

import { t } from "../i18n/language.js";
import { classes } from "../ui/classes.js";
import { nameOf, PlayerName } from "../ui/player.js";
import { seriesOf } from "./standings.js";
import { isDecided } from "./terms.js";

const ROUNDS_SHOWN = 5;

/** The rounds that each player has won, in one line. */
export function SeriesScore({ room }: { room: Room }) {
  if (room.round < 2) return null;
  return (
    <div class="series">
      <span>{t("race.series")}</span>
      <ul>
        {seriesOf(room).map(({ player, wins }) => (
          <li key={player.id}>
            <bdi>{nameOf(player)}</bdi> <b>{wins}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Everyone's places in the last rounds, and the rounds that they have won. */
export function SeriesTable({ room }: { room: Room }) {
  const played = room.round - Number(!isDecided(room));
  const length = Math.min(played, ROUNDS_SHOWN);
  const rounds = Array.from({ length }, (_, column) => played - length + column + 1);
  return (
    <table class="table series-table" aria-label={t("race.series")}>
      <thead>
        <tr>
          <th scope="col" class="name">
            {t("series.places")}
          </th>
          {rounds.map((round) => (
            <th scope="col" title={t("race.round", { round })}>
              {t("series.round", { round })}
            </th>
          ))}
          <th scope="col">{t("series.wins")}</th>
        </tr>
      </thead>
      <tbody>
        {seriesOf(room).map(({ player, kind, isOwn, wins, places }) => (
          <tr key={player.id} class={classes(isOwn && "you")}>
            <td class="name">
              <PlayerName player={player} kind={kind} />
            </td>
            {rounds.map((round) => (
              <td class="muted">{places.at(round - played - 1) ?? "–"}</td>
            ))}
            <td>
              <b>{wins}</b>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
