import { startPython } from "./python.js";
import { save } from "./snapshots.js";

async function make({ config, root }) {
  globalThis.countersign = { root, config: JSON.stringify(config) };
  const files = { ...config.code, [config.assets.rest]: "/app/rest.zip" };
  const downloads = Object.keys(files).map(async (address) => (await fetch(root + address)).arrayBuffer());
  const [pyodide, ...contents] = await Promise.all([startPython(config, root, { forSnapshot: true }), ...downloads]);
  for (const [index, path] of Object.values(files).entries()) {
    pyodide.FS.writeFile(path, new Uint8Array(contents[index]), { canOwn: true });
  }
  pyodide.runPython(`from countersign.browser.warming import warm; warm(${JSON.stringify(config.page)})`);
  await save(config, root, pyodide.makeMemorySnapshot());
}

onmessage = ({ data }) =>
  make(data).then(
    () => postMessage("saved"),
    (error) => postMessage(String(error)),
  );
