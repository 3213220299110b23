/** A bot or a ghost, for someone whom a quick match keeps waiting. */

import { DAY_MILLISECONDS, dayAt } from "../daily/days.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { GameFields } from "../room/deal-fields.js";
import { useTask } from "../state/answers.js";
import { Button } from "../ui/buttons.js";
import { PlayerName } from "../ui/player.js";

export const PACES = ["relaxed", "steady", "swift"] as const;

/** A person's recent win: on today's deal for a daily match, and otherwise on any other. */
async function findGhost(daily: boolean, signal: AbortSignal) {
  let wins: { room: string; seat: number; player: Player }[] = [];
  if (!daily) {
    const { recent } = await api("GET /rooms", { signal });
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
    const today = (await api("GET /daily", { signal })).day;
    // Yesterday may still be open, and so hidden.
    const params = { day: daily ? today : dayAt(Date.parse(today) - 2 * DAY_MILLISECONDS) };
    const { clubs } = await api("GET /daily/{day}/clubs", { params, signal });
    const mate = clubs.flatMap(({ mates }) => mates).find(({ tally }) => tally.status === "won");
    if (mate) return mate;
    const { entries } = await api("GET /daily/{day}/leaderboard", { params, signal });
    wins = entries.filter(({ tally }) => tally.status === "won");
  }
  return wins.at(Math.floor(Math.random() * wins.length));
}

export function OtherRivals({
  daily,
  onChoose,
}: {
  daily: boolean;
  onChoose: (fields: GameFields) => unknown;
}) {
  const { value: ghost } = useTask("ghost", (signal) => findGhost(daily, signal));
  return (
    <>
      <p>{t("match.offer")}</p>
      <div class="row centre">
        {PACES.map((bot) => (
          <Button
            icon="bot"
            onClick={() => onChoose({ mode: "race", bot, deal: daily ? "daily" : undefined })}
          >
            {t(`pace.${bot}`)}
          </Button>
        ))}
      </div>
      {ghost && (
        <Button
          onClick={() => onChoose({ mode: "race", ghost: { room: ghost.room, seat: ghost.seat } })}
        >
          <PlayerName player={ghost.player} kind="ghost" />
        </Button>
      )}
      <p class="muted small">{t("match.stillLooking")}</p>
    </>
  );
}
