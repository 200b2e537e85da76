//! From text to a syntax tree.

pub mod ast;

use crate::source::Diagnostic;

/// Parses one file. `file` goes into every span.
pub fn parse(_text: &str, _file: u16) -> Result<ast::File, Vec<Diagnostic>> {
    todo!()
}
