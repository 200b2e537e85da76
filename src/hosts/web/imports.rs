//! What `page/worker.js` lends to the WebAssembly.

// SAFETY: `page/worker.js` supplies these, with these types. `deliver` only reads its bytes, before it returns.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Since some fixed moment.
    pub safe fn milliseconds() -> f64;
    pub safe fn seconds_since_1970() -> f64;
    pub safe fn random_u32() -> u32;
    pub safe fn deliver(json: *const u8, length: usize);
}
