// Memory snapshots of a started Python, one for each page, made on this device. One fits one exact build, so it is
// kept in that build's cache and goes with it.
const DIGEST = "x-sha-256";
const SIZE = "x-size";

const cacheName = (config, root) => `countersign ${new URL(root).pathname} ${config.build}`;
const keyOf = (config, root) => `${root}snapshot/${config.page || "home"}`;
const digestOf = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();

export async function save(config, root, bytes) {
  const response = new Response(bytes, { headers: { [DIGEST]: await digestOf(bytes), [SIZE]: bytes.length } });
  await (await caches.open(cacheName(config, root))).put(keyOf(config, root), response);
}

export async function discard(config, root) {
  await (await caches.open(cacheName(config, root))).delete(keyOf(config, root));
}

async function fill(bytes, response) {
  let offset = 0;
  for (const reader = response.body.getReader(); offset < bytes.length; ) {
    const { value } = await reader.read();
    bytes.set(value, offset);
    offset += value.length;
  }
  if ((await digestOf(bytes)) !== response.headers.get(DIGEST)) throw new Error("The start-up snapshot is damaged.");
}

// Gives nothing if there is none. The bytes are read and checked while Python's engine compiles: await `filled`.
export async function open(config, root) {
  try {
    const response = await caches.match(keyOf(config, root), { cacheName: cacheName(config, root) });
    const bytes = new Uint8Array(Number(response.headers.get(SIZE)));
    return { bytes, filled: fill(bytes, response) };
  } catch {}
}

export function makeInBackground(config, root) {
  const worker = new Worker(new URL("snapshot-worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ config, root });
  return new Promise((resolve) => {
    worker.onmessage = worker.onerror = (event) => {
      worker.terminate();
      if (event.data !== "saved") console.warn("No start-up snapshot was made:", event.data ?? event.message);
      resolve();
    };
  });
}
