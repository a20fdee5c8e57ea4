// The Web Worker. It starts Pyodide, unpacks the Python packages, and passes requests to bridge.py.

const here = (name) => new URL(name, import.meta.url).href;

async function download(name) {
  const response = await fetch(here(name));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

async function start(folder) {
  const packages = download("packages.zip");
  packages.catch(() => {}); // It is awaited below, unless Pyodide fails first.
  postMessage({ progress: 0.1 });
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  // Pyodide waits for ever if one of its own files is missing, so check for those first.
  for (const name of ["pyodide.asm.wasm", "python_stdlib.zip"]) await download(folder + name);
  postMessage({ progress: 0.4 });
  const pyodide = await loadPyodide({ indexURL: folder, stdout: () => {} });
  postMessage({ progress: 0.7 });
  pyodide.unpackArchive(await packages, "zip");
  return pyodide.pyimport("tenterhooks_bridge").handle;
}

let handle;

onmessage = async ({ data }) => {
  try {
    if (data.pyodide) {
      handle = await start(data.pyodide);
      postMessage({ value: null });
    } else {
      const report = (progress, estimating) => postMessage({ progress, estimating });
      postMessage(JSON.parse(handle(JSON.stringify(data), report)));
    }
  } catch (error) {
    postMessage({ error: { message: String(error.message ?? error) } });
  }
};
