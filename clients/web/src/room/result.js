/** The card that sums up an ended game: the parts of its score, its par, and what to do next. */

import { reducedMotion } from "../app/settings.js";
import { suitMark } from "../board/art.js";
import { clubsOfDay } from "../clubs/day.js";
import { formatClock, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { track } from "../old/track.js";
import { SUITS } from "../rules/cards.js";
import { gameText, scoreParts } from "../rules/game.js";
import { parLine } from "../study/par.js";
import { newDeal } from "../table/menu.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { copyText, shareText } from "../old/share.js";
import { startGame } from "./start.js";
import { dealAddress } from "./terms.js";

const CONFETTI = 36;

/** @typedef {import("../table/table.js").Table} Table */

/** Why a result is not what it may seem: practice, or a daily that does not rank. @param {Room} room @param {Seat} seat */
function caveat({ purpose, day }, { ranked }) {
  if (purpose === "practice") return t("table.practice");
  return day && !ranked ? t("game.unranked") : null;
}

/** @param {Seat} seat */
const timeOf = ({ time }) => (typeof time === "number" ? formatClock(time * 1000) : null);

/** @param {(string | null | false)[]} parts */
const dotted = (parts) => parts.filter(Boolean).join(" · ");

/** No card and no move, so it spoils nothing. @param {Room} room @param {Seat} seat @param {Tally} tally */
function textToShare(room, seat, { home, moves, undos, hints }) {
  const { day, variant } = room;
  const deal = Number(room.deal);
  const filled = Math.floor(home / 4);
  const game = t(day ? "dailyGame" : `variant.${variant}`);
  return [
    dotted(["cellrace", game, t("dealNumber", { deal }), caveat(room, seat)]),
    `${"🟩".repeat(filled)}${"⬜".repeat(13 - filled)} ${home}/52`,
    dotted([
      t("moves", { count: moves }),
      t("undos", { count: undos }),
      hints > 0 && t("hints", { count: hints }),
      timeOf(seat),
    ]),
    location.origin + (day ? "/daily" : dealAddress(deal, variant)),
  ].join("\n");
}

/** @param {Tally} tally @param {boolean} marked whether the total is the page's `data-stat` */
function scoreList(tally, marked) {
  const { cards, bonus, undos, waived } = scoreParts(tally);
  /** @param {string} label @param {Child} value */
  const part = (label, value) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h(
    "dl",
    { class: "score-parts" },
    part(t("cardsHome", { count: tally.home }), `+${cards}`),
    tally.status === "won" && part(t("result.bonus", { count: tally.moves }), `+${bonus}`),
    undos > 0 && part(t("undos", { count: tally.undos }), `−${undos}`),
    waived > 0 && part(t("result.waived"), `+${waived}`),
    part(t("stat.score"), h("span", { "data-stat": marked && "score" }, tally.score)),
  );
}

/** What plays no part in the score. @param {Room} room @param {Seat} seat @param {Tally} tally */
function notes(room, seat, { hints }) {
  const time = timeOf(seat);
  const text = dotted([
    time && t("result.time", { time }),
    hints > 0 && t("hints", { count: hints }),
    room.purpose === "practice" && t("result.practice"),
  ]);
  return text ? h("p", { class: "result-notes small muted" }, text) : null;
}

/** @param {string} day @param {AbortSignal} signal */
function rankLine(day, signal) {
  const line = h("span", { class: "badge gold", hidden: true });
  /** @param {Leaderboard} leaderboard */
  const show = ({ you, total }) => {
    line.hidden = !you;
    if (you) fill(line, icon("trophy"), t("result.rank", { rank: you.rank, total }));
  };
  track(`/daily/${day}/leaderboard?limit=1`, signal, show, () => null).catch(() => null);
  return line;
}

/** @param {Room} room @param {number} seat */
async function copyGame({ room, deal, variant }, seat) {
  /** @type {Room} */
  const { seats } = await api(`/rooms/${room}`);
  await copyText(gameText(Number(deal), variant, seats[seat].commands ?? []));
}

/** @param {Room} room */
export function soloActions(room) {
  const { day, deal, variant } = room;
  const fresh = () => startGame(newDeal(room));
  const again = () => startGame({ mode: "solo", variant, deal });
  if (day) {
    const board = h(
      "a",
      { class: "button primary", href: `/daily?day=${day}` },
      icon("trophy"),
      t("daily.leaderboard"),
    );
    return [board, actionButton({}, fresh, t("result.newDeal"))];
  }
  return [
    actionButton({ class: "button primary" }, fresh, t("result.newDeal")),
    actionButton({}, again, t("result.again")),
  ];
}

/** @param {Room} room @param {number} index @param {Tally} tally */
function links(room, index, tally) {
  const small = { class: "button small" };
  const share = () => shareText(textToShare(room, room.seats[index], tally));
  const challenge = `/events?challenge=${room.room}&seat=${index}`;
  return h(
    "div",
    { class: "result-links" },
    actionButton(small, share, icon("share"), t("result.share")),
    h("a", { ...small, href: `/review/${room.room}/${index}` }, icon("chart"), t("result.review")),
    h("a", { ...small, href: `/replay/${room.room}` }, icon("play"), t("result.replay")),
    actionButton(small, () => copyGame(room, index), icon("copy"), t("result.copy")),
    room.purpose !== "practice" &&
      h("a", { ...small, href: challenge }, icon("people"), t("result.challenge")),
  );
}

/** @param {string} heading @param {Child} badge @param {...Child} children */
export function resultSheet(heading, badge, ...children) {
  return h(
    "section",
    { class: "result sheet panel stack", tabindex: -1, "aria-label": t("result.title") },
    h("div", { class: "spread" }, h("h2", null, heading), badge),
    children,
  );
}

/** @param {Room} room @param {number} index the viewer's seat @param {AbortSignal} signal @param {Child} [actions] */
export function resultCard(room, index, signal, actions) {
  const seat = room.seats[index];
  const tally = /** @type {Tally} */ (seat.tally);
  const place = room.mode === "race" ? seat.place : null;
  const placed = place && !(place === 1 && tally.status === "won");
  // A seat that was resigned for an attempt begun elsewhere has seen nothing of the deal.
  const seen = room.deal !== null;
  const label = caveat(room, seat);
  return resultSheet(
    placed ? t("seat.place", { place }) : t(`result.${tally.status}`),
    label ? h("span", { class: "badge" }, label) : room.day && rankLine(room.day, signal),
    h(
      "div",
      { class: "stack tight" },
      seat.ending && h("p", { class: "result-ending" }, t(`result.ending.${seat.ending}`)),
      scoreList(tally, room.mode === "race"),
      notes(room, seat, tally),
      seen && parLine(room.room, signal),
      actions && seat.ranked && room.day && clubsOfDay(room.day, signal),
    ),
    actions && h("div", { class: "result-actions" }, actions),
    seen && links(room, index, tally),
  );
}

/** Suits that fall across the table, once. */
export function celebration() {
  if (reducedMotion()) return null;
  const pieces = Array.from({ length: CONFETTI }, (_, index) => {
    const style = {
      "--across": Math.random(),
      "--late": Math.random(),
      "--turn": Math.random() - 0.5,
    };
    return h("span", { style }, suitMark(SUITS[index % 4]));
  });
  return h("div", { class: "celebration" }, pieces);
}

/** Lay a card over the table, once the last cards have flown. @param {Table} table @param {() => HTMLElement} build */
export async function cover(table, build) {
  await table.still();
  const card = build();
  fill(table.cover, table.seat.game.tally.status === "won" && celebration(), card);
  card.focus({ preventScroll: true });
}

/** Cover a solo table with its result, once the server has stored it. @param {Table} table @param {TableFeed} feed @param {AbortSignal} signal */
export function showSoloResult(table, feed, signal) {
  let shown = false;
  const show = () => {
    // The whole room follows the last command, and has the game's time and why it ended.
    if (shown || feed.room.phase !== "ended") return;
    shown = true;
    void cover(table, () => resultCard(feed.room, 0, signal, soloActions(feed.room)));
  };
  feed.on("change", show, signal);
  show();
}

/** The same for a game that waits for a connection. @param {Table} table @param {TableFeed} feed @param {AbortSignal} signal */
export function showOfflineResult(table, { room }, signal) {
  let shown = false;
  const show = () => {
    const { tally } = table.seat.game;
    if (shown || tally.status === "playing") return;
    shown = true;
    const note = h("p", { class: "small muted" }, t("offline.kept"));
    const parts = h("div", { class: "stack tight" }, scoreList(tally, false), note);
    const actions = h("div", { class: "result-actions" }, soloActions(room));
    void cover(table, () => resultSheet(t(`result.${tally.status}`), null, parts, actions));
  };
  table.seat.on("change", show, signal);
  show();
}
