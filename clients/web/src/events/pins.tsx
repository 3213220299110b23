/** Up to two entrants whose boards stay on show from round to round. The address names them. */

import { useState } from "preact/hooks";

import { renameAddress } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { useTracked } from "../state/answers.js";
import type { EventView } from "../state/event.js";
import { Button, IconButton } from "../ui/buttons.js";
import { isOver } from "./course.js";
import { agreesToWatch, costsTheRound, WatchedGame } from "./watching.js";

const MOST_PINS = 2;

export const pinQuery = (players: string[]) =>
  new URLSearchParams(players.map((player) => ["pin", player])).toString();

export function usePins({ event }: EventView) {
  const inAddress = () => [...new Set(new URLSearchParams(location.search).getAll("pin"))];
  const [players, setPlayers] = useState(() => inAddress().slice(-MOST_PINS));
  /** The pin that was just made, whose board is brought into view. */
  const [newest, setNewest] = useState<{ player: string; round: number | null }>();
  const [hasAgreed, setAgreed] = useState(false);
  function keep(next: string[]) {
    const query = new URLSearchParams(location.search);
    query.delete("pin");
    for (const player of next) query.append("pin", player);
    renameAddress(`${location.pathname}?${query}`.replace(/\?$/, ""));
    setPlayers(next);
  }
  /** Whoever has agreed to sit one round out for these boards is not asked at each round. */
  async function agree() {
    if (hasAgreed || !costsTheRound(event)) return true;
    const agrees = await agreesToWatch(event);
    setAgreed(agrees);
    return agrees;
  }
  const without = (player: string) => players.filter((each) => each !== player);
  return {
    players,
    mustAsk: !hasAgreed && costsTheRound(event),
    agree,
    /** A third pin takes the place of the oldest. */
    async pin(player: string) {
      if (!(await agree())) return;
      keep([...without(player), player].slice(-MOST_PINS));
      setNewest({ player, round: event.round });
    },
    isNew: (player: string) => newest?.player === player && newest.round === event.round,
    unpin: (player: string) => keep(without(player)),
  };
}

export type Pins = ReturnType<typeof usePins>;

function PinnedGame({ view, player, pins }: { view: EventView; player: string; pins: Pins }) {
  const round = view.digest?.round;
  const params = round ? { event: view.event.event, round, player } : null;
  const page = useTracked("GET /events/{event}/rounds/{round}", params).value;
  const unpin = () => pins.unpin(player);
  if (!page) return null;
  const [game] = page.entries;
  if (game) return <WatchedGame room={game.room} onClose={unpin} isChosen={pins.isNew(player)} />;
  return (
    <div class="event-watching">
      <p class="empty">{t("pins.noGame")}</p>
      <IconButton icon="close" label={t("event.stopWatching")} onClick={unpin} />
    </div>
  );
}

/** In a pause it shows the games of the round before. */
export function PinnedGames({ view, pins }: { view: EventView; pins: Pins }) {
  if (!pins.players.length || isOver(view.event)) return null;
  if (pins.mustAsk) {
    return (
      <Button icon="eye" onClick={pins.agree}>
        {t("pins.show")}
      </Button>
    );
  }
  return (
    <div class="pinned-games" data-count={pins.players.length}>
      {pins.players.map((player) => (
        <PinnedGame key={player} view={view} player={player} pins={pins} />
      ))}
    </div>
  );
}
