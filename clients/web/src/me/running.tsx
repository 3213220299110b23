/** A player's games in progress. */

import { t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { socket } from "../net/socket.js";
import type { GameSummary, RunningGame } from "../protocol/index.js";
import { useOnChange } from "../state/lifetime.js";
import { useFetchedPages } from "../state/pages.js";
import { tabHidden } from "../state/visibility.js";
import { IconButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { Pager } from "../ui/pager.js";
import { RunningRow } from "./rows.js";

const PAGE_SIZE = 5;

function costOfGivingUp({ game, tally }: RunningGame) {
  if (game.ranked) return t("games.dismissRanked");
  const isUntouched = tally?.moves === 0 && tally.undos === 0 && game.mode === "solo";
  const isFree = !game.event && (isUntouched || game.practice);
  return t(isFree ? "games.dismissFree" : "games.dismissText");
}

async function giveUp(running: RunningGame) {
  if (!(await confirmed(t("games.dismissAsk"), costOfGivingUp(running), t("games.resign")))) return;
  const { room, seat } = running.game;
  try {
    const { seats } = await socket.request({ t: "join", room });
    await socket.request({ t: "play", room, seq: seats[seat].seq + 1, move: "resign" });
  } catch (error) {
    if (!failedWith(error, "game_over")) throw error;
  } finally {
    socket.send({ t: "leave", room });
  }
}

/**
 * Each row's progress costs a worker a snapshot, so the list is not tracked. It is read again when
 * a game begins or ends, and when the tab or its connection comes back.
 */
function Panel({ rooms }: { rooms: string }) {
  const pages = useFetchedPages("GET /me/running", {}, PAGE_SIZE);
  const isAway = tabHidden.value || socket.status === "offline";
  useOnChange(() => isAway || pages.reload(), [rooms, isAway]);
  if (!pages.value?.games.length) return null;
  return (
    <section class="panel stack running-games">
      <h2>
        <Icon name="clock" />
        {t("games.running")}
      </h2>
      <ul class="list">
        {pages.value.games.map((running) => (
          <RunningRow key={running.game.room} {...running}>
            <IconButton
              icon="close"
              label={t("games.dismiss")}
              onClick={() => giveUp(running).then(pages.reload)}
            />
          </RunningRow>
        ))}
      </ul>
      <Pager {...pages} />
    </section>
  );
}

/** `running` is the list in the player's tracked record. With none, nothing is asked or drawn. */
export function RunningGames({ running }: { running: GameSummary[] }) {
  return running.length ? <Panel rooms={running.map(({ room }) => room).join()} /> : null;
}
