/** The one way in which games are watched: the stands, the TV, an overlay, a replay, a review. */

import type { RoomFeed } from "../state/room.js";
import { classes } from "../ui/classes.js";
import { type Framed, Gallery, type GalleryProps } from "./gallery.js";
import type { Playback } from "./playback.js";
import { Transport } from "./transport.js";
import { useLivePlayback } from "./use-playback.js";

export interface ViewerProps extends Pick<GalleryProps, "enlarged" | "labels" | "lit"> {
  playback: Playback;
  /** The room that the playback records, if it is being followed. */
  feed?: RoomFeed;
  /** Whether the playback can be steered, and if so whether it has a real clock. */
  controls?: "timed" | "untimed";
  /** A seat whose board is left out. */
  without?: number | null;
  class?: string;
}

/** The room as it stands. It has the seats whose boards are hidden too, which no recording has. */
function presentSeats(feed: RoomFeed): Framed[] {
  const { room, moved } = feed;
  const isRace = room.mode === "race" && room.purpose !== "event";
  return room.seats.map((seat, index) => ({
    ...seat,
    place: isRace ? seat.place : null,
    isAway: room.phase !== "ended" && !feed.isConnected(seat),
    steps: moved?.seat === index ? moved.steps : [],
  }));
}

function recordedSeats({ recording, index, previous }: Playback): (Framed | null)[] {
  const move = index === previous + 1 ? recording.moveAt(index) : null;
  return recording
    .seatsAt(index)
    .map((seat, number) => seat && { ...seat, steps: move?.seat === number ? move.steps : [] });
}

export function Viewer({ playback, feed, controls, without, class: style, ...looks }: ViewerProps) {
  const live = playback.isAtPresent ? feed : undefined;
  const seats = live ? presentSeats(live) : recordedSeats(playback);
  const isStep = Math.abs(playback.index - playback.previous) === 1;
  const isSteered = controls && playback.recording.size > 0;
  return (
    <div class={classes("viewer", isSteered && "steered", style)}>
      <Gallery
        seats={seats.map((seat, index) => (index === without ? null : seat))}
        animate={Boolean(live) || playback.playing || isStep}
        {...looks}
      />
      {isSteered && <Transport playback={playback} timed={controls === "timed"} />}
    </div>
  );
}

/** The viewer of a room that is being followed. When the room ends, it is the room's replay. */
export function LiveViewer(props: Omit<ViewerProps, "playback"> & { feed: RoomFeed }) {
  return <Viewer playback={useLivePlayback(props.feed)} {...props} />;
}
