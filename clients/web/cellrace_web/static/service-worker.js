/**
 * Lets the site open with no network. Every page is asked of the server first, and the copy is for
 * when that fails, so it cannot hold anyone on an old version. The gateway fills in the version.
 */

const VERSION = "{{static}}/";
const SHELL = `${VERSION}index.html`;
const PATIENCE_MILLISECONDS = 5000;
const NOT_PAGES = /^\/(api|static|metrics|healthz|readyz)\b/;

/** All the files come in one answer, which spares the server a hundred requests for each visitor. */
async function keepCopy() {
  const response = await fetch(`${VERSION}offline.json`);
  if (!response.ok) throw new Error(`the site's files were answered with ${response.status}`);
  const { headers, files } = await response.json();
  const cache = await caches.open(VERSION);
  await Promise.all(
    files.map(({ path, type, text }) =>
      cache.put(path, new Response(text, { headers: { ...headers, "Content-Type": type } })),
    ),
  );
  await self.skipWaiting();
}

async function dropOtherCopies() {
  for (const name of await caches.keys()) if (name !== VERSION) await caches.delete(name);
  await self.clients.claim();
}

async function page(request) {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const asked = fetch(request);
  const response = await Promise.race([asked.catch(() => null), silence]);
  // A proxy answers for a stopped server with a 502 or a 503.
  if (response && response.status < 500) return response;
  return (await caches.match(SHELL)) ?? asked;
}

self.addEventListener("install", (event) => event.waitUntil(keepCopy()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherCopies()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if (pathname.startsWith(VERSION)) {
    event.respondWith(caches.match(pathname).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate" && !NOT_PAGES.test(pathname)) {
    event.respondWith(page(request));
  }
});
