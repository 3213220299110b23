/** A player's games and events, as the rows of a list. */

import type { ComponentChildren } from "preact";

import { formatClock, formatDay, formatTime, t } from "../i18n/language.js";
import type { EventResult, GameSummary, Rival, RunningGame } from "../protocol/index.js";
import { classes } from "../ui/classes.js";
import { ProgressBar } from "../ui/figures.js";
import { nameInText } from "../ui/player.js";

const NAMED_RIVALS = 3;

type Part = string | false | null;

/** The parts that are given, with dots between them. A line breaks only at a dot. */
function Dotted({ parts }: { parts: Part[] }) {
  return (
    <>
      {parts.filter(Boolean).map((part, index) => (
        <>
          {index > 0 && " · "}
          <span class="part">{part}</span>
        </>
      ))}
    </>
  );
}

function Badge({ isGood, children }: { isGood?: boolean; children: ComponentChildren }) {
  return <span class={classes("badge", isGood && "good")}>{children}</span>;
}

function titleOf({ day, deal, mode, variant, difficulty, event, duel }: GameSummary): Part[] {
  const number = deal !== null && t("dealNumber", { deal });
  const name = day ? `${t("nav.daily")}, ${formatDay(day)}` : number;
  return [
    event ? t("games.event") : mode === "race" && t(duel ? "duel.title" : "games.race"),
    name,
    (variant !== "freecell" || !name) && t(`variant.${variant}`),
    difficulty && t(`difficulty.${difficulty}`),
  ];
}

function against(rivals: Rival[]) {
  const names = rivals
    .slice(0, NAMED_RIVALS)
    .map(
      ({ player, kind }) => nameInText(player) + (kind === "ghost" ? ` (${t("kind.ghost")})` : ""),
    );
  const more = rivals.length - NAMED_RIVALS;
  return `${t("games.against")} ${names.join(", ")}${more > 0 ? ` ${t("games.more", { more })}` : ""}`;
}

function Description(props: { game: GameSummary; details: Part[]; children?: ComponentChildren }) {
  const { game, details, children } = props;
  return (
    <span class="stack grow game-description">
      <b>
        <Dotted parts={titleOf(game)} />
      </b>
      {game.rivals.length > 0 && <span class="muted small">{against(game.rivals)}</span>}
      <span class="muted small">
        <Dotted parts={details} />
      </span>
      {children}
    </span>
  );
}

/** In a race it is the place that counts, whether or not all cards went home. */
function Result({ game, tally }: { game: GameSummary; tally: Tally }) {
  const { mode, place, rivals, practice, struck } = game;
  if (struck) return <Badge>{t("games.struck")}</Badge>;
  if (practice) return <Badge>{t("games.practice")}</Badge>;
  if (game.undecided) return <Badge>{t("duel.undecided")}</Badge>;
  if (mode === "race" && rivals.length) {
    if (!place) return <Badge>{t("games.unplaced")}</Badge>;
    const isTied = rivals.some((rival) => rival.place === place);
    const words = t(isTied ? "games.tied" : "games.place", { place, of: rivals.length + 1 });
    return <Badge isGood={place === 1 && !isTied}>{words}</Badge>;
  }
  const isWon = tally.status === "won";
  return <Badge isGood={isWon}>{isWon ? t("status.won") : `${tally.home}/52`}</Badge>;
}

/** A running game leads to its table. The children stand beside the link. */
export function RunningRow(props: RunningGame & { children?: ComponentChildren }) {
  const { game, deal, tally, children } = props;
  const details = [
    formatTime(game.started_at),
    tally && t("moves", { count: tally.moves }),
    game.practice && t("games.practice"),
  ];
  return (
    <li>
      <a class="game-link" href={`/room/${game.room}`}>
        <Description game={{ ...game, deal }} details={details}>
          {tally && <ProgressBar tally={tally} />}
        </Description>
        <span class="button small">{t("games.resume")}</span>
      </a>
      {children}
    </li>
  );
}

/** An ended game leads to its replay, or to its duel while that is not decided. */
function GameRow({ game }: { game: GameSummary }) {
  const { room, seat, tally, time, ended_at, practice, struck } = game;
  if (!tally || !ended_at) return <RunningRow game={game} deal={null} tally={null} />;
  const isWon = tally.status === "won";
  const details = [
    formatTime(ended_at),
    t("moves", { count: tally.moves }),
    isWon && time !== null && !practice && formatClock(1000 * time),
    !isWon && game.rivals.length > 0 && `${tally.home}/52`,
  ];
  return (
    <li>
      <a
        class="game-link"
        href={game.undecided ? `/duel/${game.duel}` : `/replay/${room}?seat=${seat}`}
      >
        <Description game={game} details={details} />
        <span class="game-outcome">
          <Result game={game} tally={tally} />
          {!practice && !struck && <b title={t("games.score")}>{tally.score}</b>}
        </span>
      </a>
    </li>
  );
}

export function GameList({ games }: { games: GameSummary[] }) {
  return (
    <ul class="list">
      {games.map((game) => (
        <GameRow key={`${game.room} ${game.seat}`} game={game} />
      ))}
    </ul>
  );
}

/** Draws nothing while there are no games. */
export function GamesPanel({ title, games }: { title: string; games: GameSummary[] }) {
  if (!games.length) return null;
  return (
    <section class="panel stack">
      <h2>{title}</h2>
      <GameList games={games} />
    </section>
  );
}

function EventRow({ event, title, phase, at, entrants, rank, hosted }: EventResult) {
  const details = [
    formatTime(at),
    phase !== "ended" && t(`player.event.${phase}`),
    hosted && t("player.event.hosted"),
  ];
  return (
    <li>
      <a class="game-link" href={`/event/${event}`}>
        <span class="stack grow game-description">
          <b>
            <bdi>{title}</bdi>
          </b>
          <span class="muted small">
            <Dotted parts={details} />
          </span>
        </span>
        {rank !== null && (
          <Badge isGood={rank === 1 && phase === "ended"}>
            {t("player.event.place", { rank, entrants })}
          </Badge>
        )}
      </a>
    </li>
  );
}

/** Draws nothing while there are no events. */
export function EventsPanel({ events }: { events: EventResult[] }) {
  if (!events.length) return null;
  return (
    <section class="panel stack">
      <h2>{t("player.events")}</h2>
      <ul class="list">
        {events.map((result) => (
          <EventRow key={result.event} {...result} />
        ))}
      </ul>
    </section>
  );
}
