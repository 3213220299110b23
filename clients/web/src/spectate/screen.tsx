/** The TV's picture: a caption over a live room's viewer, or over an exhibition's. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { explain, formatClock, t } from "../i18n/language.js";
import { shownAt } from "../room/delay.js";
import { SeriesScore } from "../room/series-table.js";
import { winnerOf } from "../room/standings.js";
import { isDecided, isRace } from "../room/terms.js";
import type { Channel, Programme } from "../state/channel.js";
import { useNow } from "../state/lifetime.js";
import { useRacers } from "../state/racers.js";
import type { RoomFeed } from "../state/room.js";
import { Icon } from "../ui/icon.js";
import { isolated, nameInText } from "../ui/player.js";
import { Recording } from "../viewer/recording.js";
import { PlayButton } from "../viewer/transport.js";
import { usePlayback } from "../viewer/use-playback.js";
import { LiveViewer, Viewer } from "../viewer/viewer.js";
import { Behind } from "./behind.js";
import { hasFreeSeat, isLive, raceName, Shelf } from "./listing.js";
import { Rivalry } from "./rivalry.js";

// Bots think as long as people do, which is dull to watch.
const EXHIBITION_WAIT_MILLISECONDS = 1500;
const LOBBIES_SHOWN = 4;

function headline(room: Room) {
  if (room.phase === "lobby") return t("tv.lobby");
  // A game that is played alone has a place too, which is no win over anybody.
  const winner = isRace(room) && winnerOf(room);
  if (winner) return t("tv.winner", { name: nameInText(winner.player) });
  if (isRace(room) && isDecided(room)) return t("decided.draw");
  const hidden = room.phase === "playing" && !room.seats.some(({ board }) => board);
  const { title } = room.options;
  const deal = room.deal && t("dealNumber", { deal: room.deal });
  const round = (room.round > 1 || room.event) && t("race.round", { round: room.round });
  return [title && isolated(title), round, deal, raceName(room), hidden && t("tv.progressOnly")]
    .filter(Boolean)
    .join(" · ");
}

function Clock({ room }: { room: Room }) {
  const { phase, starts_at, ends_at } = room;
  const now = useNow(250);
  if (phase === "countdown" && starts_at) {
    const seconds = Math.max(1, Math.ceil((starts_at - now) / 1000));
    return <span role="timer">{t("tv.startsIn", { seconds })}</span>;
  }
  if (phase !== "playing" || !ends_at) return null;
  return (
    <span role="timer">
      <Icon name="clock" />
      {formatClock(ends_at - shownAt(room, now))} <Behind room={room} />
    </span>
  );
}

export function Caption(props: {
  badge?: string | false;
  text: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="tv-caption">
      {props.badge && <span class="badge">{props.badge}</span>}
      <p class="grow" role="status">
        {props.text}
      </p>
      <div class="row details small">{props.children}</div>
    </div>
  );
}

export function Live({ feed, overlay }: { feed: RoomFeed; overlay?: boolean }) {
  const { room, presence } = feed;
  const racers = useRacers(room);
  return (
    <div class="tv" data-programme="live" data-room={feed.id}>
      <Caption badge={isLive(room) && t("tv.live")} text={headline(room)}>
        <SeriesScore room={room} />
        {!isDecided(room) && <Rivalry room={room} racers={racers} />}
        <Clock room={room} />
        {presence && (
          <span>
            <Icon name="eye" />
            {t("watchers", { count: presence.watchers })}
          </span>
        )}
        {!overlay && <a href={`/room/${feed.id}?watch`}>{t("tv.openRoom")}</a>}
      </Caption>
      <LiveViewer feed={feed} controls={overlay ? undefined : "timed"} racers={racers} charted />
    </div>
  );
}

function Exhibition({ programme, isIdle }: { programme: Programme; isIdle: boolean }) {
  const playback = usePlayback(
    programme,
    () => Recording.ofRoom(programme.exhibition!),
    (made) => {
      made.longestWait = EXHIBITION_WAIT_MILLISECONDS;
      made.play();
    },
  );
  const isOver = playback.isAtPresent;
  useLayoutEffect(() => {
    if (isOver) programme.decidedAt = performance.now();
  }, [isOver]);
  return (
    <div class="tv" data-programme="exhibition">
      <Caption
        badge={t("tv.exhibition")}
        text={t(isIdle ? "tv.exhibitionIdle" : "tv.exhibitionWhy")}
      >
        {!isOver && <PlayButton playback={playback} />}
      </Caption>
      <Viewer playback={playback} />
    </div>
  );
}

export function Screen({ channel, overlay }: { channel: Channel; overlay?: boolean }) {
  const [programme, error] = [channel.programme.value, channel.error.value];
  const feed = programme?.feed;
  if (feed) return <Live key={feed.id} feed={feed} overlay={overlay} />;
  const isIdle = Boolean(channel.listed.value?.some(isLive));
  const waiting = channel.listed.value?.filter(hasFreeSeat).slice(0, LOBBIES_SHOWN) ?? [];
  if (programme) {
    return (
      <>
        <Shelf name="lobbies" rooms={waiting} />
        <Exhibition programme={programme} isIdle={isIdle} />
      </>
    );
  }
  return (
    <div class="tv" data-programme="none">
      <Caption text={error ? explain(error) : ""} />
    </div>
  );
}
