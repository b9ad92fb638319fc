// Fetches everything at once, counting the bytes, and hands over to PyScript.
const bridge = globalThis.countersign;
const config = JSON.parse(bridge.config);
const at = (address) => new URL(address, bridge.root).href;
const DOWNLOAD_SHARE = 0.8;
const NEARLY = 0.97;

// Pyodide and PyScript fetch their files one after another. They get these responses, already under way.
// Over a network the engine comes first, so that Python starts while the rest is still arriving.
function downloadAll() {
  const ordinaryFetch = globalThis.fetch;
  const cached = Boolean(navigator.serviceWorker?.controller);
  const sum = (sizes) => Object.values(sizes).reduce((total, size) => total + size);
  const [engine, total] = [sum(config.engine), sum(config.engine) + sum(config.afterEngine)];
  const early = new Map();
  let received = 0;
  let engineNearlyHere;
  const secondWave = new Promise((resolve) => (engineNearlyHere = resolve));
  if (cached) engineNearlyHere();

  async function download(address, turn) {
    const pending = Promise.resolve(turn).then(() => ordinaryFetch(at(address)));
    // One step behind `pending`, so that the copy below is made before anyone reads it.
    early.set(at(address), pending.then((response) => response));
    const response = await pending;
    if (!response.ok) throw new Error(`${address}: HTTP ${response.status}`);
    if (cached) return; // copying it to count it would only slow it
    for (const reader = response.clone().body.getReader(); ; ) {
      const { done, value } = await reader.read();
      if (done) return;
      received += value.length;
      if (received > NEARLY * engine) engineNearlyHere();
      bridge.progress(`Loading Python: ${Math.floor((100 * received) / total)}%`, (DOWNLOAD_SHARE * received) / total);
    }
  }

  globalThis.fetch = (resource, options) => {
    const url = new URL(resource.url ?? resource, location.href).href;
    const response = early.get(url);
    early.delete(url);
    if (!early.size) globalThis.fetch = ordinaryFetch;
    return response ?? ordinaryFetch(resource, options);
  };
  return Promise.all([
    Promise.all(Object.keys(config.engine).map((address) => download(address))).then(engineNearlyHere),
    ...Object.keys(config.afterEngine).map((address) => download(address, secondWave)),
  ]).then(() => bridge.progress("Starting Python…", DOWNLOAD_SHARE));
}

// Otherwise each is found only when the one that imports it has arrived.
function preloadModules() {
  for (const address of config.modules) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href: at(address) }));
  }
}

async function webMcp() {
  if (document.modelContext) return "native";
  if (!isSecureContext) return "none";
  await import(at(config.assets.polyfill));
  return "polyfill";
}

async function services() {
  const [store, page, offline, webmcp] = await Promise.all([
    import("./store.js"),
    import("./page.js"),
    import("./offline.js"),
    webMcp(),
  ]);
  Object.assign(bridge, { store, page, offline, webmcp });
}

export async function start() {
  const started = new Promise((resolve, reject) => {
    addEventListener("countersign:started", resolve);
    // PyScript reports a failed start only as an unhandled rejection.
    addEventListener("unhandledrejection", (event) => reject(event.reason));
  });
  document.modelContext?.waitForToolsUntil?.(started.catch(() => {}));
  const downloads = downloadAll();
  preloadModules();
  bridge.servicesReady = services();
  await Promise.all([
    downloads,
    bridge.servicesReady,
    import("./interpreter.js").then((interpreter) => interpreter.loadPyodide()),
    import(at(`${config.assets.pyscript}core.js`)),
    started,
  ]);
}
