/** A player's events, with how each went for them. */

import { formatTime, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { fill, h } from "../old/dom.js";

const SHOWN = 10;

/** @param {PlayersEvent} result */
export function eventRow({ event, title, phase, at, entrants, rank, hosted }) {
  const details = [
    formatTime(at),
    phase !== "ended" && t(`player.event.${phase}`),
    hosted && t("player.event.hosted"),
  ];
  const place = { class: rank === 1 && phase === "ended" ? "badge good" : "badge" };
  return h(
    "li",
    null,
    h(
      "a",
      { class: "game-link", href: `/event/${event}` },
      h(
        "span",
        { class: "stack grow game-description" },
        h("b", null, h("bdi", null, title)),
        h("span", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      ),
      rank !== null && h("span", place, t("player.event.place", { rank, entrants })),
    ),
  );
}

/** It fills itself in, and stays hidden where there are none. @param {AbortSignal} signal */
export function myEvents(signal) {
  const panel = h("section", { class: "panel stack", hidden: true });
  api(`/me/events?limit=${SHOWN}`, { signal }).then(
    ({ events }) => {
      const list = h("ul", { class: "list" }, events.map(eventRow));
      fill(panel, h("h2", null, t("player.events")), list);
      panel.hidden = !events.length;
    },
    () => panel.remove(),
  );
  return panel;
}
