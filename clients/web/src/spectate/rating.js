/** A rating's history. */

import { t } from "../i18n/language.js";
import { LineChart } from "../old/chart.js";

/** The rating before the first race, and after each. @param {RatingChange[]} history oldest first, and not empty */
export function ratingChart(history) {
  const ratings = [history[0].before, ...history.map(({ after }) => after)];
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const margin = Math.max(10, Math.round((high - low) / 8));
  return new LineChart({
    label: t("player.chartLabel", {
      first: ratings[0],
      last: ratings[history.length],
      high,
      count: history.length,
    }),
    series: [{ points: ratings.map((rating, race) => [race, rating]), filled: true }],
    yRange: [low - margin, high + margin],
  }).element;
}
