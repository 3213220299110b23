/** A page that only says something. */

import { t } from "../i18n/language.js";
import { h } from "./dom.js";

/** A page that holds one statement, and by default the way home. @param {string} title @param {...Child} children */
export function notice(title, ...children) {
  const home = h("a", { class: "button primary", href: "/" }, t("nav.home"));
  return h("div", { class: "notice" }, h("h1", null, title), children.length ? children : home);
}
