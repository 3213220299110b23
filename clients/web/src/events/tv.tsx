/** Gives the TV to a live event while one is being played. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { pause } from "../app/timers.js";
import { identity } from "../net/identity.js";
import { useTracked } from "../state/answers.js";
import { useEvent } from "../state/event.js";
import { useLifetime } from "../state/lifetime.js";
import { isUnderWay } from "./course.js";
import { Projector } from "./projector.js";

const PODIUM_MILLISECONDS = 10_000;

function EventOnTv({ id }: { id: string }) {
  const view = useEvent(id).value;
  // A player who saw the boards could not enter the round, so a player has to ask for them.
  return view ? <Projector view={view} boards={!identity()} /> : null;
}

/** Shows the listed live event with the most players, and while there is none its children. */
export function EventsFirst({ children }: { children: ComponentChildren }) {
  const listed = useTracked("GET /events");
  const live = (listed.value?.events ?? [])
    .filter((event) => isUnderWay(event) && event.entrants > 1)
    .sort((one, other) => other.entrants - one.entrants);
  const [held, setHeld] = useState<string | null>(null);
  const onAir = held ?? live.at(0)?.event ?? null;
  const hasEnded = onAir !== null && !live.some(({ event }) => event === onAir);
  // An event keeps the screen until it has ended and its podium has been shown.
  useLifetime(
    (signal) => {
      if (hasEnded) void pause(PODIUM_MILLISECONDS, signal).then(() => setHeld(null));
      else setHeld(onAir);
    },
    [onAir, hasEnded],
  );
  if (!listed.value && !listed.error) return null;
  return <div class="events-first">{onAir ? <EventOnTv key={onAir} id={onAir} /> : children}</div>;
}
