/** What the stands say of a race: whom it waits for, its podium, and a finisher's own result. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import type { RoomFeed } from "../state/room.js";
import { Celebration } from "../table/sheet.js";
import { Wait } from "./clocks.js";
import { Podium, RoundLinks } from "./race-podium.js";
import { ChosenRematch, RematchOffer } from "./rematch.js";
import { ResultCard } from "./result-card.js";
import { howDecided, namesOf } from "./standings.js";
import { isDecided, isRace } from "./terms.js";

function OwnResult({ feed }: { feed: RoomFeed }) {
  const { room, seat } = feed;
  const [isWinner] = useState(seat?.place === 1 && seat.tally?.status === "won");
  const why = isDecided(room)
    ? howDecided(room, !seat?.ending)
    : t(seat?.place ? "decided.others" : "decided.notYet");
  const actions = isRace(room) && (
    <>
      <p class="decided small">{why}</p>
      <RematchOffer feed={feed} />
    </>
  );
  const more = isRace(room) && (
    <>
      <ChosenRematch feed={feed} />
      {isDecided(room) && <RoundLinks room={room} />}
    </>
  );
  return (
    <div class="own-result">
      <ResultCard room={room} seat={room.you!} actions={actions} more={more} />
      {isWinner && <Celebration />}
    </div>
  );
}

export function RaceSummary({ feed, overlay }: { feed: RoomFeed; overlay: boolean }) {
  const { room } = feed;
  const seat = overlay ? null : feed.seat;
  const away = isDecided(room) ? [] : room.seats.filter(({ away_until }) => away_until);
  return (
    <div class="summary">
      {away.length > 0 && (
        <Wait until={away[0].away_until}>
          {t("race.waitingForAway", { names: namesOf(away.map(({ player }) => player)) })}
        </Wait>
      )}
      {isRace(room) && isDecided(room) && (
        <Podium room={room} explained={!seat} overlay={overlay} />
      )}
      {seat?.tally && seat.tally.status !== "playing" && <OwnResult feed={feed} />}
    </div>
  );
}
