/** Shows the page for the address, and follows links without a reload. */

import { explain, t } from "../i18n/language.js";
import { isTemporary } from "../net/api.js";
import { identity, identityEvents, refusedIdentity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { fill, h } from "../ui/dom.js";
import { notice } from "../ui/notice.js";
import { Emitter } from "./emitter.js";
import { reconsider, settlePlayer } from "./player.js";
import { backOff, pause } from "./timers.js";

/** Each address, and its module in pages/. @type {[RegExp, string][]} */
const ROUTES = [
  [/^\/$/, "home"],
  [/^\/daily$/, "daily"],
  [/^\/deal\/(?<number>[^/]+)$/, "deal"],
  [/^\/room\/(?<room>[\w.~-]+)$/, "room"],
  [/^\/race$/, "race"],
  [/^\/me$/, "me"],
  [/^\/rules$/, "rules"],
  [/^\/replay\/(?<room>[\w.~-]+)$/, "replay"],
  [/^\/review\/(?<room>[\w.~-]+)\/(?<seat>\d+)$/, "review"],
  [/^\/import$/, "import"],
  [/^\/watch$/, "watch"],
  [/^\/tv$/, "tv"],
  [/^\/ladder$/, "ladder"],
  [/^\/player\/(?<id>[\w.~-]+)$/, "player"],
  [/^\/learn$/, "learn"],
  [/^\/about$/, "about"],
  [/^\/moderation$/, "moderation"],
  [/^\/events$/, "events"],
  [/^\/event\/(?<event>[\w.~-]+)$/, "event"],
  [/^\/clubs$/, "clubs"],
  [/^\/club\/(?<club>[\w.~-]+)$/, "club"],
  [/^\/invite\/(?<invite>[\w.~-]+)$/, "invite"],
];

/** Pages that take a seat or start a game as they open, which a new player has not asked for. */
const SEATING = ["room", "deal"];

export const siteName =
  document.querySelector("meta[name=application-name]")?.getAttribute("content") ?? "cellrace";

/** Emits `page` as each page starts. */
export const routerEvents = new Emitter();

let leaving = new AbortController();
let shownAddress = "";

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · ${siteName}` : siteName;
}

/** @param {string} address @param {{replace?: boolean, state?: unknown}} [options] */
export function navigate(address, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", address);
  scrollTo(0, 0);
  reconsider();
  void showPage();
}

/** Give the page that is showing another address. @param {string} address */
export function renameAddress(address) {
  history.replaceState(null, "", address);
  shownAddress = location.pathname + location.search;
}

function route() {
  const path = location.pathname.replace(/(.)\/$/, "$1");
  const [pattern, name] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [/^/, "missing"];
  return { name, params: { ...pattern.exec(path)?.groups } };
}

/** Leave the page that is showing, for an empty one. */
function clearPage() {
  leaving.abort();
  leaving = new AbortController();
  // Each page gets its own element, so one that is still loading cannot draw over the next.
  const main = h("main", { tabindex: -1, "aria-busy": true });
  document.querySelector("main")?.replaceWith(main);
  if (shownAddress) main.focus({ preventScroll: true });
  shownAddress = location.pathname + location.search;
  delete document.body.dataset.chrome;
  setTitle("");
  routerEvents.emit("page");
  return { main, signal: leaving.signal };
}

/** Build the present address's page anew. */
export async function showPage(failures = 0) {
  const { name, params } = route();
  const { main, signal } = clearPage();
  const page = await import(`../pages/${name}.js`).catch(() => null);
  if (signal.aborted) return;
  try {
    if (page)
      await page.default({ main, params, query: new URLSearchParams(location.search), signal });
    else fill(main, notice(t("error.offline"), reloadButton()));
  } catch (error) {
    if (!signal.aborted) void showFailure(main, error, failures, signal);
  }
  main.removeAttribute("aria-busy");
}

/** The tab's player has changed under its page. @param {Identity | null} before */
function followPlayer(before) {
  const [now, refused] = [identity(), refusedIdentity()];
  const isLoading = document.querySelector("main[aria-busy]");
  // A page that is still loading deals with a refusal itself.
  if (isLoading && refused) return;
  const watches = /[?&](watch|overlay)\b/.test(location.search);
  if (!before || watches || !SEATING.includes(route().name)) return void showPage();
  const { main } = clearPage();
  const title = now
    ? t("me.switched", { name: now.name })
    : t(refused?.reason === "banned" ? "me.banned" : "me.signedOut", { name: before.name });
  const carryOn = h("button", { class: "button primary", onclick: () => showPage() }, t("me.goOn"));
  const mine = h("a", { class: "button", href: "/me" }, t("player.mine"));
  fill(main, notice(title, h("div", { class: "row centre" }, carryOn, mine)));
  main.removeAttribute("aria-busy");
}

function reloadButton() {
  return h("button", { class: "button primary", onclick: () => location.reload() }, t("retry"));
}

/** @param {HTMLElement} main @param {unknown} error @param {number} failures @param {AbortSignal} signal */
async function showFailure(main, error, failures, signal) {
  delete document.body.dataset.chrome;
  main.className = "";
  if (!isTemporary(error)) return fill(main, notice(explain(error)));
  const offline = await import("../offline/offer.js").catch(() => null);
  const retrying = h("p", { class: "muted" }, t("retrying"));
  fill(main, notice(explain(error), retrying, offline?.offlineOffer()));
  // The offer has a form, so the page is left alone until the server may be back.
  do await pause(backOff(failures + 2), signal);
  while (!(await socket.reachable()) && socket.status === "offline");
  await showPage(failures + 1);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || event.button) return;
  if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  if (link.hash && link.pathname + link.search === shownAddress) return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}

export async function startRouter() {
  await settlePlayer();
  identityEvents.on("switch", followPlayer);
  document.addEventListener("click", followLink);
  addEventListener("popstate", () => {
    if (location.pathname + location.search !== shownAddress || !location.hash) void showPage();
  });
  void showPage();
}
