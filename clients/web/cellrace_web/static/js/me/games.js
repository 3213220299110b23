/** A player's games as the rows of a list, and how long the server keeps them. */

import { formatDay, formatTime, locale, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @param {GameSummary} game */
function gameName({ day, deal, mode, variant }) {
  const name = day
    ? `${t("nav.daily")}, ${formatDay(day)}`
    : deal
      ? t("dealNumber", { deal })
      : null;
  const kind = variant !== "freecell" || !name ? t(`variant.${variant}`) : null;
  return [mode === "race" && t("race.title"), name, kind].filter(Boolean).join(" · ");
}

/** A running game leads to its table, and an ended one to its replay. @param {GameSummary} game */
export function gameRow(game) {
  const { room, seat, tally, started_at, ended_at } = game;
  const details = [formatTime(ended_at ?? started_at), tally && t("moves", { count: tally.moves })];
  const won = tally?.status === "won";
  return h(
    "li",
    null,
    h(
      "a",
      { class: "game-row", href: tally ? `/replay/${room}?seat=${seat}` : `/room/${room}` },
      h(
        "span",
        { class: "stack tight grow" },
        h("b", null, gameName(game)),
        h("span", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      ),
      tally &&
        h(
          "span",
          { class: won ? "badge good" : "badge" },
          won ? t("status.won") : `${tally.home}/52`,
        ),
      tally
        ? h("b", null, tally.score)
        : h("span", { class: "button small" }, t("home.resume"), icon("next")),
    ),
  );
}

/** It fills itself in, so that no page waits for it. @param {AbortSignal} signal */
export function retentionNote(signal) {
  const note = h("p", { class: "muted small retention" });
  api("/retention", { signal }).then(
    ({ game_days, idle_days }) => {
      const [games, idle] = [game_days, idle_days].map((days) =>
        days.toLocaleString(locale, { style: "unit", unit: "day", unitDisplay: "long" }),
      );
      note.textContent = t("me.retention", { games, idle });
    },
    () => note.remove(),
  );
  return note;
}
