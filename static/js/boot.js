// Fetches everything at once, counting the bytes, and hands over to PyScript.
const bridge = globalThis.countersign;
const config = JSON.parse(bridge.config);
const at = (address) => new URL(address, bridge.root).href;
const DOWNLOAD_SHARE = 0.8;

// Pyodide and PyScript fetch their files one after another. They get these responses, already under way.
function downloadAll() {
  const ordinaryFetch = globalThis.fetch;
  const total = Object.values(config.sizes).reduce((sum, size) => sum + size);
  const early = new Map();
  let received = 0;

  async function count(pending, address) {
    const response = await pending;
    if (!response.ok) throw new Error(`${address}: HTTP ${response.status}`);
    if (navigator.serviceWorker?.controller) return; // from the cache: copying it to count it would only slow it
    for (const reader = response.clone().body.getReader(); ; ) {
      const { done, value } = await reader.read();
      if (done) return;
      received += value.length;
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
  return Promise.all(
    Object.keys(config.sizes).map((address) => {
      const response = ordinaryFetch(at(address));
      early.set(at(address), response);
      return count(response, address);
    }),
  ).then(() => bridge.progress("Starting Python…", DOWNLOAD_SHARE));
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
