/** The card that sums up an ended game: the parts of its score, its par, and what to do next. */

import { reducedMotion } from "../app/settings.js";
import { askUntilDone } from "../app/timers.js";
import { suitMark } from "../board/art.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { SUITS } from "../rules/cards.js";
import { CARD_POINTS, gameText, winBonus } from "../rules/game.js";
import { actionButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copyText, shareText } from "../ui/share.js";
import { startGame } from "./start.js";
import { dealAddress } from "./terms.js";

const CONFETTI = 36;

/** No card and no move: only the number, cards home, moves and undos. @param {Room} room @param {Tally} tally */
function textToShare({ day, deal, variant }, { home, moves, undos }) {
  const filled = Math.floor(home / 4);
  const address = day ? "/daily" : dealAddress(Number(deal), variant);
  return [
    `cellrace · ${t(day ? "dailyGame" : `variant.${variant}`)} · ${t("dealNumber", { deal: Number(deal) })}`,
    `${"🟩".repeat(filled)}${"⬜".repeat(13 - filled)} ${home}/52`,
    `${t("moves", { count: moves })} · ${t("undos", { count: undos })}`,
    location.origin + address,
  ].join("\n");
}

/** @param {Tally} tally @param {boolean} marked whether the total is the page's `data-stat` */
function scoreParts({ status, home, moves, undos, hints, score }, marked) {
  const bonus = status === "won" ? winBonus(moves) : 0;
  // The score never drops below 0, so undos may have cost less than their price.
  const undoCost = home * CARD_POINTS + bonus - score;
  /** @param {string} label @param {Child} value */
  const part = (label, value) => h("div", null, h("dt", null, label), h("dd", null, value));
  return h(
    "dl",
    { class: "score-parts" },
    part(t("cardsHome", { count: home }), `+${home * CARD_POINTS}`),
    status === "won" && part(t("result.bonus", { count: moves }), `+${bonus}`),
    undos > 0 && part(t("undos", { count: undos }), `−${undoCost}`),
    hints > 0 && part(t("hints", { count: hints }), "0"),
    part(t("stat.score"), h("span", { "data-stat": marked && "score" }, score)),
  );
}

/** @param {string} id @param {AbortSignal} signal */
function parLine(id, signal) {
  const line = h("p", { class: "par muted small" }, t("result.parWorking"));
  void askUntilDone(signal, async () => {
    /** @type {Par} */
    const { state, verdict, commands, score } = await api(`/rooms/${id}/par`, { signal });
    if (state === "working") return false;
    const words = commands
      ? t("result.par", { count: commands.length, score: Number(score) })
      : t(verdict === "lost" ? "result.parLost" : "result.parUnknown");
    fill(line, commands ? h("a", { href: `/replay/${id}?par` }, words) : words);
    return true;
  });
  return line;
}

/** @param {string} day @param {AbortSignal} signal */
function rankLine(day, signal) {
  const line = h("span", { class: "badge gold", hidden: true });
  void askUntilDone(signal, async () => {
    /** @type {Leaderboard} */
    const { you, total } = await api(`/daily/${day}/leaderboard?limit=1`, { signal });
    if (!you) return false;
    fill(line, icon("trophy"), t("result.rank", { rank: you.rank, total }));
    line.hidden = false;
    return true;
  });
  return line;
}

/** @param {Room} room @param {number} seat */
async function copyGame({ room, deal, variant }, seat) {
  /** @type {Room} */
  const { seats } = await api(`/rooms/${room}`);
  await copyText(gameText(Number(deal), variant, seats[seat].commands ?? []));
}

/** @param {Room} room */
export function soloActions({ day, deal, variant }) {
  const fresh = () => startGame({ mode: "solo", variant });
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

/** @param {Room} room @param {number} index the viewer's seat @param {AbortSignal} signal @param {Child} [actions] */
export function resultCard(room, index, signal, actions) {
  const { ranked, place } = room.seats[index];
  const tally = /** @type {Tally} */ (room.seats[index].tally);
  const runnerUp = tally.status === "won" && Number(place) > 1;
  const small = { class: "button small" };
  // A seat that was resigned for an attempt begun elsewhere has seen nothing of the deal.
  const seen = room.deal !== null;
  return h(
    "section",
    { class: "result sheet panel stack", tabindex: -1, "aria-label": t("result.title") },
    h(
      "div",
      { class: "spread" },
      h(
        "h2",
        null,
        runnerUp ? t("seat.place", { place: Number(place) }) : t(`result.${tally.status}`),
      ),
      room.day &&
        (ranked ? rankLine(room.day, signal) : h("span", { class: "badge" }, t("game.unranked"))),
    ),
    h(
      "div",
      { class: "stack tight" },
      scoreParts(tally, room.mode === "race"),
      seen && parLine(room.room, signal),
    ),
    actions && h("div", { class: "result-actions" }, actions),
    seen &&
      h(
        "div",
        { class: "result-links" },
        actionButton(
          small,
          () => shareText(textToShare(room, tally)),
          icon("share"),
          t("result.share"),
        ),
        h(
          "a",
          { ...small, href: `/review/${room.room}/${index}` },
          icon("chart"),
          t("result.review"),
        ),
        h("a", { ...small, href: `/replay/${room.room}` }, icon("play"), t("result.replay")),
        actionButton(small, () => copyGame(room, index), icon("copy"), t("result.copy")),
      ),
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
