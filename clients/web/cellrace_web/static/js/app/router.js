/** Shows the page for the address, and follows links without a reload. */

import { explain, t } from "../i18n/language.js";
import { isTemporary } from "../net/api.js";
import { fill, h } from "../ui/dom.js";
import { notice } from "../ui/notice.js";
import { Emitter } from "./emitter.js";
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

/** Emits `page` as each page starts. */
export const routerEvents = new Emitter();

let leaving = new AbortController();
let shownAddress = "";

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · cellrace` : "cellrace";
}

/** @param {string} address @param {{replace?: boolean, state?: unknown}} [options] */
export function navigate(address, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", address);
  scrollTo(0, 0);
  void showPage();
}

/** Give the page that is showing another address. @param {string} address */
export function renameAddress(address) {
  history.replaceState(null, "", address);
  shownAddress = location.pathname + location.search;
}

/** Build the present address's page anew. */
export async function showPage(failures = 0) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const path = location.pathname.replace(/(.)\/$/, "$1");
  const [pattern, name] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [/^/, "missing"];
  const params = { ...pattern.exec(path)?.groups };

  // Each page gets its own element, so one that is still loading cannot draw over the next.
  const main = h("main", { tabindex: -1, "aria-busy": true });
  document.querySelector("main")?.replaceWith(main);
  if (shownAddress) main.focus({ preventScroll: true });
  shownAddress = location.pathname + location.search;
  delete document.body.dataset.chrome;
  setTitle("");
  routerEvents.emit("page");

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

function reloadButton() {
  return h("button", { class: "button primary", onclick: () => location.reload() }, t("retry"));
}

/** @param {HTMLElement} main @param {unknown} error @param {number} failures @param {AbortSignal} signal */
async function showFailure(main, error, failures, signal) {
  delete document.body.dataset.chrome;
  main.className = "";
  if (!isTemporary(error)) return fill(main, notice(explain(error)));
  fill(main, notice(explain(error), h("p", { class: "muted" }, t("retrying"))));
  await pause(backOff(failures + 2), signal);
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

export function startRouter() {
  document.addEventListener("click", followLink);
  addEventListener("popstate", () => {
    if (location.pathname + location.search !== shownAddress || !location.hash) void showPage();
  });
  void showPage();
}
