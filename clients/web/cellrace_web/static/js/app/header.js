/** The bar at the top of every page, and the settings that open from it. */

import { language, t } from "../i18n/language.js";
import { outbox } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { iconButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { choice } from "../ui/fields.js";
import { siteName } from "./router.js";
import { changeSetting, CHOICES, setting, SETTING_NAMES } from "./settings.js";

// Looking at the leaderboard must not start the day's one ranked attempt, as /daily does.
const LINKS = [
  ["daily", "/daily?results"],
  ["race", "/race"],
  ["events", "/events"],
  ["watch", "/watch"],
  ["ladder", "/ladder"],
  ["rules", "/rules"],
  ["me", "/me"],
];

const connection = h("div", { class: "connection", role: "status" });
socket.on("status", showConnection);
outbox.on("change", showConnection);
outbox.on("elsewhere", showConnection);

function showConnection() {
  const { status } = socket;
  const troubled = status === "offline" || status === "unavailable";
  connection.dataset.connection = status;
  connection.title = status === "online" ? t("connection.online") : "";
  connection.parentElement?.classList.toggle("troubled", troubled);
  if (!troubled) return fill(connection);
  const count = outbox.count();
  const words = count ? t("unsent.waiting", { count }) : t(`connection.${status}`);
  // One element lasts the whole outage, so that a new count does not fade in again.
  const notice = connection.firstElementChild ?? connection.appendChild(h("span"));
  notice.textContent = words;
}

export function openSettings() {
  const groups = SETTING_NAMES.map((name) => {
    /** @type {[string, string][]} */
    const options = CHOICES[name].map((value) => [value, t(`setting.${name}.${value}`)]);
    const group = choice(t(`setting.${name}`), name, options, setting(name));
    group.addEventListener("change", (event) => {
      changeSetting(name, /** @type {HTMLInputElement} */ (event.target).value);
    });
    return group;
  });
  const about = h("a", { href: "/about" }, t("nav.about"));
  openDialog(t("settings"), h("div", { class: "settings" }, groups), about);
}

export function showHeader() {
  const header = /** @type {HTMLElement} */ (document.querySelector(".site-header"));
  const links = LINKS.map(([name, href]) => {
    const current = location.pathname === `/${name}` ? "page" : null;
    return h("a", { href, "aria-current": current }, t(`nav.${name}`));
  });
  const menu = iconButton("menu", t("nav.menu"), () => {
    menu.setAttribute("aria-expanded", String(header.classList.toggle("open")));
  });
  menu.classList.add("menu-button");
  menu.setAttribute("aria-expanded", "false");
  const other = language === "en" ? "ru" : "en";
  const switcher = {
    class: "icon-button",
    lang: other,
    title: t(`setting.language.${other}`),
    "data-focus": "language",
    onclick: () => changeSetting("language", other),
  };
  const logo = h("img", { src: new URL("../../icons/icon.svg", import.meta.url), alt: "" });
  const brand = siteName === "cellrace" ? ["cell", h("b", null, "race")] : siteName;
  header.classList.remove("open");
  fill(
    header,
    h("a", { class: "brand", href: "/", "aria-label": siteName }, logo, h("span", null, brand)),
    connection,
    h("button", switcher, other.toUpperCase()),
    iconButton("settings", t("settings"), openSettings),
    menu,
    h("nav", { "aria-label": t("nav.menu") }, links),
  );
  showConnection();
}
