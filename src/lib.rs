//! A rule language and an interpreter for board games.

pub mod bots;
pub mod cli;
pub mod explain;
mod game;
mod lab;
mod lint;
pub mod load;
mod model;
mod picture;
pub mod record;
mod server;
mod source;
mod syntax;
mod template;
mod terminal;
pub mod testing;

pub use game::*;
pub use model::*;
pub use source::{DecodeError, Diagnostic, Diagnostics, Severity, SourceFile, Span, decode};
pub use syntax::{Class, format, highlight};
