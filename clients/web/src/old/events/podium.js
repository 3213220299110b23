/** The first three of an ended event. Its steps are styled in css/room.css. */

import { t } from "../../i18n/language.js";
import { h } from "../../old/dom.js";
import { playerName } from "../../old/player.js";
import { formatPoints } from "./course.js";

/** @param {EventDigest | null} digest */
export function eventPodium(digest) {
  const best = digest?.top.slice(0, 3).filter(({ points }) => points > 0) ?? [];
  const steps = best.map(({ rank, player, kind, points }, index) =>
    h(
      "li",
      { class: `series-${index}`, "data-rank": rank },
      h(
        "div",
        { class: "podium-who" },
        h("span", { class: "podium-name" }, playerName(player, kind)),
        h("span", { class: "muted small" }, t("event.points", { points: formatPoints(points) })),
      ),
      h(
        "div",
        { class: "podium-step", role: "img", "aria-label": t("seat.place", { place: rank }) },
        rank,
      ),
    ),
  );
  return steps.length > 0 && h("ol", { class: "podium" }, steps);
}
