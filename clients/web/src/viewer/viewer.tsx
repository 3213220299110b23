/** The one way in which games are watched: the stands, the TV, an overlay, a replay, a review. */

import { useMemo } from "preact/hooks";

import type { Racers } from "../protocol/index.js";
import { isRace } from "../room/terms.js";
import type { RoomFeed } from "../state/room.js";
import { classes } from "../ui/classes.js";
import { Commentary, useSteady } from "./commentary.js";
import { PlaybackCurves } from "./curves.js";
import { leaderOf, remarksOf } from "./evaluation.js";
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
  /** Whether the chart of moves to go stands under the boards. */
  charted?: boolean;
  racers?: Racers;
  /** A seat whose board is left out. */
  without?: number | null;
  class?: string;
}

/** The room as it stands. It has the seats whose boards are hidden too, which no recording has. */
function presentSeats(feed: RoomFeed, { recording }: Playback): Framed[] {
  const { room, moved } = feed;
  return room.seats.map((seat, index) => ({
    ...seat,
    place: isRace(room) ? seat.place : null,
    finding: recording.seats[index]?.findings?.[seat.seq],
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

export function Viewer(props: ViewerProps) {
  const { playback, feed, controls, charted, racers, without, class: style, ...looks } = props;
  const { recording } = playback;
  const live = playback.isAtPresent ? feed : undefined;
  const shown = live ? presentSeats(live, playback) : recordedSeats(playback);
  const findings = useSteady(
    shown.map((seat) => seat?.finding),
    Boolean(live),
  );
  const seats = shown.map((seat, index) => seat && { ...seat, finding: findings[index] });
  // Once a game has been won, the places say who is ahead.
  const isOpen = recording.size > 1 && !seats.some((seat) => seat?.tally?.status === "won");
  const leader = isOpen && !seats.some((seat) => seat?.place === 1) ? leaderOf(seats) : null;
  const remarks = useMemo(() => remarksOf(recording), [recording]);
  const made = remarks.filter(({ seat, seq }) => seq <= (seats[seat]?.seq ?? 0));
  const framed = seats.map((seat, index) => {
    if (!seat || index === without) return null;
    return {
      ...seat,
      leads: index === leader,
      remark: made.find((remark) => remark.seat === index && remark.seq === seat.seq)?.kind,
      firstToGo: recording.seats[index]?.findings?.[0]?.to_go,
      racer: racers?.ratings.find(
        ({ player }) => seat.kind === "human" && player === seat.player.id,
      ),
    };
  });

  const isStep = Math.abs(playback.index - playback.previous) === 1;
  const isSteered = Boolean(controls) && recording.size > 0;
  const { isAnalysed } = recording;
  const hasChart = charted && isAnalysed;
  const parts = [isSteered && "steered", isAnalysed && "analysed", hasChart && "charted"];
  return (
    <div class={classes("viewer", ...parts, style)}>
      <Gallery
        seats={framed}
        animate={Boolean(live) || playback.playing || isStep}
        isAnalysed={isAnalysed}
        {...looks}
      />
      {isAnalysed && <Commentary recording={recording} remark={made.at(-1)} />}
      {isSteered && <Transport playback={playback} timed={controls === "timed"} />}
      {hasChart && <PlaybackCurves playback={playback} isSteered={isSteered} />}
    </div>
  );
}

/** The viewer of a room that is being followed. When the room ends, it is the room's replay. */
export function LiveViewer(props: Omit<ViewerProps, "playback"> & { feed: RoomFeed }) {
  return <Viewer playback={useLivePlayback(props.feed)} {...props} />;
}
