/** An event's standings, and one round's games, as tables. */

import type { ComponentChildren } from "preact";

import { formatClock, t } from "../i18n/language.js";
import { ReportButton } from "../moderation/report.js";
import { identity } from "../net/identity.js";
import type { EventInfo, Placing, RoundEntry, RoundGame, Standing } from "../protocol/index.js";
import type { EventView } from "../state/event.js";
import { IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { ProgressBar } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { nameInText, PlayerName } from "../ui/player.js";
import { formatPoints, hasReplays, isRunning, replayAddress, shortResult } from "./course.js";
import { mayRemove, RemoveButton } from "./hosting.js";
import { tieBreakInWords } from "./lines.js";

/** More rounds than this are left to their own tables. */
const ROUND_COLUMNS = 6;

/** The digest's lines lack what only a page of the route has. */
type StandingsLine = Standing & { games?: (RoundGame | null)[] };
type RoundLine = Placing & Partial<RoundEntry>;

const ownClass = (player: Player) => classes(player.id === identity()?.id && "you");

function Table(props: { headings: ComponentChildren; children: ComponentChildren }) {
  return (
    <table class="table">
      <thead>
        <tr>
          <th>{t("daily.rank")}</th>
          <th class="name">{t("daily.player")}</th>
          {props.headings}
          <td />
        </tr>
      </thead>
      <tbody>{props.children}</tbody>
    </table>
  );
}

/** Who has entered, before anyone has points. */
export function EntrantList({ view, entries }: { view: EventView; entries: Standing[] }) {
  return (
    <ul class="event-entrants">
      {entries.map(({ player, kind }) => (
        <li key={player.id} class={ownClass(player)}>
          <PlayerName player={player} kind={kind} />
          <RemoveButton view={view} player={player} />
        </li>
      ))}
    </ul>
  );
}

function gameInStandings(event: EventInfo, round: number, game?: RoundGame | null) {
  if (!game || isRunning(game)) return game ? "…" : "–";
  const words = shortResult(game, event);
  return hasReplays(event, round) ? <a href={replayAddress(game)}>{words}</a> : words;
}

export function StandingsTable({ view, entries }: { view: EventView; entries: StandingsLine[] }) {
  const { event } = view;
  const isDetailed = entries[0].games && event.rounds <= ROUND_COLUMNS;
  const rounds = Array.from({ length: isDetailed ? event.rounds : 0 }, (_, index) => index + 1);
  // With one round, its result is what everyone looks for, so a phone shows it too.
  const isSingle = event.rounds === 1;
  const headings = (
    <>
      {rounds.map((round) => (
        <th class={classes(!isSingle && "roomy")}>
          {isSingle ? t("event.result") : t("race.round", { round })}
        </th>
      ))}
      <th class="roomy">{t("event.wins")}</th>
      <th>{t("event.pointsHeading")}</th>
    </>
  );
  return (
    <Table headings={headings}>
      {entries.map((entry) => {
        const { rank, player, kind, points, wins, games } = entry;
        return (
          <tr key={player.id} class={ownClass(player)}>
            <td class={classes(!points && "muted")}>
              <span class="rank" data-rank={points ? rank : undefined}>
                {points ? rank : "–"}
              </span>
            </td>
            <td class="name">
              <PlayerName player={player} kind={kind} link />
            </td>
            {rounds.map((round) => (
              <td class={classes(!isSingle && "roomy small")}>
                {gameInStandings(event, round, games?.[round - 1])}
              </td>
            ))}
            <td class="roomy">{wins}</td>
            <td>
              <b>{formatPoints(points)}</b>
              <span class="tie-break">{tieBreakInWords(entry, entries)}</span>
            </td>
            <td class="tools">
              {mayRemove(view, player) ? (
                <RemoveButton view={view} player={player} />
              ) : (
                <ReportButton player={player} kind={kind} />
              )}
            </td>
          </tr>
        );
      })}
    </Table>
  );
}

interface RoundProps {
  event: EventInfo;
  round: number;
  entries: RoundLine[];
  onWatch: (player: string) => unknown;
}

function resultOf({ tally, time }: Placing) {
  return tally.status === "won" ? formatClock(Number(time) * 1000) : `${tally.home}/52`;
}

export function RoundTable({ event, round, entries, onWatch }: RoundProps) {
  const isPast = hasReplays(event, round);
  const isLive = event.pace === "live" && !isPast;
  const isScored = !isLive && entries[0].points !== undefined;
  const isWatchable = isLive && (event.entered || event.spectators === "boards");
  // A phone leaves the score out, unless it is what orders the games that were not won.
  const lost = entries.filter((game) => !isRunning(game) && game.tally.status !== "won");
  const hasTies = new Set(lost.map(resultOf)).size < lost.length;
  const scoreClass = classes(event.rank_by === "time" && !hasTies && "roomy");
  const tool = (game: RoundLine) => {
    const isReplay = isPast && !isRunning(game);
    const label = t(isReplay ? "daily.replayOf" : "event.watch", { name: nameInText(game.player) });
    if (!isReplay)
      return (
        isWatchable && (
          <IconButton icon="eye" label={label} onClick={() => onWatch(game.player.id)} />
        )
      );
    return (
      <a class="icon-button" aria-label={label} title={label} href={replayAddress(game)}>
        <Icon name="play" />
      </a>
    );
  };
  const headings = (
    <>
      <th>{t("event.result")}</th>
      <th class={scoreClass}>{t("stat.score")}</th>
      {isScored && <th>{t("event.pointsHeading")}</th>}
    </>
  );
  return (
    <Table headings={headings}>
      {entries.map((game) => (
        <tr key={game.player.id} class={ownClass(game.player)}>
          <td>
            <span class="rank" data-rank={game.place}>
              {game.place}
            </span>
          </td>
          <td class="name">
            <PlayerName player={game.player} kind={game.kind} link />
          </td>
          <td>{isRunning(game) ? <ProgressBar tally={game.tally} /> : resultOf(game)}</td>
          <td class={scoreClass}>{game.tally.score}</td>
          {isScored && (
            <td>
              <b>{formatPoints(Number(game.points))}</b>
            </td>
          )}
          <td class="tools">{tool(game)}</td>
        </tr>
      ))}
    </Table>
  );
}
