//! A file, checked together with the rest of its game.

use super::context;
use game::load::{GameChoice, Sources, Workspace};
use language::check::{self, Rulebook};
use language::syntax::{self, ast};
use model::source::{Diagnostic, Severity, SourceFile, Span};
use model::with_deep_stack;
use std::path::{Path, PathBuf};

pub struct Analysis {
    /// In load order.
    pub files: Vec<SourceFile>,
    /// Where each is kept; `None` for one from inside the program.
    pub paths: Vec<Option<PathBuf>>,
    /// The one that is being edited.
    pub file: u16,
    pub(super) choice: GameChoice,
    pub(super) trees: Vec<ast::File>,
    pub(super) book: Rulebook,
    pub(super) error_count: usize,
}

impl Analysis {
    /// The rule file at a path, with this text, in the game that it is for.
    pub fn of_path(workspace: &Workspace, path: &Path, text: &str) -> Self {
        let tree = syntax::parse(text, 0).tree;
        let mut choice = context::choice_for(workspace, path, text, &tree);
        choice.with.extend(context::optional_rules(workspace, path, &tree));
        let source = SourceFile { name: path.to_string_lossy().into(), text: text.into() };
        let mut analysis = Self::new(workspace.sources_so_far(&choice), source);
        analysis.paths[usize::from(analysis.file)] = Some(workspace.folder.join(path));
        Self { choice, ..analysis }
    }

    /// One of some sources, found by its name or its text. If it is not there, it goes last.
    pub fn new(sources: Sources, edited: SourceFile) -> Self {
        let (mut files, mut paths) = (sources.recipe.files, sources.paths);
        let named = files.iter().position(|file| file.name == edited.name);
        let index = named.or(files.iter().position(|file| file.text == edited.text)).unwrap_or(files.len());
        files.splice(index..files.len().min(index + 1), [edited]);
        paths.resize(files.len(), None);
        let parse = |(number, file): (u16, &SourceFile)| syntax::parse_file(file, number).tree;
        let trees: Vec<ast::File> = with_deep_stack(|| (0..).zip(&files).map(parse).collect());
        let (book, error_count) = check_anyway(&files, &trees);
        Self { files, paths, file: index as u16, choice: GameChoice::default(), trees, book, error_count }
    }

    /// The rulebook that there would be if the edited file had another text.
    pub(super) fn book_with(&self, text: &str) -> Rulebook {
        let mut trees = self.trees.clone();
        trees[usize::from(self.file)] = syntax::parse(text, self.file).tree;
        check_anyway(&self.files, &trees).0
    }

    pub fn source(&self, file: u16) -> &SourceFile {
        &self.files[usize::from(file)]
    }

    pub fn text(&self, span: Span) -> &str {
        self.source(span.file).text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// `armor.rules:3`
    pub(super) fn cite(&self, span: Span) -> String {
        let source = self.source(span.file);
        let name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{name}:{}", source.line_and_column(span.start).0)
    }

    pub(super) fn headers(&self) -> impl Iterator<Item = &ast::GameHeader> {
        self.trees.iter().filter_map(|tree| tree.game.as_ref())
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &ast::Rule> {
        self.trees.iter().flat_map(|tree| &tree.rules)
    }
}

/// The rulebook, and how many errors it has. Where it cannot be said which rules count, what is in doubt is left out.
fn check_anyway(files: &[SourceFile], trees: &[ast::File]) -> (Rulebook, usize) {
    let check = |trees: &[ast::File]| with_deep_stack(|| check::check(files, trees, &[]));
    let doubts = match check(trees) {
        Ok(checked) => {
            let errors = checked.book.findings.iter().filter(|found| found.severity == Severity::Error).count();
            return (checked.book, checked.refusals.len() + errors);
        }
        Err(doubts) => doubts,
    };
    let is_doubted =
        |span: Span| doubts.iter().any(|doubt: &Diagnostic| doubt.span.is_some_and(|place| span.contains(place)));
    let mut trees = trees.to_vec();
    for tree in &mut trees {
        tree.clauses.retain(|clause| !is_doubted(clause.span));
        for rule in &mut tree.rules {
            rule.clauses.retain(|clause| !is_doubted(clause.span));
            rule.game = None;
            if is_doubted(rule.name.span) {
                rule.name.text += &format!("_{}", rule.span.start);
            }
        }
    }
    if let Some(last) = trees.last_mut() {
        last.game.get_or_insert_default();
    }
    (check(&trees).map(|checked| checked.book).unwrap_or_default(), doubts.len())
}
