//! What rules promise, and which promises and tests of others they say that they change.

use model::source::Span;

pub struct Promised {
    pub span: Span,
    pub rule: usize,
    /// The words of its reason, between any values that it quotes.
    pub reason: Vec<String>,
    pub is_clause: bool,
}

/// One of the rules after `changes`.
pub struct IntendedChange {
    pub span: Span,
    pub rule: String,
    /// It is about only the tests and promises that hold these.
    pub words: Option<String>,
}

impl IntendedChange {
    /// For a rule's test by its name, or its promise by its reason.
    pub fn covers(&self, rule: &str, text: &str) -> bool {
        self.rule == rule && self.words.as_ref().is_none_or(|words| text.contains(words))
    }
}
