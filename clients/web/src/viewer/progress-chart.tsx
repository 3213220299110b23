/** Everyone's progress over the time of a race. */

import { formatClock, t } from "../i18n/language.js";
import { LineChart, type Plot, type Series, TIME_STEPS } from "../ui/chart.js";
import { nameOf } from "../ui/player.js";
import type { Recording } from "./recording.js";

export function ProgressChart(props: { recording: Recording } & Pick<Plot, "cursor" | "onPick">) {
  const series = props.recording.seats.flatMap((track, colour): Series[] => {
    if (!track) return [];
    const points = track.frames.map(({ at, tally }): [number, number] => [at, tally.progress ?? 0]);
    return [{ points, label: nameOf(track.player), colour, stepped: true }];
  });
  return (
    <LineChart
      label={t("replay.chart")}
      series={series}
      yRange={[0, 100]}
      ySteps={[25, 50]}
      xSteps={TIME_STEPS}
      formatX={formatClock}
      formatY={(progress) => `${progress}%`}
      cursor={props.cursor}
      onPick={props.onPick}
    />
  );
}
