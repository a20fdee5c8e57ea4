// The page's handle on one worker. Requests are answered one at a time, and can be stopped.

export class Stopped extends Error {}

export class Engine {
  #site;
  #worker = null;
  #started = null;
  #current = null;

  // `site` gives the address of Pyodide's folder, and the site's own rules as "module:Class".
  constructor(site) {
    this.#site = site;
  }

  start(onProgress) {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = () => this.#receive({ error: { message: "the worker did not load" } });
      this.#started = this.#send({ pyodide: this.#site.pyodide }, onProgress);
    }
    return this.#started;
  }

  async ask(action, request, onProgress) {
    await this.start();
    return this.#send({ action, targets: this.#site.targets, ...request }, onProgress);
  }

  // Ends whatever Python is doing. The next request starts a new worker.
  stop() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#current?.reject(new Stopped());
  }

  #send(message, onProgress) {
    return new Promise((resolve, reject) => {
      this.#current = { resolve, reject, onProgress };
      this.#worker.postMessage(message);
    });
  }

  #receive(data) {
    const { resolve, reject, onProgress } = this.#current;
    if ("progress" in data) onProgress?.(data.progress, data.estimating);
    else if (data.error) reject(Object.assign(new Error(data.error.message), data.error));
    else resolve(data.value);
  }
}
