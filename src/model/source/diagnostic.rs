//! Errors and warnings about rule files.

use super::{SourceFile, Span};

/// Whether a diagnostic stops the game from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// One thing that is wrong, where it is, and what might mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` where the fault is in a flag or an option, not in a file.
    pub span: Option<Span>,
    /// Other places that bear on it.
    pub notes: Vec<(Span, String)>,
    pub hint: Option<String>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: span.into(), notes: Vec::new(), hint: None }
    }

    #[doc(hidden)]
    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    #[doc(hidden)]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Hints at the candidate closest to a mistyped word, if one is close.
    #[doc(hidden)]
    pub fn did_you_mean<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match suggest(word, candidates) {
            Some(close) => self.hint(format!("did you mean `{close}`?")),
            None => self,
        }
    }

    #[doc(hidden)]
    pub fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }
}

/// Diagnostics together with the files that their spans point into.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    pub files: Vec<SourceFile>,
    pub list: Vec<Diagnostic>,
}

impl std::error::Error for Diagnostics {}

/// The candidate that a mistyped word most likely meant.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time in the square of the length, and nobody mistypes a name that long.
    if word.len() > 200 {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = word.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        // Two changes turn a short word into any other, unless its first letter stays.
        .filter(|&(distance, candidate)| {
            distance <= allowed && (distance < 2 || word.len() > 5 || candidate.chars().next() == word.chars().next())
        })
        .min()
        .map(|(_, candidate)| candidate)
}
