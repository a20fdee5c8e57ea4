// Keeps a copy of the site, so that the playground and the rulebook work with no network.
//
// The build puts SITE above this script. It lists the site's files, each with a query that changes
// when the file does. So a new build changes this script, and only its changed files are fetched.

/* global SITE */

const CACHE = `tenterhooks:${self.registration.scope}`;
// How long to wait for the network, and then how long to do without it.
const PATIENCE_MS = 2500;
const REST_MS = 30_000;

const absolute = (address) => new URL(address, self.registration.scope).href;
// A server may give one page at "a/index.html", "a/", "a.html" or "a".
const plain = (address) =>
  address
    .replace(/[?#].*/, "")
    .replace(/\.html$/, "")
    .replace(/\/index$/, "/");
const FILES = new Map(SITE.files.map(absolute).map((url) => [plain(url), url]));
const PLAYGROUNDS = SITE.playgrounds.map(absolute).map(plain);

let noSignalUntil = 0;

async function fetchMissing() {
  const cache = await caches.open(CACHE);
  const missing = [...FILES.values()];
  const fetchEach = async () => {
    for (let file; (file = missing.pop());) {
      if (await cache.match(file)) continue;
      const response = await fetch(file);
      if (!response.ok) throw new Error(`${file}: HTTP ${response.status}`);
      // A browser will not show a stored page that was redirected, so only its content is kept.
      await cache.put(file, new Response(response.body, response));
    }
  };
  await Promise.all([fetchEach(), fetchEach(), fetchEach(), fetchEach()]);
}

async function install() {
  await fetchMissing();
  await self.skipWaiting();
}

// Tells a page whether every file is here.
async function check(port) {
  try {
    await fetchMissing();
    port.postMessage(true);
  } catch {
    port.postMessage(false);
  }
}

async function activate() {
  const [cache, wanted] = [await caches.open(CACHE), new Set(FILES.values())];
  for (const request of await cache.keys())
    if (!wanted.has(request.url)) await cache.delete(request);
  await self.clients.claim();
}

// On a weak signal, a file's headers may come at once and its body not for minutes.
async function fetchWhole(request, signal) {
  const response = await fetch(request, { signal });
  await response.clone().arrayBuffer();
  return response;
}

// A playground's page and all that it loads come from the copy, so that they are of one build and
// never wait. Any other page comes from the network if all of it arrives in time, so that readers
// are not left with an old one.
async function respond(request, file) {
  const name = plain(file);
  const page = request.mode === "navigate" ? name : plain(request.referrer);
  const isPlayground = PLAYGROUNDS.includes(page) || name.includes("/_static/tenterhooks/");
  const copy = await caches.match(file, { cacheName: CACHE, ignoreVary: true });
  if (!copy) return fetch(request);
  if (isPlayground || !name.startsWith(self.registration.scope) || Date.now() < noSignalUntil)
    return copy;
  const impatience = new AbortController();
  const timer = setTimeout(() => impatience.abort(), PATIENCE_MS);
  const response = await fetchWhole(request, impatience.signal).catch(() => null);
  clearTimeout(timer);
  if (!response) noSignalUntil = Date.now() + REST_MS;
  return response && response.status < 500 ? response : copy;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(check(event.ports[0])));
addEventListener("fetch", (event) => {
  const file = FILES.get(plain(event.request.url));
  if (file && event.request.method === "GET") event.respondWith(respond(event.request, file));
});
