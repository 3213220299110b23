/** One entrant's board, live. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import type { EventInfo } from "../protocol/index.js";
import { LiveBoards } from "../spectate/live-boards.js";
import type { EventView } from "../state/event.js";
import { IconButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { isRunning, stageOf } from "./course.js";

/** Whoever sees a running round's boards cannot play it. This says whether the viewer still could. */
export function costsTheRound(event: EventInfo) {
  const couldEnter = identity() && !event.entered && !event.removed && !event.daily;
  return Boolean(couldEnter) && stageOf(event) === "round" && event.first_round === event.round;
}

export async function agreesToWatch(event: EventInfo) {
  return (
    !costsTheRound(event) || confirmed(t("event.peek"), t("event.peek.text"), t("event.peek.yes"))
  );
}

interface Props {
  room: string;
  onClose?: () => void;
  onEnded?: () => void;
  /** Whether the viewer has just asked for it, so that it is brought into view. */
  isChosen?: boolean;
}

export function WatchedGame({ room, onClose, onEnded, isChosen }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isChosen) element.current!.scrollIntoView({ block: "center" });
  }, [room]);
  return (
    <div ref={element} class="event-watching">
      <LiveBoards key={room} room={room} onEnded={onEnded} />
      {onClose && <IconButton icon="close" label={t("event.stopWatching")} onClick={onClose} />}
    </div>
  );
}

/** Shows the game that is furthest on, and when it has ended the next. Give it its round as a key. */
export function LeadingGame({ view, onClose }: { view: EventView; onClose?: () => void }) {
  const { event, digest } = view;
  const [shown, setShown] = useState<{ room: string; hasEnded: boolean } | null>(null);
  const games = digest?.round === event.round ? [...digest.leaders, ...digest.nearby] : [];
  const next = games.find(
    (game) => isRunning(game) && game.room !== shown?.room && game.player.id !== identity()?.id,
  )?.room;
  useLayoutEffect(() => {
    if (next && (!shown || shown.hasEnded)) setShown({ room: next, hasEnded: false });
  }, [next, shown]);
  if (!shown) return null;
  const { room } = shown;
  const noteEnd = () => shown.hasEnded || setShown({ room, hasEnded: true });
  return <WatchedGame room={room} onClose={onClose} onEnded={noteEnd} />;
}
