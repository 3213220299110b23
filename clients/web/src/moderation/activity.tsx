/** Players and games, day by day. */

import { formatDay, t } from "../i18n/language.js";
import type { DayActivity } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";
import { Awaited } from "../ui/awaited.js";
import { LineChart } from "../ui/chart.js";
import { Figure } from "../ui/figures.js";

const COUNTS = ["active", "new", "returning", "games"] as const;

interface ChartProps {
  days: DayActivity[];
  label: string;
  /** The first is never less than the others. */
  counts: (typeof COUNTS)[number][];
}

function Chart({ days, label, counts }: ChartProps) {
  return (
    <>
      <h2>{label}</h2>
      <LineChart
        label={label}
        series={counts.map((count) => ({
          label: counts.length > 1 ? t(`mod.count.${count}`) : undefined,
          points: days.map((day, index) => [index, day[count]]),
        }))}
        yRange={[0, Math.max(1, ...days.map((day) => day[counts[0]]))]}
        formatX={(index) => formatDay(days[index].day, { day: "numeric", month: "short" })}
      />
    </>
  );
}

export function Activity() {
  const { value, error } = useAnswer("GET /moderation/stats");
  if (!value) return <Awaited error={error} />;
  const { days } = value;
  return (
    <>
      <h2>{t("mod.today")}</h2>
      <dl class="figures">
        {COUNTS.map((count) => (
          <Figure key={count} label={t(`mod.count.${count}`)}>
            {days[days.length - 1][count]}
          </Figure>
        ))}
      </dl>
      <Chart days={days} label={t("mod.playersByDay")} counts={["active", "new", "returning"]} />
      <Chart days={days} label={t("mod.gamesByDay")} counts={["games"]} />
      <p class="muted small">{t("mod.countsNote")}</p>
    </>
  );
}
