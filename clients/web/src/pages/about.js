/** The site's own words: what it is, whom to write to, and what it stores. */

import { setTitle } from "../old/router.js";
import { locale, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { fill, h, stylesheet } from "../old/dom.js";

const STORED = ["player", "games", "public", "browser", "address", "moderation", "deleting"];

/** The server has made this from the host's Markdown, with any HTML in that escaped. @param {string} html */
function hostText(html) {
  const text = h("div", { class: "prose" });
  // eslint-disable-next-line no-restricted-properties -- no player wrote any of it
  text.innerHTML = html;
  return text;
}

/** @param {string} contact */
function contactLink(contact) {
  if (/^https?:\/\/\S+$/.test(contact)) return h("a", { href: contact }, contact);
  if (/^[^\s@:]+@[^\s@]+\.\w+$/.test(contact))
    return h("a", { href: `mailto:${contact}` }, contact);
  return contact;
}

/** @param {number} count */
function days(count) {
  return count.toLocaleString(locale(), { style: "unit", unit: "day", unitDisplay: "long" });
}

/** @param {{game_days: number, idle_days: number}} retention */
function whatIsStored({ game_days, idle_days }) {
  const values = {
    games: days(game_days),
    idle: days(idle_days),
    both: days(game_days + idle_days),
  };
  const items = STORED.map((topic) => h("li", null, t(`privacy.${topic}`, values)));
  return h("div", { class: "prose" }, h("p", null, t("privacy.lead")), h("ul", null, items));
}

/** @param {PageContext} context */
export default async function aboutPage({ main, signal }) {
  setTitle(t("nav.about"));
  /** @type {[SiteInfo, any, unknown]} */
  const [site, retention] = await Promise.all([
    api("/site", { signal }),
    api("/retention", { signal }),
    stylesheet("me"),
  ]);
  signal.throwIfAborted();
  fill(
    main,
    h(
      "div",
      { class: "page narrow about" },
      h("h1", null, t("about.title", { name: site.name })),
      h(
        "section",
        { class: "panel stack" },
        site.about ? hostText(site.about) : h("p", null, t("about.text")),
        site.contact && h("p", { class: "prose" }, t("about.contact"), contactLink(site.contact)),
      ),
      h(
        "section",
        { class: "panel stack", id: "privacy" },
        h("h2", null, t("privacy.title")),
        site.privacy ? hostText(site.privacy) : whatIsStored(retention),
        h("p", null, h("a", { href: "/me" }, t("about.myData"))),
      ),
    ),
  );
}
