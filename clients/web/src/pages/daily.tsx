/** Starts or resumes the day's attempt. `?results` and `?day=` only look, as does a player who has had theirs. */

import { useLayoutEffect, useState } from "preact/hooks";

import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { DayResults } from "../daily/results.js";
import { hasSpentAttempt } from "../daily/today.js";
import { identity } from "../net/identity.js";
import { NewRoom } from "../room/new-room.js";
import { useMe } from "../state/player.js";

type Purpose = "play" | "look";

/** The player's record is fetched while the socket opens, so the table comes no later for it. */
function Deciding({ onDecided }: { onDecided: (purpose: Purpose) => void }) {
  const me = useMe();
  useLayoutEffect(() => {
    if (me.value !== undefined) onDecided(hasSpentAttempt(me.value) ? "look" : "play");
  });
  return <Pending of={[me]} />;
}

export default function DailyPage({ query }: PageProps) {
  // It is decided once: neither the game's end nor midnight may turn one view into the other.
  const [purpose, setPurpose] = useState<Purpose | null>(() => {
    if (query.has("results") || query.has("day")) return "look";
    return identity() ? null : "play";
  });
  if (!purpose) return <Deciding onDecided={setPurpose} />;
  if (purpose === "look") return <DayResults chosen={query.get("day")} />;
  return <NewRoom fields={{ mode: "solo", deal: "daily" }} query={query} />;
}
