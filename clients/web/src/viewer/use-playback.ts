/** Playbacks that live as long as a component. */

import { useLayoutEffect, useMemo } from "preact/hooks";

import { useAnalysed } from "../state/findings.js";
import { useRunningRecording } from "../state/recording.js";
import type { RoomFeed } from "../state/room.js";
import { Playback } from "./playback.js";
import { Recording } from "./recording.js";

/** A playback of a recording, which is made again when `key` changes. `begin` sets it going. */
export function usePlayback(
  key: unknown,
  make: () => Recording,
  begin?: (playback: Playback) => void,
) {
  const playback = useMemo(() => new Playback(make()), [key]);
  useLayoutEffect(() => {
    begin?.(playback);
    return () => playback.pause();
  }, [playback]);
  return playback;
}

/** A playback of the room that a feed follows. It stays at the present until it is wound back. */
export function useLivePlayback(feed: RoomFeed) {
  const playback = useMemo(() => {
    const made = new Playback(new Recording([]));
    made.toPresent();
    return made;
  }, [feed]);
  const recording = useAnalysed(feed, useRunningRecording(feed), playback.isAtPresent);
  const isRunning = feed.room.phase !== "ended";
  useLayoutEffect(() => playback.extend(recording, isRunning), [playback, recording, isRunning]);
  useLayoutEffect(() => () => playback.pause(), [playback]);
  return playback;
}
