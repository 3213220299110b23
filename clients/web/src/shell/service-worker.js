/**
 * Lets the site open with no network. Every page is asked of the server first, and the copy is for
 * when that fails, so it cannot hold anyone on an old version. build.js fills in the blanks.
 */

const VERSION = "{{version}}";
const FILES = "{{files}}".split(" ");
const SHELL = "/static/index.en.html";
const PATIENCE_MILLISECONDS = 5000;
const NOT_PAGES = /^\/(api|static|healthz|readyz)\b/;

/** The files that the page has just loaded come from the browser's cache, and not the server. */
async function keepCopy() {
  const cache = await caches.open(VERSION);
  await cache.addAll([SHELL, ...FILES]);
  await self.skipWaiting();
}

async function dropOtherCopies() {
  for (const name of await caches.keys()) if (name !== VERSION) await caches.delete(name);
  await self.clients.claim();
}

const copyOf = (path) => caches.match(path, { cacheName: VERSION, ignoreVary: true });

async function page(request) {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const asked = fetch(request);
  const response = await Promise.race([asked.catch(() => null), silence]);
  // A proxy answers for a stopped server with a 502 or a 503.
  if (response && response.status < 500) return response;
  return (await copyOf(SHELL)) ?? asked;
}

self.addEventListener("install", (event) => event.waitUntil(keepCopy()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherCopies()));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.matchAll().then(([tab]) => tab?.focus()));
});
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (FILES.includes(pathname)) {
    event.respondWith(copyOf(pathname).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate" && !NOT_PAGES.test(pathname)) {
    event.respondWith(page(request));
  }
});
