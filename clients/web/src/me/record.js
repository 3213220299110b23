/** What a player's games add up to: streaks, results, best times, and moves against par. */

import { formatClock, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { whileBusy } from "../old/buttons.js";
import { LineChart } from "../old/chart.js";
import { fill, h } from "../old/dom.js";
import { figure } from "../old/figures.js";
import { failure } from "./games.js";

/** @param {number | null} seconds */
function clock(seconds) {
  return seconds === null ? "–" : formatClock(1000 * seconds);
}

/** @param {Results[]} results */
function resultsTable(results) {
  const heads = ["record.kind", "record.won", "record.bestTime"];
  const rows = results.map(({ variant, difficulty, played, won, best_time }) =>
    h(
      "tr",
      null,
      h(
        "th",
        { scope: "row" },
        t(`variant.${variant}`),
        difficulty && ` · ${t(`difficulty.${difficulty}`)}`,
      ),
      h("td", null, t("record.share", { won, played })),
      h("td", null, clock(best_time)),
    ),
  );
  return h(
    "table",
    { class: "table results" },
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        heads.map((key) => h("th", { scope: "col" }, t(key))),
      ),
    ),
    h("tbody", null, rows),
  );
}

/** @param {Win[]} wins oldest first */
function movesChart(wins) {
  if (wins.length < 2) return null;
  const title = t("record.chart", { count: wins.length });
  const counts = wins.flatMap(({ moves, par }) => [moves, par ?? moves]);
  /** @type {import("../old/chart.js").Series[]} */
  const series = [
    { label: t("record.yours"), points: wins.map(({ moves }, index) => [index + 1, moves]) },
  ];
  if (wins.some(({ par }) => par !== null)) {
    series.push({ label: t("record.par"), points: wins.map(({ par }, index) => [index + 1, par]) });
  }
  const chart = new LineChart({
    label: `${title}: ${wins.map(({ moves }) => moves).join(", ")}`,
    series,
    yRange: [0, Math.max(...counts) + 5],
  });
  return [h("h3", null, title), chart.element];
}

/** It fills itself in, and stays hidden until a game has counted. @param {AbortSignal} [signal] */
export function recordPanel(signal) {
  const title = h("h2", null, t("record.title"));
  const element = h("section", { class: "panel stack record", hidden: true });
  async function show() {
    try {
      /** @type {PlayerRecord} */
      const { streak, best_streak, results, wins } = await api("/me/record", { signal });
      const times = results.flatMap(({ best_time }) => best_time ?? []);
      element.hidden = !results.length;
      fill(
        element,
        title,
        h(
          "dl",
          { class: "figures" },
          figure(t("record.streak", { count: streak }), streak),
          figure(t("record.bestStreak"), best_streak),
          figure(t("record.fastest"), clock(times.length ? Math.min(...times) : null)),
        ),
        resultsTable(results),
        movesChart(wins),
        h("p", { class: "muted small" }, t("record.note")),
      );
    } catch (error) {
      if (signal?.aborted) return;
      element.hidden = false;
      fill(element, title, failure(error, show));
    }
  }
  void whileBusy(element, show);
  return element;
}
