/** A player's rating, and its history. */

import { t } from "../i18n/language.js";
import type { Profile, RatingChange } from "../protocol/index.js";
import { LineChart } from "../ui/chart.js";

export function ratingOf({ rating, provisional }: Profile) {
  return rating === null ? "–" : `${rating}${provisional ? "?" : ""}`;
}

/** The rating before the first race, and after each. The history comes oldest first. */
export function RatingPanel({ history }: { history: RatingChange[] }) {
  if (!history.length) return null;
  const count = history.length;
  const ratings = [history[0].before, ...history.map(({ after }) => after)];
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const margin = Math.max(10, Math.round((high - low) / 8));
  return (
    <section class="panel stack">
      <h2>{t("player.chart")}</h2>
      <LineChart
        label={t("player.chartLabel", { first: ratings[0], last: ratings[count], high, count })}
        series={[{ points: ratings.map((rating, race) => [race, rating]), filled: true }]}
        yRange={[low - margin, high + margin]}
      />
    </section>
  );
}
