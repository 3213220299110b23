/** Tells an entrant who is elsewhere on the site that their round starts, and takes them to it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { siteName } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { browserStore } from "../app/storage.js";
import { every } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { EventInfo } from "../protocol/index.js";
import { useOtherEntries } from "../state/entries.js";
import { useLifetime, useNow } from "../state/lifetime.js";
import { tabHidden } from "../state/visibility.js";
import { IconButton, LinkButton } from "../ui/buttons.js";
import { sound } from "../ui/sound.js";
import { EventClock } from "./clock.js";
import { eventAddress, eventTitle, headline, isInRound } from "./course.js";

const LAST_CALL_MILLISECONDS = 3000;
const CALLS_REMEMBERED = 8;

/** Each round calls twice: as its pause begins, and just before its cards come. */
function callOf({ event, round, round_starts_at }: EventInfo) {
  const isLast = socket.now() >= Number(round_starts_at) - LAST_CALL_MILLISECONDS;
  return `${event} ${round} ${isLast ? "cards" : "pause"}`;
}

const answeredCalls = (): string[] => browserStore.read("answered") ?? [];

function noteAnswered(event: EventInfo) {
  const [call, calls] = [callOf(event), answeredCalls()];
  if (!calls.includes(call))
    browserStore.write("answered", [call, ...calls].slice(0, CALLS_REMEMBERED));
}

/** For an event's own page: a player who has been there since a call is not pulled back by it. */
export function useAnsweredCalls(event: EventInfo) {
  const isHere = isInRound(event) && !tabHidden.value;
  useLifetime(
    (until) => isHere && every(1000, until, () => noteAnswered(event)),
    [isHere, event.round, event.paused],
  );
}

/** A tab out of sight is dealt no cards, so its title and a sound call its player back. */
export function useHiddenCall(event: EventInfo, isDue: boolean) {
  const call = isDue && tabHidden.value ? `▶ ${headline(event)} · ${siteName}` : null;
  const calledRound = useRef<number | null>(null);
  useLayoutEffect(() => {
    if (call === null) return;
    if (calledRound.current !== event.round) sound("start");
    calledRound.current = event.round;
    const own = document.title;
    document.title = call;
    return () => void (document.title.startsWith("▶") && (document.title = own));
  }, [call]);
}

/** Whether leaving the page would cost the player a game, a seat or what a dialog holds. */
function isOccupied() {
  const isPlaying = document.body.dataset.chrome === "table" && !document.querySelector(".result");
  return isPlaying || document.querySelector("main[aria-busy], dialog[open], .lobby, .countdown");
}

function Call({ event }: { event: EventInfo }) {
  useNow(500);
  const [closed, setClosed] = useState("");
  const call = callOf(event);
  const isAnswered = answeredCalls().includes(call);
  // A projector or a stream's overlay is shown to other people.
  const isOnShow = document.body.dataset.chrome === "none";
  const isSilent = isOnShow || closed === call || (isAnswered && !event.paused && !event.game);
  const isVisible = !tabHidden.value;
  useHiddenCall(event, !isSilent && !isAnswered);
  useLayoutEffect(() => {
    if (isSilent || isAnswered || !isVisible || isOccupied()) return;
    noteAnswered(event);
    navigate(eventAddress(event));
  });
  if (isSilent) return null;
  return (
    <div class="summons" role="alert">
      <p class="grow">
        <bdi>{eventTitle(event)}</bdi>
        <span>
          {headline(event)} {event.paused && <EventClock event={event} />}
        </span>
      </p>
      <LinkButton class="primary small" href={eventAddress(event)}>
        {t("event.goThere")}
      </LinkButton>
      <IconButton icon="close" label={t("close")} onClick={() => setClosed(call)} />
    </div>
  );
}

export function Summons() {
  const due = useOtherEntries().find(
    (event) => isInRound(event) && event.played < Number(event.round),
  );
  return due ? <Call event={due} /> : null;
}
