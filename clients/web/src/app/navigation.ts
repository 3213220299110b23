/** The address on show, and the ways to change it without a reload. */

import { signal } from "@preact/signals";

/** A visit is one showing of a page. A new visit builds its page anew, also at the same address. */
export interface Visit {
  number: number;
  /** As the visit began. `renameAddress` changes neither. */
  path: string;
  query: URLSearchParams;
}

/** What each page is given: the named parts of its path, and its query. */
export interface PageProps {
  params: Record<string, string>;
  query: URLSearchParams;
}

const address = () => location.pathname + location.search;
let shownAddress = address();

function visitHere(number: number): Visit {
  const path = location.pathname.replace(/(.)\/$/, "$1");
  return { number, path, query: new URLSearchParams(location.search) };
}

export const visit = signal(visitHere(0));

/** Build the present address's page anew. */
export function revisit() {
  shownAddress = address();
  visit.value = visitHere(visit.peek().number + 1);
}

export function navigate(to: string, { replace = false, state = null as unknown } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", to);
  scrollTo(0, 0);
  revisit();
}

/** Give the page that is showing another address. The page itself stays as it is. */
export function renameAddress(to: string) {
  history.replaceState(null, "", to);
  shownAddress = address();
}

function followLink(event: MouseEvent) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || event.button) return;
  if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  if (link.hash && link.pathname + link.search === shownAddress) return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}

/** Make links to this site, and the browser's Back and Forward, begin visits. */
export function startNavigation() {
  document.addEventListener("click", followLink);
  addEventListener("popstate", () => {
    if (address() !== shownAddress || !location.hash) revisit();
  });
}
