// Has the service worker keep the site for offline use, and reports how that is going.

// `onChange` gets the values that state.js lists for `offline`.
export function watchForUpdates(onChange) {
  const workers = navigator.serviceWorker;
  let current = workers?.controller;
  workers?.addEventListener("controllerchange", () => {
    if (current) onChange("updated");
    current = workers.controller;
  });
}

// `files` maps addresses to blobs that the page has already, and that need no second download.
export async function keepOffline(script, files) {
  if (!navigator.serviceWorker) return "unsupported";
  try {
    const cache = await caches.open(`tenterhooks:${new URL(".", script)}`);
    for (const [address, blob] of files)
      if (!(await cache.match(address))) await cache.put(address, new Response(blob));
    const { active, installing, waiting } = await navigator.serviceWorker.register(script);
    const worker = active ?? installing ?? waiting;
    while (!["activated", "redundant"].includes(worker.state))
      await new Promise((next) => worker.addEventListener("statechange", next, { once: true }));
    return worker.state === "activated" && (await hasEveryFile(worker)) ? "ready" : "failed";
  } catch {
    const { controller } = navigator.serviceWorker;
    return controller && (await hasEveryFile(controller)) ? "ready" : "failed";
  }
}

// A browser may delete stored files and keep the worker. So it checks them, and fetches any it lacks.
function hasEveryFile(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("check", [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

// Asks the browser not to delete the game and the files when it is short of space. It may refuse.
export const askToKeepStorage = () => navigator.storage?.persist?.().catch(() => false);

// On an iPhone or iPad, an app on the home screen does not share the browser's storage. An iPad
// says that it is a Mac, but no Mac has a touch screen.
export const mustInstallFirst = () =>
  /iPhone|iPad|Macintosh/.test(navigator.userAgent) &&
  navigator.maxTouchPoints > 0 &&
  !navigator.standalone;
