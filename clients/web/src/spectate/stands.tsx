/** A room as a spectator sees it, or a racer whose own game has ended. */

import { t } from "../i18n/language.js";
import { TimeLeft } from "../room/clocks.js";
import { RaceNews, ReactionButton } from "../room/news.js";
import { RaceSummary } from "../room/race-summary.js";
import { useComeAlong } from "../room/rematch.js";
import { SeriesScore } from "../room/series-table.js";
import { isGroup } from "../room/standings.js";
import { isDecided, isLooking, isRace, roomTitle } from "../room/terms.js";
import { useRacers } from "../state/racers.js";
import type { RoomFeed } from "../state/room.js";
import { LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Icon } from "../ui/icon.js";
import { LiveViewer } from "../viewer/viewer.js";
import { Behind } from "./behind.js";
import { DailyGuard } from "./daily-guard.js";
import { Rivalry } from "./rivalry.js";

function Facts({ feed: { room, presence } }: { feed: RoomFeed }) {
  return (
    <>
      {room.round > 1 && <span class="badge">{t("race.round", { round: room.round })}</span>}
      {room.deal !== null && (
        <span class="badge">
          {t("stat.deal")}
          <span data-stat="deal">{room.deal}</span>
        </span>
      )}
      {room.variant !== "freecell" && <span class="badge">{t(`variant.${room.variant}`)}</span>}
      {room.hidden === "race" && <span class="badge">{t("race.progressOnly")}</span>}
      <Behind room={room} />
      {presence && presence.watchers > 0 && (
        <span class="badge watchers">
          <Icon name="eye" />
          {t("watchers", { count: presence.watchers })}
        </span>
      )}
    </>
  );
}

export function Stands({ feed, query }: { feed: RoomFeed; query: URLSearchParams }) {
  const { room } = feed;
  const overlay = query.has("overlay");
  const racing = isRace(room);
  const racers = useRacers(room);
  const seated = feed.seat !== null && !overlay;
  const decided = isDecided(room);
  useComeAlong(feed, overlay, !seated && !query.has("result"));
  // This visitor followed an invitation, and came too late for a seat.
  const isLate = !seated && !isLooking(query) && room.purpose === "race" && !decided;
  return (
    <div
      class={classes("page wide stands", seated && "seated")}
      data-phase={racing && decided ? "ended" : room.phase}
    >
      <div class="stands-head">
        <h1>
          <bdi>{roomTitle(room)}</bdi>
        </h1>
        {room.ends_at !== null && room.phase === "playing" && (
          <span class="badge">
            <Icon name="clock" />
            <TimeLeft room={room} />
          </span>
        )}
        <div class="row">
          <Facts feed={feed} />
          {!seated && !overlay && room.phase === "ended" && !room.hidden && (
            <LinkButton class="small" icon="play" href={`/replay/${room.room}`}>
              {t("result.replay")}
            </LinkButton>
          )}
        </div>
        {!(decided && isGroup(room)) && <SeriesScore room={room} />}
        {!decided && <Rivalry room={room} racers={racers} />}
        {seated && racing && <ReactionButton feed={feed} />}
      </div>
      {isLate && (
        <div class="late">
          <p class="waiting">{t("stands.late")}</p>
        </div>
      )}
      {!overlay && room.hidden === "daily" && <DailyGuard feed={feed} />}
      {room.hints_off && <p class="panel guard">{t("error.hints_off.deal_in_play")}</p>}
      <div class="stands-body">
        <RaceSummary feed={feed} overlay={overlay} />
        <LiveViewer
          feed={feed}
          controls={overlay ? undefined : "timed"}
          racers={racers}
          // A podium has the chart beside it.
          charted={!(racing && decided)}
          // A finisher's own board would only take room from the others'.
          without={seated ? room.you : null}
        />
      </div>
      {racing && <RaceNews feed={feed} />}
    </div>
  );
}
