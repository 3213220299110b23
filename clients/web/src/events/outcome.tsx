/** How the event has gone for the viewer: their round, their rank, a heat's day, a challenge. */

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import type { EventInfo } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import type { EventView } from "../state/event.js";
import type { RoomFeed } from "../state/room.js";
import { LinkButton } from "../ui/buttons.js";
import { formatPoints, type Game, isOver, isRunning, shortResult } from "./course.js";
import { namesInWords } from "./lines.js";
import { compareGames } from "./order.js";
import { PAGE_SIZE } from "./results.js";

export function OwnOutcome({ view, room }: { view: EventView; room: RoomFeed | null }) {
  const { event, digest, own } = view;
  const ended = own && !isRunning(own) ? own : null;
  const you = digest?.you;
  const wonLate = room?.seat?.counted && room.seat.tally?.status === "won";
  return (
    <p class="event-own">
      {wonLate && <span>{t("event.lateWin")}</span>}
      {ended && (event.phase !== "ended" || event.rounds === 1) && (
        <span>
          {t(ended.tally.status === "won" ? "event.ownWin" : "event.ownEnd", {
            round: Number(digest?.round),
            result: shortResult(ended, event),
          })}
        </span>
      )}
      {/* A challenge's own lines say how its game compares with the one to beat. */}
      {you && you.points > 0 && (isOver(event) || ended || event.paused) && !isAlone(view) && (
        <span>
          {t(event.phase === "ended" ? "event.finalRank" : "event.ownRank", {
            rank: you.rank,
            total: digest.total,
            points: formatPoints(you.points),
          })}
        </span>
      )}
    </p>
  );
}

const isAlone = ({ event, entrants }: EventView) => event.to_beat !== null && entrants === 1;

/** A game on the day's deal is also the player's ranked attempt, with a score and a day's rank. */
export function DayOutcome({ view: { event, own } }: { view: EventView }) {
  const day = own && !isRunning(own) ? event.day : null;
  const board = useTracked("GET /daily/{day}/leaderboard", day ? { day, limit: 1 } : null).value;
  if (!own || !board) return null;
  const { you, total } = board;
  if (!you) {
    return own.tally.status !== "playing" ? null : (
      <LinkButton class="primary large" href={`/room/${own.room}`}>
        {t("event.ownGame")}
      </LinkButton>
    );
  }
  return (
    <>
      <p class="event-own">
        {t("stat.score")}: {you.tally.score} · {t("result.rank", { rank: you.rank, total })}
      </p>
      <div class="row centre">
        <LinkButton href={`/daily?day=${day}`} icon="trophy">
          {t("daily.leaderboard")}
        </LinkButton>
        <LinkButton href={`/review/${you.room}/${you.seat}`} icon="chart">
          {t("result.review")}
        </LinkButton>
      </div>
    </>
  );
}

function targetInWords(game: Game, event: EventInfo) {
  const { status, home, score } = game.tally;
  if (status !== "won") return t("event.toBeat.home", { home });
  if (event.rank_by === "score") return t("event.toBeat.score", { score });
  return t("event.toBeat.time", { time: shortResult(game, event) });
}

/** What there is to beat in a challenge, whether the viewer has beaten it, and who is ahead. */
export function ChallengeOutcome({ view: { event } }: { view: EventView }) {
  // The table of results tracks the same page, so this costs no request of its own.
  const params = { event: event.event, offset: 0, limit: PAGE_SIZE };
  const { entries = [], you } = useTracked("GET /events/{event}/standings", params).value ?? {};
  const ended = entries.filter(({ games: [game] }) => game && !isRunning(game));
  const rival = ended.find(({ player }) => player.id !== identity()?.id);
  const target = event.to_beat ?? rival?.games[0];
  const own = you?.games[0];
  const order = target && own && !isRunning(own) ? compareGames(own, target, event.rank_by) : null;
  const leaders = ended.filter(({ rank }) => rank === ended[0].rank).map(({ player }) => player);
  return (
    <p class="event-own">
      {target && <span>{targetInWords(target, event)}</span>}
      {order !== null && (
        <span>{t(`event.toBeat.${order < 0 ? "beaten" : order ? "missed" : "equalled"}`)}</span>
      )}
      {ended.length > 1 && (
        <span>
          {t(event.phase === "ended" ? "event.wonBy" : "event.ledBy", {
            names: namesInWords(leaders),
          })}
        </span>
      )}
    </p>
  );
}
