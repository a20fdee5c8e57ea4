// Downloads Python, and gives the page a handle on each worker that runs it.

// Roughly what Python's files come to, once they are unpacked. It is only for the progress bar.
const BYTES = 14e6;

export class Stopped extends Error {}

// Downloads each file once, for every worker to use. Returns a map from addresses to blobs.
export async function download(addresses, onProgress) {
  let bytes = 0;
  const count = (chunk, stream) => {
    onProgress((bytes += chunk.length) / BYTES);
    stream.enqueue(chunk);
  };
  const get = async (address) => {
    const response = await fetch(address).catch(() => {
      throw new Error(`${nameOf(address)} did not arrive. Check your connection, and reload.`);
    });
    if (!response.ok) throw new Error(`${nameOf(address)} gave HTTP error ${response.status}.`);
    const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
    return [address, await new Response(counted).blob()];
  };
  return new Map(await Promise.all(addresses.map(get)));
}

const nameOf = (address) => new URL(address).pathname.split("/").at(-1);

// One worker. Requests are answered one at a time, and can be stopped.
export class Engine {
  #files;
  #targets;
  #worker = null;
  #started = null;
  #current = null;

  // `files` are from download(), and `targets` are the site's own rules as "module:Class".
  constructor(files, targets) {
    this.#files = Object.fromEntries([...files].map(([address, blob]) => [nameOf(address), blob]));
    this.#targets = targets;
  }

  start() {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = () => this.#end(new Error("Python's worker could not run."));
      this.#started = this.#send({ files: this.#files });
    }
    return this.#started;
  }

  async ask(request, onProgress) {
    await this.start();
    return this.#send({ ...request, targets: this.#targets }, onProgress);
  }

  stop() {
    this.#end(new Stopped());
  }

  // Ends whatever Python is doing. The next request starts a new worker.
  #end(error) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#current?.reject(error);
  }

  #send(message, onProgress) {
    return new Promise((resolve, reject) => {
      this.#current = { resolve, reject, onProgress };
      this.#worker.postMessage(message);
    });
  }

  #receive(data) {
    const { resolve, reject, onProgress } = this.#current;
    if (data.progress) onProgress?.(data.progress);
    else if (data.crash) this.#end(new Error(data.crash));
    else if (data.error) reject(Object.assign(new Error(data.error.message), data.error));
    else resolve(data.value);
  }
}
