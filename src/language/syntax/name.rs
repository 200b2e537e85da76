//! A word or a cell of a table, where it stands in its file.

use model::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}
