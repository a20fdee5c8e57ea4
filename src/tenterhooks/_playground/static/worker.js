// The Web Worker. It starts Pyodide from the files that the page has downloaded, and then passes
// requests to bridge.py.

// Each file gets its type here, because many servers have none for .mjs or .wasm.
const typed = (blob, type) => new Blob([blob], { type });
const load = (blob) => import(URL.createObjectURL(typed(blob, "text/javascript")));

async function start(files) {
  // Pyodide fetches its other files by name. It would wait for ever on one that is not WebAssembly.
  const wasm = files["pyodide.asm.wasm"];
  if ((await wasm.slice(1, 4).text()) !== "asm") throw new Error("pyodide.asm.wasm is damaged");
  files["pyodide.asm.wasm"] = typed(wasm, "application/wasm");
  self.fetch = async (address) => new Response(files[`${address}`.split("/").at(-1)]);

  const { loadPyodide } = await load(files["pyodide.mjs"]);
  const pyodide = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule: (await load(files["pyodide.asm.mjs"])).default,
    stdout: () => {},
  });
  pyodide.unpackArchive(await files["packages.zip"].arrayBuffer(), "zip");
  return pyodide.pyimport("tenterhooks._playground.bridge").handle;
}

let handle;

onmessage = async ({ data }) => {
  try {
    if (data.files) {
      handle = await start(data.files);
      postMessage({ value: null });
    } else {
      const report = (done, isEstimating) => postMessage({ progress: { done, isEstimating } });
      postMessage(JSON.parse(handle(JSON.stringify(data), report)));
    }
  } catch (error) {
    // The bridge catches every Python error, so Pyodide itself has failed and cannot be used again.
    const cause = error.message ?? error;
    const hint = "Endless recursion can do that. Nothing is lost, and Python will start afresh.";
    postMessage({ crash: handle ? `Python crashed (${cause}). ${hint}` : `${cause}` });
  }
};
