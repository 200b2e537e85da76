// Runs the engine, or one of its workers, away from the page's thread. `exports.rs` and `imports.rs` are the other side.

/** @typedef {{ memory: WebAssembly.Memory, houserules_inbox(length: number): number, houserules_act(): void }} Exports */

/** @type {Exports} */
let exports;
let timer = 0;

const imports = {
  milliseconds: () => performance.now(),
  seconds_since_1970: () => Date.now() / 1000,
  random_u32: () => crypto.getRandomValues(new Uint32Array(1))[0],
  /** @type {(address: number, length: number) => void} */
  deliver(address, length) {
    const report = JSON.parse(new TextDecoder().decode(new Uint8Array(exports.memory.buffer, address >>> 0, length)));
    postMessage(report);
    if (!("wake_in_ms" in report)) return;
    clearTimeout(timer);
    if (report.wake_in_ms !== null) timer = setTimeout(() => act({ news: "time" }), Math.ceil(report.wake_in_ms));
  },
};

/** @param {object} message */
function act(message) {
  try {
    const bytes = new TextEncoder().encode(JSON.stringify(message));
    const address = exports.houserules_inbox(bytes.length) >>> 0;
    new Uint8Array(exports.memory.buffer, address, bytes.length).set(bytes);
    exports.houserules_act();
  } catch (error) {
    postMessage({ crash: String(error) });
  }
}

/** The first message is the module. @type {Promise<unknown> | undefined} */
let started;

addEventListener("message", ({ data }) => {
  if (started) return void started.then(() => act(data));
  started = WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data), { page: imports }).then(
    (instance) => (exports = /** @type {Exports} */ (instance.exports)),
    (error) => postMessage({ crash: String(error) }),
  );
});
