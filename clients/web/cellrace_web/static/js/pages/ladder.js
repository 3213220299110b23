/** Players by rating, a page at a time, with the visitor's own rung always in view. */

import { navigate, setTitle } from "../app/router.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { playerName } from "../ui/player.js";

const PAGE_SIZE = 50;
const MEDALS = 3;

/**
 * @typedef {{rank: number, player: Player, rating: number, races: number}} Rung
 * @typedef {{total: number, entries: Rung[], you: Rung | null}} Ladder
 */

/** @param {Rung} rung @param {boolean} own */
function row({ rank, player, rating, races }, own) {
  return h(
    "tr",
    { class: own && "you" },
    h("td", null, h("span", { class: "rung", "data-medal": rank <= MEDALS && rank }, rank)),
    h(
      "td",
      { class: "name" },
      h(
        "div",
        { class: "row" },
        playerName(player, "human", { link: true }),
        own && h("span", { class: "badge" }, t("ladder.you")),
      ),
    ),
    h("td", { class: "muted" }, races),
    h("td", null, h("b", null, rating)),
  );
}

/** @param {Ladder} ladder */
function table({ entries, you }) {
  /** @param {Rung} rung */
  const isOwn = (rung) => rung.player.id === you?.player.id;
  const rows = entries.map((rung) => row(rung, isOwn(rung)));
  const apart = you && !entries.some(isOwn) && h("tbody", { class: "apart" }, row(you, true));
  const headings = ["rank", "name", "races", "rating"].map((name) =>
    h("th", { scope: "col", class: name === "name" && name }, t(`ladder.${name}`)),
  );
  return h(
    "table",
    { class: "table ladder", "aria-label": t("ladder.title") },
    h("thead", null, h("tr", null, headings)),
    apart,
    h("tbody", null, rows),
  );
}

/** @param {number} page @param {number} pages */
function pager(page, pages) {
  /** @param {number} to @param {"previous" | "next"} name */
  const link = (to, name) => {
    const attributes = { class: "icon-button", "aria-label": t(`ladder.${name}`) };
    return to >= 1 && to <= pages
      ? h("a", { ...attributes, href: `/ladder?page=${to}` }, icon(name))
      : h("button", { ...attributes, disabled: true }, icon(name));
  };
  return h(
    "nav",
    { class: "row centre", "aria-label": t("ladder.pages") },
    link(page - 1, "previous"),
    h("span", { class: "small" }, t("ladder.page", { page, pages })),
    link(page + 1, "next"),
  );
}

/** @param {PageContext} context */
export default async function ladderPage({ main, query, signal }) {
  setTitle(t("ladder.title"));
  const page = Number(/^[1-9]\d{0,3}$/.exec(query.get("page") ?? "")?.[0] ?? 1);
  /** @type {[Ladder, unknown]} */
  const [ladder] = await Promise.all([
    api(`/ladder?offset=${(page - 1) * PAGE_SIZE}&limit=${PAGE_SIZE}`, { signal }),
    stylesheet("spectate"),
  ]);
  signal.throwIfAborted();
  const pages = Math.max(1, Math.ceil(ladder.total / PAGE_SIZE));
  if (page > pages) return navigate(`/ladder?page=${pages}`, { replace: true });
  const lead = ladder.total ? t("ladder.lead", { count: ladder.total }) : t("ladder.how");
  fill(
    main,
    h(
      "div",
      { class: "page narrow" },
      h(
        "div",
        { class: "spread page-title" },
        h(
          "div",
          { class: "stack tight" },
          h("h1", null, t("ladder.title")),
          h("p", { class: "muted" }, lead),
        ),
        h("a", { class: "button primary", href: "/race?quick" }, icon("bolt"), t("ladder.play")),
      ),
      h(
        "section",
        { class: "panel stack" },
        ladder.total ? table(ladder) : h("p", { class: "empty" }, t("ladder.empty")),
        pages > 1 && pager(page, pages),
      ),
      ladder.total > 0 && h("p", { class: "muted small" }, t("ladder.how")),
    ),
  );
}
