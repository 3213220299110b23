/** What anyone may know of a player. */

import { setTitle } from "../old/router.js";
import { formatTime, locale, t } from "../i18n/language.js";
import { eventRow } from "../me/events.js";
import { gameRow } from "../me/games.js";
import { reportButton } from "../moderation/report.js";
import { failedWith } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { track } from "../old/track.js";
import { ratingChart } from "../spectate/rating.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { figure } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { notice } from "../old/notice.js";

const RACES_SHOWN = 10;

/** @param {RatingChange} change */
function raceItem({ room, at, before, after }) {
  const gain = after - before;
  return h(
    "li",
    null,
    h("a", { class: "grow", href: `/replay/${room}` }, formatTime(at)),
    h("span", { class: gain < 0 ? "change loss" : "change" }, gain < 0 ? `−${-gain}` : `+${gain}`),
    h("b", null, after),
  );
}

/** @param {Profile} profile */
function figures({ rating, provisional, played, won, streak, best_streak }) {
  const rate = played ? (won / played).toLocaleString(locale(), { style: "percent" }) : "—";
  return h(
    "dl",
    { class: "panel figures" },
    figure(t("ladder.rating"), rating === null ? "—" : `${rating}${provisional ? "?" : ""}`),
    figure(t("player.played"), played),
    figure(t("player.won"), won),
    figure(t("player.winRate"), rate),
    figure(t("player.streak"), streak),
    figure(t("player.bestStreak"), best_streak),
  );
}

/** @param {RatingChange[]} history */
function ratingPanels(history) {
  if (!history.length) return h("p", { class: "panel empty" }, t("player.unrated"));
  const latest = history.slice(-RACES_SHOWN).reverse();
  return [
    h("section", { class: "panel stack" }, h("h2", null, t("player.chart")), ratingChart(history)),
    h(
      "section",
      { class: "panel stack" },
      h("h2", null, t("player.races")),
      h("ol", { class: "list rated-races" }, latest.map(raceItem)),
    ),
  ];
}

/** @param {string} name @param {Doings["against"]} record */
function recordPanel(name, record) {
  if (!record?.races) return null;
  const { races, ahead, behind } = record;
  return h(
    "section",
    { class: "panel stack head-to-head" },
    h("h2", null, t("player.against", { name })),
    h(
      "dl",
      { class: "figures" },
      figure(t("player.together"), races),
      figure(t("player.youAhead"), ahead),
      figure(t("player.theyAhead"), behind),
    ),
  );
}

/** @param {string} title @param {HTMLElement[]} rows */
function listPanel(title, rows) {
  const list = h("ul", { class: "list" }, rows);
  return rows.length > 0 && h("section", { class: "panel stack" }, h("h2", null, title), list);
}

/** @param {Profile} profile @param {Doings} doings */
function profileView(profile, { games, against, events }) {
  const { player, history } = profile;
  const control =
    player.id === identity()?.id
      ? h("a", { class: "button", href: "/me" }, icon("settings"), t("player.mine"))
      : reportButton(player);
  return h(
    "div",
    { class: "page narrow public-profile" },
    h("div", { class: "spread page-title" }, h("h1", null, h("bdi", null, player.name)), control),
    figures(profile),
    recordPanel(player.name, against),
    listPanel(t("player.games"), games.map(gameRow)),
    listPanel(t("player.events"), events.map(eventRow)),
    ratingPanels(history),
  );
}

/** @param {PageContext} context */
export default async function playerPage({ main, params, signal }) {
  const route = `/players/${params.id}`;
  const showMissing = () => {
    setTitle(t("player.missing"));
    fill(main, notice(t("player.missing")));
  };
  try {
    const [doings] = await Promise.all([
      api(`${route}/recent`, { signal }),
      stylesheet("spectate"),
    ]);
    /** @param {Profile} profile */
    const show = (profile) => {
      setTitle(profile.player.name);
      fill(main, profileView(profile, doings));
    };
    // The page follows a rename, a ban or a deletion.
    await track(route, signal, show, (error) => {
      if (failedWith(error, "not_found")) showMissing();
      else if (!main.hasChildNodes()) throw error;
    });
  } catch (error) {
    if (!failedWith(error, "not_found")) throw error;
    showMissing();
  }
}
