/** Everyone's progress, beside a racer's table. */

import { t } from "../i18n/language.js";
import type { RoomFeed } from "../state/room.js";
import { classes } from "../ui/classes.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { PlayerName } from "../ui/player.js";
import { RaceNews } from "./news.js";
import { StandingBadge } from "./standing-badge.js";
import { leaderOf } from "./standings.js";

function Rival({ feed, index }: { feed: RoomFeed; index: number }) {
  const { room } = feed;
  const seat = room.seats[index];
  const isOwn = index === room.you;
  const { home = 0, moves = 0, status = "playing" } = seat.tally ?? {};
  const connected = feed.isConnected(seat);
  const hasStanding = Boolean(seat.place) || status !== "playing" || !connected;
  const isRoomy = room.seats.length < 4;
  return (
    <li
      class={classes("rival", isOwn && "own", index === leaderOf(room) && "leading")}
      data-seat={index}
    >
      <div class="rival-name">
        {isOwn ? <b>{t("race.you")}</b> : <PlayerName player={seat.player} kind={seat.kind} />}
      </div>
      <div class="rival-figures">
        {!(hasStanding && isRoomy) && <b>{progressOf(seat.tally)}%</b>}
        {isRoomy && (
          <span class="rival-home" title={t("cardsHome", { count: home })}>
            {home}/52
          </span>
        )}
        {hasStanding ? (
          <StandingBadge seat={seat} connected={connected} />
        ) : (
          <span data-moves={moves}>{t("moves", { count: moves })}</span>
        )}
      </div>
      <ProgressBar tally={seat.tally} seat={index} />
    </li>
  );
}

export function Rivals({ feed }: { feed: RoomFeed }) {
  const { seats } = feed.room;
  const count = feed.presence?.watchers ?? 0;
  return (
    <>
      <ul
        class={classes("rivals", seats.length > 4 && "crowded")}
        aria-label={t("race.racers")}
        data-count={seats.length}
      >
        {seats.map((_, index) => (
          <Rival key={index} feed={feed} index={index} />
        ))}
      </ul>
      <p class="rivals-watchers">
        {count > 0 && (
          <>
            <Icon name="eye" /> {t("watchers", { count })}
          </>
        )}
      </p>
      <RaceNews feed={feed} />
    </>
  );
}
