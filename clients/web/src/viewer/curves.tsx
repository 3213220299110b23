/** A race in one chart: everyone's moves to go over time, or their progress where that is unknown. */

import { formatClock, t } from "../i18n/language.js";
import { LineChart, type Plot, type Series, TIME_STEPS } from "../ui/chart.js";
import { nameOf } from "../ui/player.js";
import { remarksOf } from "./evaluation.js";
import type { Playback } from "./playback.js";
import { EVEN_MILLISECONDS, type Recording, type Track } from "./recording.js";

const MOVE_STEPS = [1, 2, 5, 10, 20, 50, 100, 200].map((moves) => moves * EVEN_MILLISECONDS);

/** The line breaks where the game cannot be won, and a running game's goes on to the end. */
function toGo({ frames, findings = [] }: Track, end: number) {
  const points: Series["points"] = [];
  const hold = (at: number) => points.length && points.push([at, points.at(-1)![1]]);
  frames.forEach(({ at }, seq) => {
    const finding = findings[seq];
    if (finding?.to_go === null) hold(at);
    if (finding) points.push([at, finding.to_go]);
  });
  if (frames.at(-1)!.tally.status === "playing") hold(end);
  return points;
}

const progress = ({ frames }: Track): Series["points"] =>
  frames.map(({ at, tally }) => [at, tally.progress ?? 0]);

function toGoPlot(recording: Recording) {
  const counts = recording.seats.flatMap((track) => track?.findings ?? []);
  const most = counts.reduce((high, finding) => Math.max(high, finding?.to_go ?? 0), 1);
  const marks = remarksOf(recording)
    // Among many lines, only the moves that lose are marked.
    .filter(({ kind }) => kind === "losing" || (kind === "costly" && recording.size <= 2))
    .map(({ seat, seq, at, kind }) => ({
      x: at,
      y: recording.seats[seat]!.findings![kind === "losing" ? seq - 1 : seq]!.to_go!,
      kind: kind === "losing" ? "danger" : "warning",
    }));
  return { yRange: [0, Math.ceil(most / 10) * 10], marks } as Partial<Plot>;
}

const PROGRESS_PLOT: Partial<Plot> = {
  yRange: [0, 100],
  ySteps: [25, 50],
  formatY: (share) => `${share}%`,
};

export const curvesTitle = ({ isAnalysed }: Recording) =>
  t(isAnalysed ? "analysis.chart" : "replay.chart");

export function Curves(props: { recording: Recording } & Pick<Plot, "cursor" | "onPick">) {
  const { recording, cursor, onPick } = props;
  const { isAnalysed, isByMove } = recording;
  const end = recording.timeOf(recording.moments.length);
  const series = recording.seats.flatMap((track, colour): Series[] => {
    if (!track) return [];
    const points = isAnalysed ? toGo(track, end) : progress(track);
    return [{ points, label: nameOf(track.player), colour, stepped: true }];
  });
  return (
    <LineChart
      label={curvesTitle(recording)}
      series={series}
      xRange={[0, Math.max(1000, end)]}
      xSteps={isByMove ? MOVE_STEPS : TIME_STEPS}
      formatX={isByMove ? (at) => String(at / EVEN_MILLISECONDS) : formatClock}
      cursor={cursor}
      onPick={onPick}
      {...(isAnalysed ? toGoPlot(recording) : PROGRESS_PLOT)}
    />
  );
}

/** The chart of a playback, which shows its place and can move it. */
export function PlaybackCurves({
  playback,
  isSteered,
}: {
  playback: Playback;
  isSteered?: boolean;
}) {
  const { recording } = playback;
  return (
    <section class="panel curves">
      <h2>{curvesTitle(recording)}</h2>
      <Curves
        recording={recording}
        cursor={playback.isAtPresent ? null : playback.time}
        onPick={isSteered ? (time) => playback.seekTime(time) : undefined}
      />
    </section>
  );
}
