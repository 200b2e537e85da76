//! Goes through the clauses of a file, and the statements of a clause.

use super::ast::{Amendment, Binder, Clause, ClauseKind, File, MoveAmendment, Statement, StatementKind};
use model::source::Span;

impl File {
    /// Those outside any rule, and then each rule's.
    pub fn all_clauses(&self) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().chain(self.rules.iter().flat_map(|rule| &rule.clauses))
    }
}

impl Binder {
    pub fn span(&self) -> Span {
        self.name.span.to(self.filter.as_ref().unwrap_or(&self.domain).span)
    }
}

impl Clause {
    pub fn says_what_is_secret(&self) -> bool {
        match &self.kind {
            ClauseKind::Hide { .. } => true,
            ClauseKind::Move(declared) if declared.is_secret => true,
            ClauseKind::Amend(Amendment::Move(changes)) if changes.is_secret.is_some() => true,
            _ => self.statements().any(|it| matches!(it.kind, StatementKind::Choose { secret: true, .. })),
        }
    }

    /// Every statement of its body, those in inner blocks too, in no particular order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let body: &[Statement] = match &self.kind {
            ClauseKind::Move(declared) => &declared.body,
            ClauseKind::Setup(body) | ClauseKind::Turn(body) | ClauseKind::Round(body) | ClauseKind::Stuck(body) => {
                body
            }
            ClauseKind::Action { body, .. } | ClauseKind::SetupTurn { body, .. } => body,
            ClauseKind::Handler { body, .. } | ClauseKind::Ending { body, .. } => body,
            ClauseKind::Amend(
                Amendment::Move(MoveAmendment { body: Some(body), .. }) | Amendment::SetupTurn { body: Some(body), .. },
            ) => body,
            _ => &[],
        };
        let mut waiting: Vec<&Statement> = body.iter().collect();
        std::iter::from_fn(move || {
            let statement = waiting.pop()?;
            match &statement.kind {
                StatementKind::If { then, otherwise, .. } => waiting.extend(then.iter().chain(otherwise)),
                StatementKind::ForEach { body, .. }
                | StatementKind::ForEachPlayer(body)
                | StatementKind::Together(body)
                | StatementKind::Repeat { body, .. }
                | StatementKind::As { body, .. }
                | StatementKind::Without { body, .. } => waiting.extend(body),
                _ => {}
            }
            Some(statement)
        })
    }
}
