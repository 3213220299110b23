/** A room's name and terms in words, and the address of its deal. */

import { formatClock, t } from "../i18n/language.js";
import { h } from "../ui/dom.js";

/** @param {Room} room */
export function roomTitle({ mode, day, deal, variant, rated }) {
  if (mode === "race") return t(day ? "race.daily" : rated ? "match.title" : "race.title");
  if (day) return t("dailyGame");
  return deal ? t("dealNumber", { deal }) : t(`variant.${variant}`);
}

/** @param {number} deal @param {VariantName} variant */
export function dealAddress(deal, variant) {
  return `/deal/${deal}${variant === "freecell" ? "" : `?variant=${variant}`}`;
}

/** @param {number} seconds */
export function formatLimit(seconds) {
  if (seconds % 3600 === 0) return t("race.hours", { count: seconds / 3600 });
  return seconds % 60 ? formatClock(seconds * 1000) : t("race.minutes", { count: seconds / 60 });
}

/** What the host chose, as badges. @param {Room} room */
export function termBadges({ options, variant, deal, day, rated, round }) {
  const terms = [
    round > 1 && t("race.round", { round }),
    t(`variant.${variant}`),
    deal ? t("dealNumber", { deal }) : t(day ? "race.deal.daily" : "race.drawnDeal"),
    options.time_limit && formatLimit(options.time_limit),
    t(options.hints ? "race.hintsOn" : "race.hintsOff"),
    options.spectators === "progress" && t("race.progressOnly"),
    rated && t("race.rated"),
  ];
  return h(
    "div",
    { class: "row" },
    terms.map((term) => (term ? h("span", { class: "badge" }, term) : null)),
  );
}

/** Each player's wins in a chain of rematches. @param {Room} room */
export function seriesScore({ round, seats }) {
  if (round < 2) return null;
  const scores = seats.map(({ player, wins, place, tally }) => {
    const total = wins + Number(place === 1 && tally?.status === "won");
    return h("li", null, h("bdi", null, player.name), " ", h("b", null, total));
  });
  return h("div", { class: "series" }, h("span", null, t("race.series")), h("ul", null, scores));
}
