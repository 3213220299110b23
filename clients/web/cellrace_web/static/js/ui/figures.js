/** Bars and big numbers. */

import { t } from "../i18n/language.js";
import { h } from "./dom.js";

/** How many of the 52 cards are home, as a bar. @param {number} home @param {number} [seat] gives it that seat's colour */
export function homeBar(home, seat = 0) {
  const bar = h("span", { class: `bar series-${seat}`, role: "img" });
  setHomeBar(bar, home);
  return bar;
}

/** @param {HTMLElement} bar @param {number} home */
export function setHomeBar(bar, home) {
  bar.style.setProperty("--share", String(home / 52));
  bar.setAttribute("aria-label", t("cardsHome", { count: home }));
}

/** A big number over its label. @param {string} label @param {Child} value */
export function figure(label, value) {
  return h("div", { class: "figure" }, h("dt", null, label), h("dd", null, value));
}
