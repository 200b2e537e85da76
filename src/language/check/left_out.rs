//! The rules that are loaded but do not count, for the errors about their names.

use crate::syntax::ast::{Clause, ClauseKind, Name, Rows, TableClause};
use model::source::{Diagnostic, Span};

#[derive(Clone)]
pub struct LeftOut<'a> {
    pub rule: String,
    pub clauses: Vec<&'a Clause>,
    pub cause: WhyLeftOut,
}

#[derive(Clone, Copy)]
pub enum WhyLeftOut {
    Without,
    /// By the `overrides` that names it here.
    Overridden(Span),
    Yielded,
}

impl LeftOut<'_> {
    pub fn declares(&self, name: &str) -> bool {
        self.clauses.iter().copied().flat_map(names_declared).any(|declared| declared.text == name)
    }

    /// An error that starts with these words, and goes on to say what became of the rule.
    pub fn error(&self, span: Span, opening: &str) -> Diagnostic {
        let error = |cause| Diagnostic::error(span, format!("{opening} `{}`, which {cause}", self.rule));
        match self.cause {
            WhyLeftOut::Without => error("`--without` has dropped"),
            WhyLeftOut::Overridden(place) => error("another rule overrides").note(place, "it is overridden here"),
            WhyLeftOut::Yielded => error("has yielded to a later rule"),
        }
    }

    pub fn error_about(&self, name: &str, span: Span) -> Diagnostic {
        let (error, rule) = (self.error(span, &format!("`{name}` belongs to the rule")), &self.rule);
        match self.cause {
            WhyLeftOut::Yielded => {
                error.hint("`houserules rules GAME` says why; declare what you need in your own rule")
            }
            _ => error.hint(format!("keep that rule, or put the clauses that use it inside `with {rule} {{ ... }}`")),
        }
    }
}

fn names_declared(clause: &Clause) -> Vec<&Name> {
    match &clause.kind {
        ClauseKind::Option { name, .. }
        | ClauseKind::Let { name, .. }
        | ClauseKind::Action { name, .. }
        | ClauseKind::SetupTurn { name, .. } => vec![name],
        ClauseKind::Declare(declared) => declared.names.iter().collect(),
        ClauseKind::Board(board) => board.name.iter().collect(),
        ClauseKind::Move(declared) => declared.groups.iter().chain([&declared.name]).collect(),
        ClauseKind::Cards(TableClause { name, rows: Rows::Multiplied { attributes, .. } }) => {
            attributes.iter().map(|attribute| &attribute.name).chain([name]).collect()
        }
        ClauseKind::Cards(table) => vec![&table.name],
        _ => Vec::new(),
    }
}
