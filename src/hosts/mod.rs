//! The programs that people run. They alone own files, threads, clocks and sockets.

pub mod bots;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "lsp")]
pub mod lsp;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "server")]
pub mod server;
#[cfg(feature = "system")]
pub mod system;
pub mod web;
