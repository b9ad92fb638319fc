// Starts Pyodide with our bytecode on its path and pydantic-core linked in.
const PYDANTIC_CORE = "/app/pydantic_core.so";

export async function startPython(config, root, options = {}) {
  const at = (address) => new URL(address, root).href;
  const indexURL = at(config.assets.pyodide);
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    import(`${indexURL}pyodide.asm.mjs`),
  ]);
  return loadPyodide({
    indexURL,
    stdLibURL: at(config.assets.stdlib),
    // No package is ever installed, so Pyodide's list of them is not shipped.
    lockFileContents: { info: config.pyodideInfo, packages: {} },
    packageBaseUrl: indexURL,
    createPyodideModule(settings) {
      settings.dynamicLibraries = [PYDANTIC_CORE];
      settings.locateFile = (path) => (path === PYDANTIC_CORE ? at(config.assets.pydanticCore) : indexURL + path);
      return createModule(settings);
    },
    ...options,
  }).then((pyodide) => {
    pyodide.pyimport("sys").path.push(...Object.values(config.code));
    return pyodide;
  });
}
