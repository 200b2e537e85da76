//! Says in plain words why the grammar stopped.

use super::grammar::Failure;
use crate::source::{Diagnostic, Span};

pub fn find_all(_prepared: String, failure: Failure, file: u16) -> Vec<Diagnostic> {
    let span = Span { file, start: failure.offset as u32, end: failure.offset as u32 };
    vec![Diagnostic::error(span, format!("expected one of {:?}", failure.expected))]
}
