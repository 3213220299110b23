/** What an entrant has beside their table. */

import { useState } from "preact/hooks";

import { FieldBeside, Pack } from "../field/beside.js";
import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import type { EventView } from "../state/event.js";
import type { RoomFeed } from "../state/room.js";
import { Dialog } from "../ui/dialog.js";
import { progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { EventClock } from "./clock.js";
import { isOver, isRunning } from "./course.js";
import { HostControls } from "./hosting.js";

interface Props {
  view: EventView;
  room: RoomFeed;
}

/** The viewer's place in a live round, and those just ahead and behind. */
function placeInRound({ view: { event, digest, own }, room }: Props) {
  if (isOver(event) && event.daily) return { line: t("event.playOn"), runners: [] };
  if (room.seat?.counted) return { line: t("event.decidedWithout"), runners: [] };
  if (isOver(event)) return { line: "", runners: [] };
  const round = t("event.roundOf", { round: Number(event.round), rounds: event.rounds });
  if (!own || digest?.round !== event.round) return { line: round, runners: [] };
  const place = t("event.placeOf", { place: own.place, total: digest.dealt });
  const runners = digest.nearby.map(({ player, kind, place, tally }) => ({
    player: player.id === identity()?.id ? null : player,
    kind,
    label: t("event.nth", { place }),
    progress: progressOf(tally),
  }));
  return { line: event.rounds > 1 ? `${place} · ${round}` : place, runners };
}

function Neighbours({ view, room }: Props) {
  const [isSteering, setSteering] = useState(false);
  const label = t("event.controls");
  return (
    <Pack {...placeInRound({ view, room })}>
      {/* A game on the day's deal has no time limit of its own for the table to show. */}
      {view.event.daily && <EventClock event={view.event} />}
      {view.mayHost && !isOver(view.event) && (
        <>
          <button
            class="field-switch"
            aria-label={label}
            title={label}
            onClick={() => setSteering(true)}
          >
            <Icon name="people" />
          </button>
          {isSteering && (
            <Dialog title={label} onClose={() => setSteering(false)}>
              <HostControls view={view} />
            </Dialog>
          )}
        </>
      )}
    </Pack>
  );
}

function OpenField({ view: { event, digest }, room }: Props) {
  // The event counts this game as played a moment before its table goes.
  const [round] = useState(Math.min(event.rounds, event.played + 1));
  const games = digest?.round === round ? [...digest.nearby, ...digest.leaders] : [];
  const live = [...new Map(games.filter(isRunning).map((game) => [game.room, game])).values()];
  return (
    <FieldBeside feed={room} field={{ route: "event", event: event.event, round }} live={live} />
  );
}

export function BesideTable(props: Props) {
  return props.view.event.pace === "live" ? <Neighbours {...props} /> : <OpenField {...props} />;
}
