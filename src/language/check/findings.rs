//! Collects what the checker finds.

use model::source::{Diagnostic, Span};
use rustc_hash::FxHashSet;

/// Each error may look through every name for a suggestion, so there must be an end to them.
pub const MAX_ERRORS: usize = 50;

#[derive(Default)]
pub struct Findings {
    /// The errors that stop a game from loading.
    pub refusals: Vec<Diagnostic>,
    /// The errors that stop it only if it reaches them, and warnings.
    pub others: Vec<Diagnostic>,
    /// Whether a table could not be read. It may have declared any name.
    pub is_table_unread: bool,
    /// Text is checked once for each use of it, but its fault is reported once.
    places: FxHashSet<Span>,
}

impl Findings {
    pub fn refuse(&mut self, error: Diagnostic) {
        if self.refusals.len() < MAX_ERRORS && self.is_new(&error) {
            self.refusals.push(error);
        }
    }

    pub fn add(&mut self, finding: Diagnostic) {
        if self.others.len() < MAX_ERRORS && self.is_new(&finding) {
            self.others.push(finding);
        }
    }

    pub fn is_full(&self) -> bool {
        self.refusals.len().max(self.others.len()) >= MAX_ERRORS
    }

    fn is_new(&mut self, finding: &Diagnostic) -> bool {
        finding.span.is_none_or(|span| self.places.insert(span))
    }
}

/// "`go` takes 2 values, but is given 1", with how to write it.
pub fn wrong_count(name: &str, params: &[&str], given: usize, span: Span) -> Diagnostic {
    let wanted = if params.len() == 1 { "1 value".into() } else { format!("{} values", params.len()) };
    let hint = match (name, params, given) {
        ("piece", _, 0) => {
            "name the piece in the event, as in `after capture(victim, by: piece)`, or write `piece of CELL`".into()
        }
        (_, [], _) => format!("write `{name}`"),
        _ => format!("write `{name}({})`", params.join(", ")),
    };
    Diagnostic::error(span, format!("`{name}` takes {wanted}, but is given {given}")).hint(hint)
}
