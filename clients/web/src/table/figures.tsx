/** The title and the figures beside the cards. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { formatClock, t } from "../i18n/language.js";
import { TimeLeft } from "../room/clocks.js";
import { difficultyOf } from "../room/start.js";
import { runLimit } from "../rules/moves.js";
import { useNow } from "../state/lifetime.js";
import type { TableFeed } from "./feed.js";
import type { Table } from "./table.js";

/** How long before the day's close the player is told, latest first. */
const WARNING_MINUTES = [1, 5, 15];

function Stat({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div class={`stat ${name}`}>
      <dt>{t(`stat.${name}`)}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** What sets a game apart from an ordinary one, in words. */
function gameLabel({ room, seat, local }: TableFeed) {
  if (room.purpose === "practice") return t("table.practice");
  if (room.day) return t(seat?.ranked ? "game.ranked" : "game.unranked");
  if (local) return room.deal && t("offline.label");
  const difficulty = difficultyOf(room);
  return difficulty && t(`difficulty.${difficulty}`);
}

export function TableTitle({ feed }: { feed: TableFeed }) {
  const { day, deal, variant } = feed.room;
  const label = gameLabel(feed);
  return (
    <div class="table-title">
      <h1>{t(day ? "dailyGame" : deal === null ? "learn.title" : `variant.${variant}`)}</h1>
      {label && <span class="badge">{label}</span>}
    </div>
  );
}

function Elapsed({ feed: { room, seat } }: { feed: TableFeed }) {
  const isRunning = typeof seat?.time !== "number";
  const now = useNow(isRunning ? 250 : null);
  return (
    <Stat name="elapsed">
      <span class="clock" role="timer">
        {formatClock(isRunning ? now - Number(room.starts_at) : seat.time! * 1000)}
      </span>
    </Stat>
  );
}

/** Shows, and says, when the day's close is about to end a ranked attempt. */
function Closing({ table, closesAt }: { table: Table; closesAt: number }) {
  const left = closesAt - useNow(250);
  const warning = WARNING_MINUTES.find((minutes) => left <= minutes * 60_000);
  useLayoutEffect(() => {
    const count = Math.max(1, Math.ceil(left / 60_000));
    if (warning) table.voice.say(t("table.closing", { count }), "warning");
  }, [warning]);
  if (!warning) return null;
  return (
    <Stat name="closing">
      <span class="clock hurry" role="timer">
        {formatClock(left)}
      </span>
    </Stat>
  );
}

export function Figures({ table }: { table: Table }) {
  const { room, seat } = table.feed;
  const { board, variant, tally } = table.seat.game;
  const isLimited = room.mode === "race" || (room.purpose === "event" && room.ends_at !== null);
  const closesAt = (seat?.ranked && tally.status === "playing" && room.closes_at) || Infinity;
  return (
    <dl class="stats">
      {room.deal !== null && (
        <Stat name="deal">
          <span data-stat="deal">{room.deal}</span>
        </Stat>
      )}
      <Stat name="score">
        <span data-stat="score">{tally.score}</span>
      </Stat>
      <Stat name="moves">
        <span data-stat="moves">{tally.moves}</span>
      </Stat>
      <Stat name="limit">
        <span data-stat="limit">{runLimit(variant, board, false)}</span>
        {board.columns.some((column) => !column.length) && (
          <small title={t("table.emptyLimit")}>
            <span class="unseen">{t("table.emptyLimit")}</span>
            <span data-stat="limit-empty">{runLimit(variant, board, true)}</span>
          </small>
        )}
      </Stat>
      {isLimited && (
        <Stat name="time">
          <TimeLeft room={room} />
        </Stat>
      )}
      {closesAt < (room.ends_at ?? Infinity) && <Closing table={table} closesAt={closesAt} />}
      {!isLimited && room.starts_at && !room.options.untimed && <Elapsed feed={table.feed} />}
    </dl>
  );
}
