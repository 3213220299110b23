/** The live events that the player has entered, wherever on the site they are. */

import { useLayoutEffect, useState } from "preact/hooks";

import { type Visit, visit } from "../app/navigation.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { useTracked } from "./answers.js";

/** The player's entries, except for the event whose page is showing. No player costs no request. */
export function useOtherEntries() {
  const shown = visit.value;
  const isPlayer = identity() !== null;
  useLayoutEffect(() => void (isPlayer && socket.reachable()), [isPlayer]);
  // Asking before the socket is open would add an HTTP request to every first visit.
  const mayAsk = isPlayer && socket.status !== "idle" && socket.status !== "connecting";

  const [restsDuring, setRestsDuring] = useState<Visit | null>(null);
  const { value } = useTracked("GET /me/entries", mayAsk && restsDuring !== shown ? {} : null);
  const others = value?.events.filter(({ event }) => shown.path !== `/event/${event}`);
  // A crowd waits on its event's page, so there a player with no other entry stops tracking.
  const mayRest = shown.path.startsWith("/event/") && others?.length === 0;
  useLayoutEffect(() => void (mayRest && setRestsDuring(shown)), [mayRest, shown]);
  return others ?? [];
}
