/** Everyone's progress over the time of a race. */

import { formatClock, t } from "../i18n/language.js";
import { LineChart, TIME_STEPS } from "../old/chart.js";
import { nameOf } from "../old/player.js";

/**
 * For a room that has `commands` and `times`, give it `Recording.ofRoom(room)`.
 * @param {import("./recording.js").Recording} recording @param {(time: number) => void} [onPick]
 */
export function progressChart({ seats, moments }, onPick) {
  const series = seats.flatMap((seat, index) => {
    if (!seat) return [];
    const own = [{ at: 0, seq: 0 }, ...moments.filter((moment) => moment.seat === index)];
    /** @type {[number, number][]} */
    const points = own.map(({ at, seq }) => [at, seat.frames[seq].tally.progress ?? 0]);
    return { points, label: nameOf(seat.player), colour: index, stepped: true };
  });
  return new LineChart({
    label: t("replay.chart"),
    series,
    yRange: [0, 100],
    ySteps: [25, 50],
    xSteps: TIME_STEPS,
    formatX: formatClock,
    formatY: (progress) => `${progress}%`,
    onPick,
  });
}
