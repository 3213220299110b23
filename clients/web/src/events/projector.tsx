/** An event for a room full of people. They can see it, so it shows live boards only when asked. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { askUntilDone } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { LocalLinkNote } from "../ui/local-link.js";
import { api } from "../net/api.js";
import { socket } from "../net/socket.js";
import type { EventInfo, RoundEntry } from "../protocol/index.js";
import { RecordedBoards } from "../spectate/live-boards.js";
import { useTracked } from "../state/answers.js";
import type { EventView } from "../state/event.js";
import { useLifetime } from "../state/lifetime.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { PlayerName } from "../ui/player.js";
import { QrCode } from "../ui/qr.js";
import { EventClock } from "./clock.js";
import {
  dealsInWords,
  eventAddress,
  eventTitle,
  formatPoints,
  headline,
  isOver,
  isRunning,
  shortResult,
  stageOf,
} from "./course.js";
import { HostControls } from "./hosting.js";
import { tieBreakInWords } from "./lines.js";
import { PinnedGames, type Pins, usePins } from "./pins.js";
import { EventPodium } from "./podium.js";
import { Ranking } from "./ranking.js";
import { Wait } from "./status.js";
import { agreesToWatch, LeadingGame } from "./watching.js";

const NAMES_SHOWN = 36;
const TOOLS_MILLISECONDS = 3000;
const LAST_FRAME_MILLISECONDS = 2000;

function WayIn({ event }: { event: EventInfo }) {
  const address = eventAddress(event);
  return (
    <div class="projector-link">
      <LocalLinkNote />
      <QrCode path={address} />
      <p>
        <b>{t("event.scan")}</b>
        {linkTo(address).split("//")[1]}
      </p>
    </div>
  );
}

function Entrants({ view: { event, entrants } }: { view: EventView }) {
  const params = { event: event.event, limit: NAMES_SHOWN };
  const { total = 0, entries = [] } =
    useTracked("GET /events/{event}/standings", params).value ?? {};
  return (
    <section>
      <h2>
        {t("event.entrants", { count: entrants })} · {dealsInWords(event)}
      </h2>
      <ul class="projector-names">
        {entries.map(({ player, kind }) => (
          <li key={player.id}>
            <PlayerName player={player} kind={kind} />
          </li>
        ))}
        {total > entries.length && <li>{t("event.andMore", { more: total - entries.length })}</li>}
      </ul>
    </section>
  );
}

function Standings({ view: { digest, entrants } }: { view: EventView }) {
  const top = digest?.top.filter(({ points }) => points > 0) ?? [];
  const lines = top.map((line) => ({
    ...line,
    place: line.rank,
    share: (100 * line.points) / top[0].points,
    figure: formatPoints(line.points),
    note: tieBreakInWords(line, top),
  }));
  const heading = `${t("event.standings")} · ${t("event.entrants", { count: entrants })}`;
  return <Ranking heading={heading} lines={lines} />;
}

interface SceneProps {
  view: EventView;
  hasBoards: boolean;
  pins: Pins;
}

function Round({ view, hasBoards, pins }: SceneProps) {
  const { event, digest } = view;
  const ofRound = digest?.round === event.round ? digest : null;
  const { leaders = [], finishers = [], playing = 0, dealt = 0 } = ofRound ?? {};
  const lines = leaders.map((game) => {
    const share = progressOf(game.tally);
    const figure = isRunning(game) ? `${share}%` : shortResult(game, event);
    return { ...game, share, figure, won: game.tally.status === "won" };
  });
  return (
    <>
      <Ranking heading={t("event.stillPlaying", { playing, dealt })} lines={lines} />
      <aside>
        {hasBoards && !pins.players.length && <LeadingGame key={event.round} view={view} />}
        {hasBoards && <PinnedGames view={view} pins={pins} />}
        {finishers.length > 0 && (
          <div class="finishers">
            <h2>
              <Icon name="flag" /> {t("event.finishers")}
            </h2>
            <ul>
              {finishers.map((game) => (
                <li key={game.room}>
                  <PlayerName player={game.player} kind={game.kind} />
                  <b>{shortResult(game, event)}</b>
                </li>
              ))}
            </ul>
          </div>
        )}
        <Wait view={view} />
        {!hasBoards && <WayIn event={event} />}
      </aside>
    </>
  );
}

/** The last round's best game, played fast enough to end within the pause. */
function BestGame({ event }: { event: EventInfo }) {
  const round = Number(event.round) - 1;
  const [best, setBest] = useState<{ game: RoundEntry; room: Room; within: number }>();
  useLifetime((signal) => {
    void askUntilDone(signal, async () => {
      const params = { event: event.event, round, limit: 1 };
      const [game] = (await api("GET /events/{event}/rounds/{round}", { params, signal })).entries;
      if (!game) return true;
      const room = await api("GET /rooms/{room}", { params: { room: game.room }, signal });
      // The game's moves are hidden for a moment after its round.
      if (!room.seats[game.seat].commands?.length) return false;
      const left = Number(event.round_starts_at) - socket.now() - LAST_FRAME_MILLISECONDS;
      setBest({ game, room, within: Math.max(LAST_FRAME_MILLISECONDS, left) });
      return true;
    });
  }, []);
  if (!best) return <WayIn event={event} />;
  return (
    <>
      <h2>{t("event.bestGame", { round, result: shortResult(best.game, event) })}</h2>
      <RecordedBoards room={best.room} within={best.within} />
    </>
  );
}

function Scene({ view, hasBoards, pins }: SceneProps) {
  const { event } = view;
  const stage = stageOf(event);
  if (stage === "cancelled") return null;
  if (stage === "round") return <Round view={view} hasBoards={hasBoards} pins={pins} />;
  const isBefore = stage === "waiting" || (stage === "pause" && event.round === 1);
  return (
    <>
      {isBefore ? <Entrants view={view} /> : <Standings view={view} />}
      <aside>
        {isOver(event) ? (
          <EventPodium view={view} />
        ) : stage === "pause" && !isBefore ? (
          <BestGame key={event.round} event={event} />
        ) : (
          <WayIn event={event} />
        )}
      </aside>
    </>
  );
}

/** Pinned boards show in every round without being asked for, and so with `boards` does the leader's. */
export function Projector({ view, boards = false }: { view: EventView; boards?: boolean }) {
  const { event } = view;
  const pins = usePins(view);
  const hasPins = pins.players.length > 0;
  /** The round whose boards have been asked for. */
  const [asked, setAsked] = useState<number | "all" | null>(boards || hasPins ? "all" : null);
  const mayShowBoards =
    stageOf(event) === "round" && event.spectators === "boards" && !event.daily && !event.entered;
  const hasBoards = mayShowBoards && (asked === "all" || asked === event.round);
  const toggleBoards = async () => {
    if (hasBoards) setAsked(null);
    else if (hasPins) setAsked("all");
    else if (await agreesToWatch(event)) setAsked(event.round);
  };

  const [isPointed, setPointed] = useState(true);
  const resting = useRef(0);
  const showTools = () => {
    setPointed(true);
    clearTimeout(resting.current);
    resting.current = setTimeout(() => setPointed(false), TOOLS_MILLISECONDS);
  };
  useLayoutEffect(showTools, []);
  return (
    <div
      class={classes("projector felt", isPointed && "pointed")}
      onPointerMove={showTools}
      onPointerDown={showTools}
      onFocusIn={showTools}
    >
      <header>
        <div>
          <h1>
            <bdi>{eventTitle(event)}</bdi>
          </h1>
          <p role="status">{headline(event)}</p>
        </div>
        <EventClock event={event} />
      </header>
      <div class={classes("projector-scene", hasBoards && pins.players.length > 1 && "two-boards")}>
        <Scene view={view} hasBoards={hasBoards} pins={pins} />
      </div>
      <div class="row projector-tools">
        <HostControls view={view} />
        {mayShowBoards && (
          <Button icon="eye" onClick={toggleBoards}>
            {t(hasBoards ? "event.hideBoards" : hasPins ? "pins.show" : "event.showBoards")}
          </Button>
        )}
        <LinkButton href={eventAddress(event)}>{t("event.openPage")}</LinkButton>
      </div>
    </div>
  );
}
