import { navigate, setTitle, showPage } from "../app/router.js";
import { t } from "../i18n/language.js";
import { gameRow, retentionNote } from "../me/games.js";
import { renameButton } from "../me/name.js";
import { transferPanel } from "../me/transfer.js";
import { api, fetchMe } from "../net/api.js";
import { forgetIdentity, identity } from "../net/identity.js";
import { ratingChart } from "../spectate/rating.js";
import { actionButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { figure } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { toast } from "../ui/toast.js";

const PAGE = 10;

/** @param {Profile} profile */
function figures({ played, won, streak, best_streak, rating }) {
  return h(
    "dl",
    { class: "figures" },
    figure(t("me.played"), played),
    figure(t("me.winRate"), played ? `${Math.round((100 * won) / played)}%` : "–"),
    figure(t("daily.streak", { count: streak }), streak),
    figure(t("me.bestStreak"), best_streak),
    figure(t("me.rating"), rating ?? "–"),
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

/** @param {AbortSignal} signal */
async function pastGames(signal) {
  const element = h("section", { class: "panel stack past-games" });
  /** @param {number} offset */
  const show = async (offset) => {
    /** @type {{total: number, games: GameSummary[]}} */
    const { total, games } = await api(`/me/games?offset=${offset}&limit=${PAGE}`, { signal });
    fill(
      element,
      h("h2", null, t("me.games")),
      total
        ? h("ul", { class: "list" }, games.map(gameRow))
        : h("p", { class: "empty" }, t("me.noGames")),
      pager(offset, PAGE, total, show),
    );
  };
  await show(0);
  return element;
}

async function download() {
  const text = JSON.stringify(await api("/me/export"), null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: "cellrace.json" }).click();
  URL.revokeObjectURL(href);
}

async function deleteMe() {
  if (!(await confirmed(t("me.deleteAsk"), t("me.deleteText"), t("me.delete")))) return;
  const player = identity();
  await api("/me", { method: "DELETE" });
  forgetIdentity(/** @type {Identity} */ (player));
  toast(t("me.deleted"));
  navigate("/");
}

/** @param {PageContext} context */
export default async function mePage({ main, signal }) {
  setTitle(t("nav.me"));
  const [me] = await Promise.all([fetchMe(signal), stylesheet("pages")]);
  const games = me && (await pastGames(signal));
  signal.throwIfAborted();
  const name = h("h1", null, h("bdi", null, me?.profile.player.name ?? t("me.guest")));
  const head = h(
    "section",
    { class: "panel felt stack profile" },
    h(
      "div",
      { class: "entrant" },
      name,
      renameButton(() => showPage()),
    ),
    me ? figures(me.profile) : h("p", { class: "muted" }, t("me.guestText")),
  );
  const data = h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("download"), t("me.data")),
    retentionNote(signal),
    me &&
      h(
        "div",
        { class: "row" },
        actionButton({}, download, t("me.download")),
        actionButton({ class: "button risky" }, deleteMe, t("me.delete")),
      ),
  );
  const best = me?.best.length
    ? h(
        "section",
        { class: "panel stack" },
        h("h2", null, t("me.best")),
        h("ul", { class: "list" }, me.best.map(gameRow)),
      )
    : null;
  const transfer = transferPanel(me !== null, signal);
  const body = me
    ? h(
        "div",
        { class: "two-columns" },
        h("div", { class: "stack" }, ratingPanel(me.profile.history), best, games),
        h("div", { class: "stack" }, transfer, data),
      )
    : h("div", { class: "columns" }, transfer, data);
  fill(main, h("div", { class: "page" }, head, body));
}
