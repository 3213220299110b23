/** A room's ended games, best first, with what can be done with each. */

import { useState } from "preact/hooks";

import { closeOf } from "../daily/days.js";
import { t } from "../i18n/language.js";
import { ReportButton } from "../moderation/report.js";
import { socket } from "../net/socket.js";
import { StandingBadge } from "../room/standing-badge.js";
import { useTracked } from "../state/answers.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { nameOf, PlayerName } from "../ui/player.js";
import { hasEnded } from "../viewer/recording.js";
import { CompareOffers } from "./compare.js";
import { CopyGameButton, resultLine } from "./study.js";

/** Whether this viewer may ask for the par and reviews. */
export const mayStudy = (room: Room) =>
  room.phase === "ended" || hasEnded(room.seats[room.you ?? -1]);

/** The server makes a challenge only of a whole, timed game, on a deal that nobody has yet to play. */
function useMayChallenge({ purpose, options, day, event }: Room) {
  const held = useTracked("GET /events/{event}", event ? { event } : null).value;
  const isOpen = (day && closeOf(day) > socket.now()) || (event && held?.phase !== "ended");
  return purpose !== "practice" && !options.untimed && !isOpen;
}

function EndedGame({ room, index }: { room: Room; index: number }) {
  const seat = room.seats[index];
  const { deal, variant } = room;
  const [isComparing, setComparing] = useState(false);
  const game = `${room.room}&seat=${index}`;
  const [isRace, isPractice] = [room.mode === "race", room.purpose === "practice"];
  // In a race, each row would otherwise have the same offer.
  const challenges = useMayChallenge(room) && (!isRace || index === room.you);
  return (
    <li class={`series-${index}`} data-seat={index}>
      <div class="row">
        {isRace && <span class="swatch" />}
        <PlayerName player={seat.player} kind={seat.kind} link />
        {isRace && <StandingBadge seat={seat} connected />}
        <ReportButton player={seat.player} room={room.room} kind={seat.kind} />
      </div>
      <p class="tally-line small">{resultLine(seat.tally!)}</p>
      <div class="row" role="group" aria-label={nameOf(seat.player)}>
        {seat.commands && mayStudy(room) && (
          <LinkButton class="small primary" icon="chart" href={`/review/${room.room}/${index}`}>
            {t("review.title")}
          </LinkButton>
        )}
        {seat.commands && mayStudy(room) && (
          <Button
            class="small"
            aria-expanded={isComparing}
            onClick={() => setComparing(!isComparing)}
          >
            {t("compare.with")}
          </Button>
        )}
        {!isPractice && (
          <LinkButton class="small" icon="ghost" href={`/race?ghost=${game}`}>
            {t("replay.ghost")}
          </LinkButton>
        )}
        {challenges && (
          <LinkButton class="small" icon="people" href={`/events?challenge=${game}`}>
            {t("replay.challenge")}
          </LinkButton>
        )}
        {deal && seat.commands && (
          <CopyGameButton deal={deal} variant={variant} commands={seat.commands} />
        )}
      </div>
      {isComparing && <CompareOffers room={room} seat={index} />}
    </li>
  );
}

export function EndedGames({ room }: { room: Room }) {
  const placeOf = (index: number) => room.seats[index].place ?? Infinity;
  const ended = [...room.seats.keys()].filter((index) => hasEnded(room.seats[index]));
  ended.sort((one, other) => placeOf(one) - placeOf(other) || 0);
  return (
    <ul class="ended-games">
      {ended.map((index) => (
        <EndedGame key={index} room={room} index={index} />
      ))}
    </ul>
  );
}
