// What pyscript.toml names as the interpreter: one Pyodide, which the boot starts without waiting for PyScript.
import { startPython } from "./python.js";

const bridge = globalThis.countersign;
let python;

export const version = "countersign";

export function loadPyodide() {
  python ??= startPython(JSON.parse(bridge.config), bridge.root).then(async (pyodide) => {
    bridge.progress("Opening your records…", 0.9);
    await bridge.servicesReady;
    return pyodide;
  });
  return python;
}
