/** Everyone's progress, beside a racer's table. */

import { t } from "../i18n/language.js";
import { fill, h } from "../old/dom.js";
import { progressBar, progressOf, setProgressBar } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { playerName } from "../old/player.js";
import { standingBadge } from "./gallery.js";
import { raceNews } from "./reactions.js";
import { leaderOf } from "./standings.js";

/** @param {import("./feed.js").RoomFeed} feed @param {AbortSignal} signal */
export function rivals(feed, signal) {
  // The bars keep their nodes, so that they grow smoothly.
  const rows = feed.room.seats.map((_, index) => {
    const [name, figures, bar] = [
      h("div", { class: "rival-name" }),
      h("div", { class: "rival-figures" }),
      progressBar(null, index),
    ];
    const own = index === feed.room.you;
    const element = h(
      "li",
      { class: own ? "rival own" : "rival", "data-seat": index },
      name,
      figures,
      bar,
    );
    return { element, name, figures, bar };
  });
  const watchers = h("p", { class: "rivals-watchers" });

  function show() {
    const leader = leaderOf(feed.room);
    feed.room.seats.forEach((seat, index) => {
      const { element, name, figures, bar } = rows[index];
      const { home = 0, moves = 0 } = seat.tally ?? {};
      const standing = standingBadge(seat, feed.isConnected(seat));
      element.classList.toggle("leading", index === leader);
      fill(
        name,
        index === feed.room.you ? h("b", null, t("race.you")) : playerName(seat.player, seat.kind),
      );
      fill(
        figures,
        !(standing && rows.length < 4) && h("b", null, `${progressOf(seat.tally)}%`),
        rows.length < 4 &&
          h("span", { class: "rival-home", title: t("cardsHome", { count: home }) }, `${home}/52`),
        standing || h("span", { "data-moves": moves }, t("moves", { count: moves })),
      );
      setProgressBar(bar, seat.tally);
    });
    const count = feed.presence?.watchers ?? 0;
    fill(watchers, count > 0 && [icon("eye"), " ", t("watchers", { count })]);
  }

  feed.on("change", show, signal);
  show();
  const list = {
    class: rows.length > 4 ? "rivals crowded" : "rivals",
    "aria-label": t("race.racers"),
    "data-count": rows.length,
  };
  return [
    h(
      "ul",
      list,
      rows.map(({ element }) => element),
    ),
    watchers,
    raceNews(feed, signal),
  ];
}
