/** An event's page, whenever the viewer is not at their table. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import type { EventInfo } from "../protocol/index.js";
import { formatLimit } from "../room/terms.js";
import type { EventView } from "../state/event.js";
import { PlayerName } from "../ui/player.js";
import { dealsInWords, eventAddress, eventTitle, isOver, isRunning, stageOf } from "./course.js";
import { HostControls } from "./hosting.js";
import type { OwnGame } from "./own-game.js";
import { PinnedGames, pinQuery, usePins } from "./pins.js";
import { EventPodium } from "./podium.js";
import { Results } from "./results.js";
import { Exports, Invitation } from "./sharing.js";
import { Status } from "./status.js";
import { LeadingGame } from "./watching.js";

function Heading({ event }: { event: EventInfo }) {
  const { host, club } = event;
  const terms = [
    t(event.challenge ? "event.challenge" : `event.pace.${event.pace}`),
    dealsInWords(event),
    event.variant !== "freecell" && t(`variant.${event.variant}`),
    t("event.limitEach", { limit: formatLimit(event.time_limit) }),
    t(`event.rankBy.${event.rank_by}`),
    event.chosen && !event.challenge && t("event.chosen"),
    event.bots && t("event.botsOn"),
  ];
  return (
    <header>
      <h1>
        <bdi>{eventTitle(event)}</bdi>
      </h1>
      {host && (
        <p class="muted small">
          {t("event.host")} <PlayerName player={host} link />
          {club && " · "}
          {club && <a href={`/club/${club}`}>{t("event.club")}</a>}
        </p>
      )}
      <div class="row">{terms.map((term) => term && <span class="badge">{term}</span>)}</div>
    </header>
  );
}

export function Overview({ view, game }: { view: EventView; game: OwnGame }) {
  const { event, digest, own } = view;
  const stage = stageOf(event);
  const pins = usePins(view);
  const hasPins = pins.players.length > 0 && !isOver(event);
  /** The round in which the viewer has closed the leader's board. */
  const [closedIn, setClosedIn] = useState<number | null>(null);
  const hasFinished = stage === "round" && own && !isRunning(own) && digest?.round === event.round;
  return (
    <div class="page event" data-stage={stage}>
      <Heading event={event} />
      <div class="event-columns">
        <div class="stack">
          <Status view={view} game={game} />
          <HostControls view={view} />
          <EventPodium view={view} />
          <PinnedGames view={view} pins={pins} />
          {hasPins && !event.entered && (
            <a
              class="small"
              href={`${eventAddress(event)}?screen&${pinQuery(pins.players)}`}
              target="_blank"
            >
              {t("pins.project")}
            </a>
          )}
          {!hasPins && hasFinished && closedIn !== event.round && (
            <LeadingGame key={event.round} view={view} onClose={() => setClosedIn(event.round)} />
          )}
          <Exports event={event} />
          <Invitation view={view} />
        </div>
        <Results view={view} onWatch={pins.pin} />
      </div>
    </div>
  );
}
