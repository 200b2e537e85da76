//! The table and the workshop in one HTML file. `engine` is the WebAssembly that answers the page's requests in a
//! worker, and has `workers` of its own for long work. `page/` is the script that stands in for a server, and `bundle`
//! puts it all into the file.

#[cfg(feature = "cli")]
pub mod bundle;
#[cfg(feature = "web")]
mod engine;
#[cfg(feature = "web")]
mod exports;
#[cfg(feature = "web")]
mod imports;
#[cfg(feature = "web")]
mod platform;
#[cfg(feature = "web")]
mod storage;
#[cfg(feature = "web")]
mod workers;
