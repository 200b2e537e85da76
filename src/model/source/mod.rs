//! Rule files as text, places in them, and what is said about those places.

mod attachment;
mod diagnostic;
mod render;
mod text;

pub use attachment::{Attachment, Picture};
pub use diagnostic::{Diagnostic, Diagnostics, Severity, suggest};
pub use text::{clean, escape_markup, megabytes, printable};

use serde::{Deserialize, Serialize};

/// The text of a rule file, or of a CSV file or picture that one names, with the name that messages give it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// The line and column of a byte offset, both from 1. Columns count characters.
    pub fn line_and_column(&self, offset: u32) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset as usize)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// A run of bytes in one file of a list of files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: u16,
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[doc(hidden)]
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of another.
    #[doc(hidden)]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}
