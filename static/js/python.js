// Starts Pyodide with our bytecode on its path and pydantic-core linked in, afresh or from a memory snapshot.
const PYDANTIC_CORE = "/app/pydantic_core.so";

export async function startPython(config, root, { snapshot, forSnapshot } = {}) {
  const at = (address) => new URL(address, root).href;
  const indexURL = at(config.assets.pyodide);
  const linked = Boolean(snapshot || forSnapshot);
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    import(`${indexURL}pyodide.asm.mjs`),
  ]);
  const pyodide = await loadPyodide({
    indexURL,
    stdLibURL: at(config.assets.stdlib),
    // No package is ever installed, so Pyodide's list of them is not shipped.
    lockFileContents: { info: config.pyodideInfo, packages: {} },
    packageBaseUrl: indexURL,
    async createPyodideModule(settings) {
      // Linked before Python starts, so that it has the same address when a snapshot is made and when restored.
      if (linked) settings.dynamicLibraries = [PYDANTIC_CORE];
      settings.locateFile = (path) => (path === PYDANTIC_CORE ? at(config.assets.pydanticCore) : indexURL + path);
      const [module] = await Promise.all([createModule(settings), snapshot?.filled]);
      if (snapshot) module.growMemory(snapshot.bytes.length);
      return module;
    },
    _loadSnapshot: snapshot?.bytes,
    _makeSnapshot: forSnapshot,
  });
  // The working folder goes last: PyScript writes its sources there, and we ship their bytecode.
  const code = JSON.stringify(Object.values(config.code));
  pyodide.runPython(`import sys; sys.path[:] = dict.fromkeys([*filter(None, sys.path), *${code}, ""])`);
  pyodide.FS.mkdirTree("/app");
  // Pyodide keeps its options, and with them the snapshot, which it has by now copied.
  snapshot?.bytes.buffer.transfer?.(0);
  if (!linked) {
    const library = await (await fetch(at(config.assets.pydanticCore))).arrayBuffer();
    pyodide.FS.writeFile(PYDANTIC_CORE, new Uint8Array(library), { canOwn: true });
  }
  return pyodide;
}
