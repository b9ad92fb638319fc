// Memory snapshots of a started Python, one for each page, made on this device. One fits one exact build, so it is
// kept in that build's cache and goes with it.
const ABOUT = "x-snapshot";
// Chromium goes on compiling the engine in the background, and stores what it has through this worker.
const MILLISECONDS_TO_CACHE_CODE = 3000;

const cacheName = (config, root) => `countersign ${new URL(root).pathname} ${config.build}`;
const keyOf = (config, root) => `${root}snapshot/${config.page || "home"}`;

// Against damage, not forgery. WebCrypto would first copy the 20 MB, which takes several times as long as this.
export function checksum(bytes) {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let sum = bytes.length;
  for (let index = 0; index < words.length; index++) sum = (Math.imul(sum, 31) + words[index]) | 0;
  return sum;
}

// Pyodide's snapshot is a heading and then all of the memory. Two fifths of that are the idle stack and the unused top.
export async function save(config, root, pyodide) {
  const [whole, emscripten] = [pyodide.makeMemorySnapshot(), pyodide._module];
  const size = emscripten.HEAPU8.length;
  const heading = whole.subarray(0, whole.length - size);
  const ranges = [
    [0, emscripten._emscripten_stack_get_end()],
    [emscripten._emscripten_stack_get_base(), emscripten._sbrk(0)],
  ];
  const body = new Blob(ranges.map(([start, end]) => whole.subarray(heading.length + start, heading.length + end)));
  const about = { heading: [...heading], size, ranges, checksum: checksum(new Uint8Array(await body.arrayBuffer())) };
  const response = new Response(body, { headers: { [ABOUT]: JSON.stringify(about) } });
  await (await caches.open(cacheName(config, root))).put(keyOf(config, root), response);
}

export async function discard(config, root) {
  await (await caches.open(cacheName(config, root))).delete(keyOf(config, root));
}

async function checked(response, about) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (checksum(bytes) !== about.checksum) throw new Error("The start-up snapshot is damaged.");
  return bytes;
}

// Gives nothing if there is none. It is read and checked while Python's engine compiles.
export async function open(config, root) {
  try {
    const response = await caches.match(keyOf(config, root), { cacheName: cacheName(config, root) });
    const about = JSON.parse(response.headers.get(ABOUT));
    let reading = checked(response, about);
    return {
      heading: Uint8Array.from(about.heading),
      async restoreTo(emscripten) {
        let bytes = await reading;
        reading = undefined;
        emscripten.growMemory(about.size);
        for (const [start, end] of about.ranges) {
          emscripten.HEAPU8.set(bytes.subarray(0, end - start), start);
          bytes = bytes.subarray(end - start);
        }
      },
    };
  } catch {}
}

export function makeInBackground(config, root) {
  const worker = new Worker(new URL("snapshot-worker.js", import.meta.url), { type: "module" });
  worker.postMessage({ config, root });
  return new Promise((resolve) => {
    worker.onmessage = worker.onerror = (event) => {
      setTimeout(() => worker.terminate(), MILLISECONDS_TO_CACHE_CODE);
      if (event.data !== "saved") console.warn("No start-up snapshot was made:", event.data ?? event.message);
      resolve();
    };
  });
}
