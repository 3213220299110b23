import { setTitle, showPage } from "../old/router.js";
import { t } from "../i18n/language.js";
import { devicesPanel, leave } from "../me/devices.js";
import { myEvents } from "../me/events.js";
import { gameRow, pastGames, retentionNote, runningGames } from "../me/games.js";
import { renameButton } from "../me/name.js";
import { recordPanel } from "../me/record.js";
import { recoveryPanel } from "../me/recovery.js";
import { switchingPanel } from "../me/switching.js";
import { api, fetchMe } from "../old/api.js";
import { identity, identityEvents, refusedIdentity } from "../net/identity.js";
import { ratingChart } from "../spectate/rating.js";
import { actionButton } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { figure } from "../old/figures.js";
import { icon } from "../old/icons.js";

/** @param {Profile} profile @param {boolean} hasStreaks */
function figures({ played, won, streak, best_streak, rating, provisional }, hasStreaks) {
  return h(
    "dl",
    { class: "figures" },
    figure(t("me.played", { count: played }), played),
    figure(t("me.winRate"), played ? `${Math.round((100 * won) / played)}%` : "–"),
    figure(t("daily.streak", { count: streak }), hasStreaks ? streak : "–"),
    figure(t("me.bestStreak"), hasStreaks ? best_streak : "–"),
    figure(t("me.rating"), rating === null ? "–" : `${rating}${provisional ? "?" : ""}`),
  );
}

/** @param {RatingChange[]} history */
function ratingPanel(history) {
  if (!history.length) return null;
  return h(
    "section",
    { class: "panel stack" },
    h("h2", null, t("me.ratingHistory")),
    ratingChart(history),
  );
}

async function download() {
  const text = JSON.stringify(await api("/me/export"), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: "cellrace.json" }).click();
  URL.revokeObjectURL(href);
}

/** @param {Identity} player */
async function deleteMe(player) {
  const ask = t("me.deleteAsk", { name: player.name });
  if (await confirmed(ask, t("me.deleteText"), t("me.delete")))
    await leave(player, "/me", t("me.deleted"));
}

/** @param {AbortSignal} signal */
function dataPanel(signal) {
  const remove = () => {
    const player = identity();
    return player && deleteMe(player);
  };
  return h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("download"), t("me.data")),
    retentionNote(signal),
    h("a", { class: "small", href: "/about" }, t("privacy.title")),
    identity() &&
      h(
        "div",
        { class: "row" },
        actionButton({}, download, t("me.download")),
        actionButton({ class: "button risky" }, remove, t("me.delete")),
      ),
  );
}

/** @param {...Child} children */
function banner(...children) {
  return h("section", { class: "panel felt stack profile" }, children);
}

/** For a visitor who has not played, or whose token the server refuses. */
function guestBanner() {
  const refused = refusedIdentity();
  if (refused?.reason === "banned") {
    const contact = h("a", { href: "/about" }, t("nav.about"));
    const text = h("p", { class: "muted" }, t("me.bannedText"), " ", contact);
    return banner(h("h1", null, t("me.banned", { name: refused.player.name })), text);
  }
  return banner(
    h(
      "div",
      { class: "entrant" },
      h("h1", null, t("me.guest")),
      renameButton(() => showPage()),
    ),
    refused && h("p", null, h("b", null, t("me.signedOut", { name: refused.player.name }))),
    h("p", { class: "muted" }, t(refused ? "me.signedOutText" : "me.guestText")),
  );
}

/** @param {Me} me */
function playerBanner({ profile, name_locked, moderator, history_unavailable }) {
  const { id, name } = profile.player;
  return banner(
    h(
      "div",
      { class: "entrant" },
      h("h1", null, h("bdi", null, name)),
      !name_locked && renameButton(() => null),
    ),
    name_locked && h("p", { class: "muted small" }, t("me.locked")),
    figures(profile, !history_unavailable),
    history_unavailable && h("p", { class: "muted" }, t("me.noHistory")),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button small", href: `/player/${id}` }, t("me.public")),
      moderator && h("a", { class: "button small", href: "/moderation" }, t("mod.title")),
    ),
  );
}

/** @param {GameSummary[]} best */
function bestPanel(best) {
  const list = h("ul", { class: "list" }, best.map(gameRow));
  return (
    best.length > 0 && h("section", { class: "panel stack" }, h("h2", null, t("me.best")), list)
  );
}

/** @param {PageContext} context */
export default async function mePage({ main, signal }) {
  setTitle(t("nav.me"));
  const [me] = await Promise.all([fetchMe(signal), stylesheet("pages"), stylesheet("me")]);
  signal.throwIfAborted();
  if (!me) {
    const panels = h("div", { class: "columns" }, switchingPanel(signal), dataPanel(signal));
    return fill(main, h("div", { class: "page" }, guestBanner(), panels));
  }
  const record = [
    runningGames(signal),
    recordPanel(signal),
    ratingPanel(me.profile.history),
    bestPanel(me.best),
    myEvents(signal),
    pastGames(signal),
  ];
  const devices = await devicesPanel(me, signal);
  signal.throwIfAborted();
  const head = h("div", null, playerBanner(me));
  const followName = async () => {
    const now = await fetchMe(signal).catch(() => null);
    if (now) fill(head, playerBanner(now));
  };
  identityEvents.on("name", followName, signal);
  const account = [recoveryPanel(me), devices, switchingPanel(signal), dataPanel(signal)];
  const columns = [record, account].map((panels) => h("div", { class: "stack" }, panels));
  fill(main, h("div", { class: "page" }, head, h("div", { class: "two-columns" }, columns)));
}
