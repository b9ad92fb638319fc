// What pyscript.toml names as the interpreter: one Pyodide, which the boot starts without waiting for PyScript.
import { startPython } from "./python.js";

const bridge = globalThis.countersign;
const config = JSON.parse(bridge.config);
let python;

// Python can fetch a missing module only by a blocking request, which bypasses the service worker and so fails
// offline. Where the worker has these modules, they cost next to nothing and are put in place beforehand.
async function restFromCache() {
  const response = await globalThis.caches?.match(bridge.root + config.assets.rest).catch(() => {});
  return response && new Uint8Array(await response.arrayBuffer());
}

async function start() {
  const [pyodide, rest] = await Promise.all([startPython(config, bridge.root), restFromCache(), bridge.servicesReady]);
  pyodide.FS.mkdirTree("/app");
  if (rest) pyodide.FS.writeFile("/app/rest.zip", rest, { canOwn: true });
  bridge.progress("Opening your records…", 0.9);
  return pyodide;
}

export const version = "countersign";
export const loadPyodide = () => (python ??= start());
