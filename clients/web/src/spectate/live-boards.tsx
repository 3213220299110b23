/** One room's boards inside another page, such as an event's. */

import { useLayoutEffect } from "preact/hooks";

import { explain, t } from "../i18n/language.js";
import { useRacers } from "../state/racers.js";
import { useRoom } from "../state/room.js";
import { Recording } from "../viewer/recording.js";
import { usePlayback } from "../viewer/use-playback.js";
import { LiveViewer, Viewer } from "../viewer/viewer.js";
import { Behind } from "./behind.js";

/** `onEnded` is called when the room has ended, or cannot be shown. */
export function LiveBoards({ room, onEnded }: { room: string; onEnded?: () => void }) {
  const { value: feed, error } = useRoom(room);
  const racers = useRacers(feed?.room ?? null);
  const isOver = Boolean(error) || feed?.room.phase === "ended";
  useLayoutEffect(() => {
    if (isOver) onEnded?.();
  }, [room, isOver]);
  if (!feed) return error ? <p class="empty">{explain(error)}</p> : null;
  return (
    <>
      <Behind room={feed.room} />
      {feed.room.hints_off && <p class="small muted">{t("error.hints_off.deal_in_play")}</p>}
      <LiveViewer key={room} feed={feed} racers={racers} />
      {feed.room.hidden === "daily" && <p class="small muted">{t("event.hiddenDaily")}</p>}
    </>
  );
}

/** Plays a room's ended games once, at the speed that ends them `within` some milliseconds. */
export function RecordedBoards({ room, within }: { room: Room; within: number }) {
  const playback = usePlayback(
    room.room,
    () => Recording.ofRoom(room),
    (made) => {
      made.setSpeed(made.duration / within || 1);
      made.play();
    },
  );
  return <Viewer playback={playback} />;
}
