// Python, apart from the page so that an endless loop can be ended. python.js talks to it.
const HOME = "/course";
const unpacked = new Set();
let pyodide, respond;
let expected = 1;
let received = 0;

// Pyodide fetches its own files, so they are counted here.
const plainFetch = fetch;
self.fetch = async (address, options) => {
  try {
    const response = await plainFetch(address, options);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, onward) {
        received += chunk.length;
        if (!respond) postMessage({ loaded: Math.min(received / expected, 1) });
        onward.enqueue(chunk);
      },
    });
    const content = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    // Not every server knows this type, and nothing else that is fetched has its type read.
    return new Response(content, { headers: { "Content-Type": "application/wasm" } });
  } catch (error) {
    // Pyodide would wait for ever.
    postMessage({ unloaded: `${String(address).split("/").pop()}: ${error.message}` });
    throw error;
  }
};
const bytesOf = async (path) => (await fetch(new URL(`../${path}`, import.meta.url))).arrayBuffer();

async function start({ folder, info, archives, size }) {
  expected = size;
  const zips = Promise.all(archives.map(bytesOf));
  const indexURL = new URL(`../${folder}`, import.meta.url).href;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(indexURL + name)),
  );
  // With no packages listed, Pyodide has none to ask another host for.
  const lockFileContents = { info, packages: {} };
  pyodide = await loadPyodide({ indexURL, createPyodideModule, lockFileContents, packageBaseUrl: indexURL });
  pyodide.setStdin({ error: true });
  for (const zip of await zips) pyodide.unpackArchive(zip, "zip", { extractDir: HOME });
  pyodide.FS.chdir(HOME);
  respond = pyodide.runPython(`
import sys
sys.path.insert(0, "${HOME}")
import numpy.random
from course_lib.teaching.page.requests import respond
respond`);
}

async function prepare(archives) {
  for (const path of archives.filter((each) => !unpacked.has(each))) {
    pyodide.unpackArchive(await bytesOf(path), "zip", { extractDir: HOME });
    unpacked.add(path);
  }
}

self.onmessage = async ({ data: { plan, archives, request } }) => {
  try {
    if (plan) await start(plan);
    if (archives) await prepare(archives);
    postMessage({ done: request ? JSON.parse(respond(JSON.stringify(request))) : {} });
  } catch (error) {
    postMessage(request ? { crashed: error.message } : { unloaded: error.message });
  }
};
