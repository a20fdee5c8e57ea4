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
    return active || worker.state === "activated" ? "ready" : "failed";
  } catch {
    return navigator.serviceWorker.controller ? "ready" : "failed";
  }
}
