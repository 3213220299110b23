/** Bars and big numbers. */

import { t } from "../i18n/language.js";
import { h } from "./dom.js";

/** @typedef {Pick<Tally, "home" | "progress"> | null} Advance */

/** From 0 to 100. An older result has only its cards home to go by. @param {Advance} tally */
export function progressOf(tally) {
  return tally?.progress ?? Math.floor(((tally?.home ?? 0) * 100) / 52);
}

/** How far a game has come, as a bar. @param {Advance} tally @param {number} [seat] gives it that seat's colour */
export function progressBar(tally, seat = 0) {
  const bar = h("span", { class: `bar series-${seat}`, role: "img" });
  setProgressBar(bar, tally);
  return bar;
}

/** @param {HTMLElement} bar @param {Advance} tally */
export function setProgressBar(bar, tally) {
  const progress = progressOf(tally);
  bar.style.setProperty("--share", String(progress / 100));
  bar.setAttribute("aria-label", t("progress", { progress }));
}

/** A big number over its label. @param {string} label @param {Child} value */
export function figure(label, value) {
  return h("div", { class: "figure" }, h("dt", null, label), h("dd", null, value));
}
