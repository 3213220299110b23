/** Players and games, day by day. */

import { formatDay, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { LineChart } from "../old/chart.js";
import { fill, h } from "../old/dom.js";
import { figure } from "../old/figures.js";

const COUNTS = /** @type {const} */ (["active", "new", "returning", "games"]);

/** @param {DayActivity[]} days @param {string} label @param {readonly (typeof COUNTS)[number][]} counts */
function chart(days, label, counts) {
  const most = Math.max(1, ...days.map((day) => day[counts[0]]));
  const { element } = new LineChart({
    label,
    series: counts.map((count) => ({
      label: counts.length > 1 ? t(`mod.count.${count}`) : undefined,
      points: days.map((day, index) => [index, day[count]]),
    })),
    yRange: [0, most],
    formatX: (index) => formatDay(days[index].day, { day: "numeric", month: "short" }),
  });
  return [h("h2", null, label), element];
}

/** @param {HTMLElement} panel @param {AbortSignal} signal */
export async function showActivity(panel, signal) {
  /** @type {{days: DayActivity[]}} */
  const { days } = await api("/moderation/stats", { signal });
  const today = days[days.length - 1];
  fill(
    panel,
    h("h2", null, t("mod.today")),
    h(
      "dl",
      { class: "figures" },
      COUNTS.map((count) => figure(t(`mod.count.${count}`), today[count])),
    ),
    chart(days, t("mod.playersByDay"), COUNTS.slice(0, 3)),
    chart(days, t("mod.gamesByDay"), ["games"]),
    h("p", { class: "muted small" }, t("mod.countsNote")),
  );
}
