//! A rule language and an interpreter for board games.

mod board;
pub mod bots;
pub mod cli;
mod emit;
pub mod explain;
mod game;
mod ir;
mod lab;
mod lint;
pub mod load;
mod lower;
mod machine;
mod model;
mod optimise;
mod picture;
mod program;
pub mod record;
mod server;
mod source;
mod stack;
mod syntax;
mod template;
mod terminal;
pub mod testing;

pub use game::*;
pub use model::*;
pub use source::{DecodeError, Diagnostic, Diagnostics, Severity, SourceFile, Span, decode};
pub use syntax::{Class, format, highlight};
