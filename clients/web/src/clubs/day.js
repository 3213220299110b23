/** Where the player stands on a day in each of their clubs, with their mates' games as ghosts. */

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { trackAside } from "../old/track.js";
import { fill, h } from "../old/dom.js";
import { playerName } from "../old/player.js";

/** @param {ClubOfDay} club @param {boolean} ghosts */
function clubLine({ club, name, played, place, mates }, ghosts) {
  const words = place
    ? t("clubs.dayPlace", { place, played })
    : t("clubs.dayPlayed", { count: played });
  /** @param {Entry} mate */
  const ghost = ({ player, room, seat }) =>
    h(
      "a",
      { class: "button quiet", href: `/race?ghost=${room}&seat=${seat}` },
      playerName(player, "ghost"),
    );
  return h(
    "div",
    { class: "stack tight" },
    h("p", null, h("a", { href: `/club/${club}` }, h("bdi", null, name)), ": ", words),
    ghosts && mates.length > 0 && h("div", { class: "row" }, mates.map(ghost)),
  );
}

/** It is hidden for a player with no club. @param {string} day @param {AbortSignal} signal @param {{panel?: boolean}} [options] a `panel` also offers the ghosts */
export function clubsOfDay(day, signal, { panel = false } = {}) {
  const element = h("section", {
    class: panel ? "panel stack day-clubs" : "stack tight day-clubs",
    hidden: true,
  });
  /** @param {{clubs: ClubOfDay[]}} answer */
  const show = ({ clubs }) => {
    element.hidden = !clubs.length;
    fill(
      element,
      panel && h("h2", null, t("clubs.yours")),
      clubs.map((club) => clubLine(club, panel)),
    );
  };
  if (identity()) trackAside(`/daily/${day}/clubs`, signal, show);
  return element;
}
