/** Players by rating, a page at a time, with the visitor's own rung always in view. */

import { renameAddress, setTitle } from "../app/router.js";
import { t } from "../i18n/language.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { trackPages } from "../ui/pager.js";
import { playerName } from "../ui/player.js";

const PAGE_SIZE = 50;
const MEDALS = 3;

/**
 * @typedef {{rank: number, player: Player, rating: number, races: number, provisional: boolean}} Rung
 * @typedef {{total: number, entries: Rung[], you: Rung | null}} Ladder
 */

/** @param {Rung} rung @param {boolean} own */
function row({ rank, player, rating, races, provisional }, own) {
  return h(
    "tr",
    { class: own && "you" },
    h(
      "td",
      null,
      h("span", { class: "rung", "data-medal": !provisional && rank <= MEDALS && rank }, rank),
    ),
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
    h(
      "td",
      null,
      provisional
        ? h("span", { title: t("ladder.provisional") }, `${rating}?`)
        : h("b", null, rating),
    ),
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

/** @param {PageContext} context */
export default async function ladderPage({ main, query, signal }) {
  setTitle(t("ladder.title"));
  const page = Number(/^[1-9]\d{0,3}$/.exec(query.get("page") ?? "")?.[0] ?? 1);
  const lead = h("p", { class: "muted" });
  const list = h("section", { class: "panel stack" });
  const notes = h("div", { class: "stack tight muted small" });
  /** @param {Ladder} ladder @param {Child} buttons @param {number} offset */
  const show = (ladder, buttons, offset) => {
    const { total } = ladder;
    renameAddress(offset ? `/ladder?page=${offset / PAGE_SIZE + 1}` : "/ladder");
    fill(lead, total ? t("ladder.lead", { count: total }) : t("ladder.how"));
    fill(list, total ? table(ladder) : h("p", { class: "empty" }, t("ladder.empty")), buttons);
    const uncertain = [...ladder.entries, ladder.you].some((rung) => rung?.provisional);
    fill(
      notes,
      uncertain && h("p", null, t("ladder.provisionalNote")),
      total > 0 && h("p", null, t("ladder.how")),
    );
  };
  await Promise.all([
    trackPages("/ladder", PAGE_SIZE, signal, show, { offset: (page - 1) * PAGE_SIZE }),
    stylesheet("spectate"),
  ]);
  fill(
    main,
    h(
      "div",
      { class: "page narrow" },
      h(
        "div",
        { class: "spread page-title" },
        h("div", { class: "stack tight" }, h("h1", null, t("ladder.title")), lead),
        h("a", { class: "button primary", href: "/race?quick" }, icon("bolt"), t("ladder.play")),
      ),
      list,
      notes,
    ),
  );
}
