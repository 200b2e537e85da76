// Runs the engine away from the page's thread. `exports.rs` and `imports.rs` are the other side.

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
    clearTimeout(timer);
    if (typeof report.wake_in_ms === "number") timer = setTimeout(() => act(null), Math.ceil(report.wake_in_ms));
  },
};

/** @param {object | null} message */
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

/** @type {Promise<void> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (started) return started.then(() => act(data));
  started = WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data.module), { page: imports }).then(
    (instance) => {
      exports = /** @type {Exports} */ (instance.exports);
      act(data.settings);
    },
    (error) => postMessage({ crash: String(error) }),
  );
});
