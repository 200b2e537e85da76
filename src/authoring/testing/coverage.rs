//! Which clauses the tests have fired.

use super::snapshots::Snapshot;
use game::record::Match;
use language::syntax::ast::{Clause, ClauseKind, File, Test};
use model::ordering::{Arrange, IntoTree};
use model::source::{SourceFile, Span};
use model::{ClauseId, ClauseRole};
use std::collections::{BTreeSet, HashMap};

#[derive(Debug, Default)]
pub struct Coverage {
    /// The offsets of the clauses that fired, by their file's text: one file has several names, on disk and shipped.
    offsets: HashMap<String, BTreeSet<u32>>,
    /// Likewise, those that leave no trace, such as a handler that only promises.
    inert: HashMap<String, BTreeSet<u32>>,
    pub tests: Vec<PlayedTest>,
    /// The files whose clauses the tests are meant to cover.
    pub subjects: Vec<SourceFile>,
}

impl Coverage {
    pub fn record(&mut self, played: &Match) {
        let game = played.plain();
        for (number, file) in game.recipe().files.iter().enumerate() {
            let inert = game.info().clauses.iter().filter(|clause| clause.role == ClauseRole::Declaration);
            let offsets =
                inert.filter(|clause| usize::from(clause.span.file) == number).map(|clause| clause.span.start);
            self.inert.entry(file.text.clone()).or_default().extend(offsets);
        }
        let fired: BTreeSet<ClauseId> = played.moments().iter().flat_map(|moment| moment.clauses_fired()).into_tree();
        for span in fired.into_iter().map(|clause| game.info().clauses[clause.index()].span) {
            let text = &game.recipe().files[usize::from(span.file)].text;
            self.offsets.entry(text.clone()).or_default().insert(span.start);
        }
    }

    /// Whether a clause within the span has fired.
    fn reaches(&self, source: &SourceFile, span: Span) -> bool {
        self.offsets.get(&source.text).is_some_and(|fired| fired.range(span.start..span.end).next().is_some())
    }

    /// How many of a file's clauses can fire, and a line for each that did not.
    pub fn of(&self, source: &SourceFile, tree: &File) -> (usize, Vec<String>) {
        let clauses = tree.clauses.iter().chain(tree.rules.iter().flat_map(|rule| &rule.clauses));
        let mut spans: Vec<_> = clauses.filter(|clause| can_fire(clause)).map(|clause| clause.span).collect();
        spans.retain(|span| !self.inert.get(&source.text).is_some_and(|inert| inert.contains(&span.start)));
        spans.arrange();
        let missed = spans.iter().filter(|span| !self.reaches(source, **span));
        let line = |span: &Span| {
            let text = crate::explain::headline(source, *span);
            format!("{}:{}: {text}", source.name, source.line_and_column(span.start).0)
        };
        (spans.len(), missed.map(line).collect())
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

impl std::fmt::Debug for PlayedTest {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {:?}", self.source.name, self.test.name)
    }
}
