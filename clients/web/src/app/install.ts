/** Keeps a copy of the site for play with no network, and moves an open page on to a new version. */

import { socket } from "../net/socket.js";
import { visit } from "./navigation.js";

// The page's own files come first, and a crowd that arrives together does not all ask at once.
const DELAY_MILLISECONDS = 1000 + Math.random() * 4000;

export function keepOfflineCopy() {
  // Browsers give none to a site on plain HTTP, except on localhost.
  const workers = navigator.serviceWorker;
  if (!workers) return;
  const { version } = document.querySelector<HTMLElement>("script[data-version]")!.dataset;
  let outdated = false;
  setTimeout(() => workers.register("/service-worker.js").catch(() => null), DELAY_MILLISECONDS);
  // An upgrade restarts the server, so a new connection is the time to look for one.
  const update = async () => (await workers.getRegistration())?.update();
  socket.onMessage("welcome", () => update().catch(() => null));
  workers.addEventListener("controllerchange", async () => {
    // Copies are listed oldest first, and the old one may not be gone yet.
    outdated = (await caches.keys()).at(-1) !== version;
  });
  // Never in the middle of a page, where it would interrupt a game.
  visit.subscribe(() => outdated && location.reload());
}
