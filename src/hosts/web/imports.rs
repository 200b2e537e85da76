//! What `page/worker.js` lends to the WebAssembly.

// SAFETY: `page/worker.js` supplies these, with these types. `deliver` only reads its bytes, before it returns.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Since some fixed moment.
    pub safe fn milliseconds() -> f64;
    pub safe fn seconds_since_1970() -> f64;
    pub safe fn random_u32() -> u32;
    safe fn deliver(json: *const u8, length: usize);
}

/// The page hears it at once, while this goes on working.
pub fn tell_page(report: &impl serde::Serialize) {
    let json = serde_json::to_vec(report).expect("a report is plain data");
    deliver(json.as_ptr(), json.len());
}
