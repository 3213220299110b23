/** What a review says: its chart, its mistakes, and its word on the position on show. */

import { t } from "../i18n/language.js";
import { startGame } from "../room/start.js";
import { actionButton } from "../old/buttons.js";
import { LineChart } from "../old/chart.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { moveLabel } from "./narration.js";

/** @typedef {import("./reviewer.js").Reviewer} Reviewer */
/** @typedef {import("./reviewer.js").Review} Review */
/** @typedef {import("./reviewer.js").Mark} Mark */

/** @param {import("./recording.js").Move | null} move */
const label = (move) => move && moveLabel(move);

/** @param {Mark} mark */
const price = ({ kind, cost }) =>
  kind === "losing" ? t("review.losing") : t("review.cost", { count: cost ?? 0 });

/** Each band begins with the move that led into a lost position. @param {Review["positions"]} positions @param {number} top @returns {[number, number | null][]} */
function lostBands(positions, top) {
  return positions.map(({ seq, verdict }) => {
    return [seq, verdict === "lost" || positions[seq + 1]?.verdict === "lost" ? top : null];
  });
}

/** A mark stands on the position before its move, where the choice was made. @param {Reviewer} reviewer @param {Review} review @param {AbortSignal} signal */
export function neededChart(reviewer, { positions, marks }, signal) {
  const last = positions.length - 1;
  const most = Math.max(...positions.map(({ needed }) => needed ?? 0));
  const top = Math.ceil((most + 1) / 10) * 10;
  /** @type {import("../old/chart.js").Series[]} */
  const series = [{ points: positions.map(({ seq, needed }) => [seq, needed]), filled: true }];
  if (positions.some(({ verdict }) => verdict === "lost")) {
    series.push({
      points: lostBands(positions, top),
      colour: 3,
      filled: true,
      label: t("review.lostKey"),
    });
  }
  const chart = new LineChart({
    label: t("review.chartLabel", { start: positions[0].needed ?? "?", most, last }),
    series,
    marks: marks.map(({ seq, kind }) => ({
      x: seq - 1,
      y: positions[seq - 1].needed ?? 0,
      kind: kind === "losing" ? "danger" : "warning",
    })),
    xRange: [0, Math.max(1, last)],
    yRange: [0, top],
    onPick: (x) => reviewer.goTo(Math.min(last, Math.round(x))),
  });
  reviewer.playback.on("move", () => chart.setCursor(reviewer.seq), signal);
  chart.setCursor(reviewer.seq);
  return chart.element;
}

/** @param {Reviewer} reviewer @param {Review} review @param {AbortSignal} signal */
export function markList(reviewer, { marks, positions }, signal) {
  if (!marks.length) {
    const { verdict } = positions[0];
    const why = verdict === "winnable" ? "review.noMarks" : `replay.par.${verdict}`;
    return h("p", { class: "muted small" }, t(why));
  }
  const buttons = marks.map((mark) =>
    h(
      "button",
      { type: "button", "data-mark": mark.kind, onclick: () => reviewer.goTo(mark.seq - 1) },
      h("b", null, t("review.move", { seq: mark.seq })),
      h("span", { class: "grow" }, label(reviewer.game.moveAt(mark.seq))),
      h("span", { class: `badge ${mark.kind}` }, price(mark)),
    ),
  );
  const follow = () => {
    marks.forEach((mark, index) => {
      buttons[index].setAttribute("aria-current", String(mark === reviewer.mark));
    });
  };
  reviewer.playback.on("move", follow, signal);
  follow();
  const items = buttons.map((button) => h("li", null, button));
  return h("ul", { class: "mistakes", "aria-label": t("review.marks") }, items);
}

/** @param {Reviewer} reviewer @returns {Child} */
function verdict(reviewer) {
  const { playback, position, mark, seq, branch } = reviewer;
  if (branch !== null) {
    const next = playback.recording.moveAt(playback.index + 1);
    return [
      h("b", null, t("review.onLine", { seq: seq + 1 })),
      h("span", null, next ? [t("review.next"), " ", label(next)] : t("review.won")),
    ];
  }
  if (reviewer.resumableSeq < 0) return h("b", null, t("review.won"));
  if (mark) {
    const better = reviewer.lineFrom(seq, mark.better.slice(0, 1)).moveAt(1);
    return [
      h("b", null, label(reviewer.game.moveAt(mark.seq)), ": ", price(mark)),
      h("span", null, t("review.better"), " ", label(better)),
    ];
  }
  if (!position) return h("span", null, t("review.meanwhile"));
  if (!position.line) return h("b", null, t(`review.${position.verdict}`));
  const best = reviewer.lineFrom(seq, position.line.slice(0, 1)).moveAt(1);
  return [
    h("b", null, t("review.needed", { count: position.line.length })),
    h("span", null, t("review.best"), " ", label(best)),
  ];
}

/** The word on the position, and the ways on from it. Call `show` as it changes. @param {Reviewer} reviewer @param {{room: string, seat: number}} game */
export function positionPanel(reviewer, game) {
  const text = h("p", { class: "verdict" });
  const line = () => reviewer.mark?.better ?? reviewer.position?.line ?? [];
  const lineButton = h("button", { type: "button", class: "button small primary" });
  lineButton.addEventListener("click", () => {
    if (reviewer.branch === null) reviewer.enter(line());
    else reviewer.goTo(reviewer.branch);
  });
  const playOn = () =>
    startGame({ mode: "solo", position: { ...game, seq: reviewer.resumableSeq } });
  const playButton = actionButton(
    { class: "button small", title: t("review.unranked") },
    playOn,
    icon("cards"),
    t("review.playOn"),
  );
  const element = h(
    "section",
    { class: "panel assessment" },
    text,
    h("div", { class: "row" }, lineButton, playButton),
  );

  const show = () => {
    const { branch, mark, playback } = reviewer;
    text.setAttribute("aria-live", playback.playing ? "off" : "polite");
    fill(text, verdict(reviewer));
    element.dataset.kind = branch === null ? (mark?.kind ?? "") : "line";
    const action = branch === null ? (mark ? "betterLine" : "bestLine") : "back";
    fill(lineButton, t(`review.${action}`));
    lineButton.disabled = branch === null && !line().length;
    // The server starts only from positions of the game itself.
    playButton.disabled = reviewer.resumableSeq < 0 || (branch !== null && playback.index > 0);
  };
  return { element, show };
}
