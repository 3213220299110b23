/** The end of a race: places, changes of rating, and everyone's cards home over time. */

import { askUntilDone } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { Game } from "../rules/game.js";
import { LineChart, TIME_STEPS } from "../ui/chart.js";
import { fill, h } from "../ui/dom.js";
import { playerName } from "../ui/player.js";

/** @param {Room} room @param {Seat} seat @returns {[number, number][]} */
function homeOverTime({ deal, variant, starts_at }, { commands, times = [] }) {
  if (!commands || deal === null) return [];
  const game = Game.dealt(deal, variant);
  /** @type {[number, number][]} */
  const points = [[0, game.tally.home]];
  commands.forEach((command, index) => {
    game.play(command);
    points.push([Math.max(0, times[index] - Number(starts_at)), game.tally.home]);
  });
  return points;
}

/** @param {RatingChange} change */
function ratingChange({ before, after }) {
  const difference = `${after < before ? "−" : "+"}${Math.abs(after - before)}`;
  const style = after < before ? "badge" : "badge good";
  return h(
    "span",
    { class: "rating-change", title: t("me.rating") },
    `${after} `,
    h("span", { class: style }, difference),
  );
}

/** @param {Room} room an ended race @param {AbortSignal} signal */
export function podium(room, signal) {
  const steps = room.seats.map(({ player, kind, place, tally }, index) => {
    const [time, rating] = [h("span"), h("span")];
    const figures =
      tally?.status === "won" ? t("moves", { count: tally.moves }) : `${tally?.home ?? 0}/52`;
    const element = h(
      "li",
      { class: `series-${index}`, "data-seat": index, "data-rank": place },
      h(
        "div",
        { class: "podium-who" },
        playerName(player, kind, { link: true }),
        h("span", { class: "muted small" }, figures, time),
        rating,
      ),
      h(
        "div",
        {
          class: "podium-step",
          role: "img",
          "aria-label": t("seat.place", { place: Number(place) }),
        },
        place,
      ),
    );
    return { element, time, rating, place: Number(place), id: player.id };
  });
  const chart = h("div", { hidden: true });

  void askUntilDone(signal, async () => {
    /** @type {Room} */
    const whole = await api(`/rooms/${room.room}`, { signal });
    const series = whole.seats.map((seat, index) => {
      const points = homeOverTime(whole, seat);
      const last = points.at(-1);
      if (last && seat.tally?.status === "won")
        fill(steps[index].time, ` · ${formatClock(last[0])}`);
      return { label: seat.player.name, points, stepped: true };
    });
    chart.hidden = series.every(({ points }) => !points.length);
    const plot = {
      label: t("podium.chart"),
      series,
      xSteps: TIME_STEPS,
      ySteps: [13, 26],
      formatX: formatClock,
    };
    fill(
      chart,
      h("h3", { class: "muted small" }, t("podium.chart")),
      new LineChart({ ...plot, yRange: [0, 52] }).element,
    );
    return true;
  });
  if (room.rated) {
    void askUntilDone(signal, async () => {
      /** @type {{changes: RatingChange[]}} */
      const { changes } = await api(`/rooms/${room.room}/ratings`, { signal });
      for (const change of changes) {
        steps.find(({ id }) => id === change.player)?.rating.replaceChildren(ratingChange(change));
      }
      return changes.length > 0;
    });
  }

  const ordered = steps.toSorted((one, other) => one.place - other.place);
  return h(
    "section",
    { class: "panel podium-panel", "aria-label": t("podium.title") },
    h(
      "ol",
      { class: "podium", "data-count": steps.length },
      ordered.map(({ element }) => element),
    ),
    chart,
  );
}
