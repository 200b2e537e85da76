//! Which clauses the tests have fired.

use super::snapshots::Snapshot;
use game::record::{Match, Moment};
use language::syntax::ast::{Clause, ClauseKind, File, Test};
use model::ordering::{Arrange, IntoTree};
use model::source::{SourceFile, Span};
use model::{ClauseId, ClauseInfo, ClauseRole};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Coverage {
    pub tests: Vec<PlayedTest>,
    /// The files whose clauses the tests are meant to cover.
    pub subjects: Vec<SourceFile>,
}

impl Coverage {
    /// How many of a file's clauses can fire, and a line for each that did not.
    pub fn of(&self, source: &SourceFile, tree: &File) -> (usize, Vec<String>) {
        let mut spans: Vec<_> =
            tree.all_clauses().filter(|clause| can_fire(clause)).map(|clause| clause.span).collect();
        spans.arrange();
        let mut missed = spans.clone();
        for PlayedTest { played, .. } in &self.tests {
            let (game, moments) = (played.plain(), played.moments());
            // One file has several names, on disk and shipped.
            let file = game.recipe().files.iter().position(|file| file.text == source.text);
            let Some(file) = file.filter(|_| !missed.is_empty()) else { continue };
            let clauses = &game.info().clauses;
            let is_in = |span: &Span, clause: &ClauseInfo| {
                usize::from(clause.span.file) == file && (span.start..span.end).contains(&clause.span.start)
            };
            let has_role = |span: &Span, role| clauses.iter().any(|it| it.role == role && is_in(span, it));
            // Some leave no trace, such as a handler that only promises.
            for inert in missed.extract_if(.., |span| has_role(span, ClauseRole::Declaration)) {
                spans.retain(|span| *span != inert);
            }
            let mut fired: BTreeSet<ClauseId> = moments.iter().flat_map(Moment::clauses_fired).into_tree();
            if missed.iter().any(|span| has_role(span, ClauseRole::Redefinition)) {
                fired.extend(moments.iter().flat_map(|moment| game.clauses_in_view(&moment.plain_state)));
            }
            missed.retain(|span| !fired.iter().any(|clause| is_in(span, &clauses[clause.index()])));
        }
        let line = |span: &Span| {
            let text = crate::explain::headline(source, *span);
            format!("{}:{}: {text}", source.name, source.line_and_column(span.start).0)
        };
        (spans.len(), missed.iter().map(line).collect())
    }
}

fn can_fire(clause: &Clause) -> bool {
    use ClauseKind as Kind;
    match &clause.kind {
        Kind::Redefine { when, .. } => when.is_some(),
        Kind::Move(_) | Kind::Action { .. } | Kind::Setup(_) | Kind::SetupTurn { .. } | Kind::Turn(_) => true,
        Kind::Handler { .. } | Kind::Forbid { .. } | Kind::Must { .. } | Kind::Afterwards { .. } => true,
        Kind::Ending { .. } | Kind::Stuck(_) => true,
        _ => false,
    }
}

/// A test that has been run, kept to be run again on other rules.
pub struct PlayedTest {
    pub source: SourceFile,
    pub played: Match,
    pub(super) test: Test,
    pub(super) snapshots: Vec<Snapshot>,
    /// The place among the game's files of the one that it stands in.
    pub(super) own_file: Option<usize>,
}
