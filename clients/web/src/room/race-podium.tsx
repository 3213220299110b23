/** A decided race: places, changes of rating, and everyone's progress over time. */

import { t } from "../i18n/language.js";
import { ReportButton } from "../moderation/report.js";
import { ChallengeIcon } from "../race/challenge.js";
import { Rating } from "../race/figures.js";
import { RaceChart } from "../study/race-chart.js";
import { useTracked } from "../state/answers.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Icon } from "../ui/icon.js";
import { PlayerName } from "../ui/player.js";
import { copyText } from "../ui/share.js";
import { SeriesTable } from "./series-table.js";
import {
  byPlace,
  howDecided,
  isGroup,
  resultInWords,
  roundAddress,
  standingsText,
} from "./standings.js";

const STEPS = 3;

export function RoundLinks({ room }: { room: Room }) {
  const { previous, rematch, round } = room;
  const isPinned = location.search.includes("result");
  return (
    <>
      {previous && (
        <LinkButton class="small" icon="previous" href={roundAddress(previous)}>
          {t("race.round", { round: round - 1 })}
        </LinkButton>
      )}
      <Button class="small" icon="copy" onClick={() => copyText(standingsText(room))}>
        {t("podium.copy")}
      </Button>
      {!isPinned && (
        <LinkButton class="small" href={roundAddress(room.room)}>
          {t("podium.link")}
        </LinkButton>
      )}
      {isPinned && rematch && (
        <LinkButton class="small" href={roundAddress(rematch)}>
          {t("race.round", { round: round + 1 })}
          <Icon name="next" />
        </LinkButton>
      )}
    </>
  );
}

/** `explained` adds why the race came out so, and its links. A racer has those on their own card. */
export function Podium({
  room,
  explained,
  overlay,
}: {
  room: Room;
  explained: boolean;
  overlay: boolean;
}) {
  const ratings = useTracked("GET /rooms/{room}/ratings", room.rated ? { room: room.room } : null);
  const seats = byPlace(room);
  // Those who share a place are shown alike: all on steps, or all in the list below them.
  const firstListed = seats[STEPS]?.place ?? Infinity;
  // The chart is drawn again when a game ends, a name changes, or more may be seen.
  const chartVersion = [
    room.hidden,
    ...seats.map(({ player, tally }) => player.name + tally?.status),
  ].join();
  return (
    <section class="panel podium-panel" aria-label={t("podium.title")}>
      <div class="stack">
        <ol class="podium" data-count={seats.length}>
          {seats.map((seat) => {
            const { player, kind } = seat;
            const [index, place] = [room.seats.indexOf(seat), Number(seat.place)];
            const isPlaying = seat.tally?.status === "playing";
            const change = ratings.value?.changes.find((each) => each.player === player.id);
            return (
              <li
                key={index}
                class={classes(`series-${index}`, place >= firstListed && "listed")}
                data-seat={index}
                data-rank={place}
              >
                <div class="podium-who">
                  <PlayerName player={player} kind={kind} link />
                  <span class="podium-figures muted small">
                    {isPlaying && !seat.counted ? t("podium.playsOn") : resultInWords(seat)}
                    {!overlay && <ChallengeIcon player={player} kind={kind} />}
                    {!overlay && (
                      <ReportButton
                        player={player}
                        kind={kind}
                        room={isPlaying ? undefined : room.room}
                      />
                    )}
                  </span>
                  {change && <Rating {...change} />}
                </div>
                <div class="podium-step" role="img" aria-label={t("seat.place", { place })}>
                  {place}
                </div>
              </li>
            );
          })}
        </ol>
        {explained && <p class="decided small">{howDecided(room)}</p>}
        {room.round > 1 && isGroup(room) && <SeriesTable room={room} />}
      </div>
      <RaceChart room={room.room} version={chartVersion} />
      {explained && !overlay && (
        <div class="row centre podium-links">
          <RoundLinks room={room} />
        </div>
      )}
    </section>
  );
}
