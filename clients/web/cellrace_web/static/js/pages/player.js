/** What anyone may know of a player. */

import { setTitle } from "../app/router.js";
import { formatTime, locale, t } from "../i18n/language.js";
import { api, failedWith, identity } from "../net/api.js";
import { ratingChart } from "../spectate/rating.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { figure } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { notice } from "../ui/notice.js";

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
function figures({ rating, played, won, streak, best_streak }) {
  const rate = played ? (won / played).toLocaleString(locale, { style: "percent" }) : "—";
  return h(
    "dl",
    { class: "panel figures" },
    figure(t("ladder.rating"), rating ?? "—"),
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

/** @param {PageContext} context */
export default async function playerPage({ main, params, signal }) {
  /** @type {[Profile | null, unknown]} */
  const [profile] = await Promise.all([
    api(`/players/${params.id}`, { signal }).catch((error) => {
      if (failedWith(error, "not_found")) return null;
      throw error;
    }),
    stylesheet("spectate"),
  ]);
  signal.throwIfAborted();
  setTitle(profile?.player.name ?? t("player.missing"));
  if (!profile) return fill(main, notice(t("player.missing")));
  const { player, history } = profile;
  const link =
    player.id === identity()?.id
      ? h("a", { class: "button", href: "/me" }, icon("settings"), t("player.mine"))
      : h("a", { class: "button", href: "/ladder" }, icon("trophy"), t("ladder.title"));
  fill(
    main,
    h(
      "div",
      { class: "page narrow public-profile" },
      h("div", { class: "spread page-title" }, h("h1", null, h("bdi", null, player.name)), link),
      figures(profile),
      ratingPanels(history),
    ),
  );
}
