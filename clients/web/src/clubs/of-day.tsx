/** Where the player stands on a day in each of their clubs, with their mates' games as ghosts. */

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { useTracked } from "../state/answers.js";
import { LinkButton } from "../ui/buttons.js";
import { PlayerName } from "../ui/player.js";

/** A `panel` has a heading, and also offers the ghosts. A player with no club sees nothing. */
export function ClubsOfDay({ day, panel = false }: { day: string; panel?: boolean }) {
  const clubs = useTracked("GET /daily/{day}/clubs", identity() && { day }).value?.clubs;
  if (!clubs?.length) return null;
  return (
    <section class={panel ? "panel stack day-clubs" : "stack tight day-clubs"}>
      {panel && <h2>{t("clubs.yours")}</h2>}
      {clubs.map(({ club, name, played, place, mates }) => (
        <div key={club} class="stack tight">
          <p>
            <a href={`/club/${club}`}>
              <bdi>{name}</bdi>
            </a>
            {": "}
            {place
              ? t("clubs.dayPlace", { place, played })
              : t("clubs.dayPlayed", { count: played })}
          </p>
          {panel && mates.length > 0 && (
            <div class="row">
              {mates.map(({ player, room, seat }) => (
                <LinkButton key={player.id} class="quiet" href={`/race?ghost=${room}&seat=${seat}`}>
                  <PlayerName player={player} kind="ghost" />
                </LinkButton>
              ))}
            </div>
          )}
        </div>
      ))}
    </section>
  );
}
