/** The rivals that are always there: three bots, and the ghost of a recent win. */

import { DAY_MILLISECONDS, dayAt } from "../daily/days.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import type { GameFields } from "../room/deal-fields.js";
import { startGame } from "../room/start.js";
import { useTask } from "../state/answers.js";
import { Button } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { PlayerName } from "../ui/player.js";

const PACES = ["relaxed", "steady", "swift"] as const;

/** Another person's recent win. It is never on today's deal, whose ranked attempt it would spend. */
async function findGhost(signal: AbortSignal) {
  const isOther = ({ id, deleted }: Player) => !deleted && id !== identity()?.id;
  const { recent } = await api("GET /rooms", { signal });
  let wins = recent
    .filter(({ day, variant, players }) => !day && variant === "freecell" && players.every(isOther))
    .flatMap(({ room, players, kinds, homes }) =>
      players.flatMap((player, seat) =>
        kinds[seat] === "human" && homes[seat] === 52 ? [{ room, seat, player }] : [],
      ),
    );
  if (!wins.length) {
    // Yesterday may still be open, and so hidden.
    const params = { day: dayAt(socket.now() - 2 * DAY_MILLISECONDS) };
    const { entries } = await api("GET /daily/{day}/leaderboard", { params, signal });
    wins = entries.filter(({ tally, player }) => tally.status === "won" && isOther(player));
  }
  return wins.at(Math.floor(Math.random() * wins.length));
}

export function StandIns() {
  const { value: ghost } = useTask("ghost", findGhost);
  const race = (rival: Partial<GameFields>) =>
    startGame({ mode: "race", ...rival }, { ready: true });
  return (
    <section class="panel stack">
      <h2>
        <Icon name="bot" />
        {t("race.bots")}
      </h2>
      <p class="muted">{t("race.botsText")}</p>
      <div class="row paces">
        {PACES.map((bot) => (
          <Button onClick={() => race({ bot })}>{t(`pace.${bot}`)}</Button>
        ))}
        {ghost && (
          <Button onClick={() => race({ ghost: { room: ghost.room, seat: ghost.seat } })}>
            <PlayerName player={ghost.player} kind="ghost" />
          </Button>
        )}
      </div>
    </section>
  );
}
