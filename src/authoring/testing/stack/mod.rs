//! Runs a rule's tests beside rules that its author never saw, and finds those that then fail.
//!
//! A test's *home* is the game that it was written for, and the *strangers* are the other files of a stack (`case`).
//! `replay` plays a test on one game, `verdict` says whether a failure is the tested rule's loss, `in_step` knows the changes
//! that a stranger plainly asks for, `blame` finds the stranger, and `report` words it.

mod blame;
mod case;
mod in_step;
mod replay;
mod report;
mod request;
mod verdict;

pub use report::StackReport;
pub(super) use request::StackRequest;

use super::files::{Files, shipped_path};
use super::games::{Games, TestSubject};
use super::parse::parse;
use super::steps::TestScript;
use blame::Blame;
use case::StackedTest;
use game::Game;
use game::load::{GameChoice, Workspace};
use language::syntax::{self, ast};
use model::source::{Diagnostics, SourceFile};
use std::path::{Path, PathBuf};

/// The warnings of [`check`].
pub fn warnings(game: &Game, choice: &GameChoice, workspace: &Workspace) -> Diagnostics {
    check(game, choice, workspace).warnings(game)
}

/// Runs the tests of each file of a game with all the others loaded. The choice says where files of tests may lie.
pub fn check(game: &Game, choice: &GameChoice, workspace: &Workspace) -> StackReport {
    let (files, mut report) = (Files::new(workspace, true), StackReport::default());
    let roles = &game.rulebook().files;
    if roles.iter().skip(1).all(|role| role.is_of_game) {
        return report;
    }
    let (sources, mut bench) = (workspace.sources_so_far(choice), Bench::default());
    let mut games = Games::default();
    for (index, loaded) in game.recipe().files.iter().enumerate().skip(1).filter(|(_, file)| !file.is_attachment()) {
        let known = sources.recipe.files.iter().zip(&sources.paths).find(|(file, _)| file.name == loaded.name);
        let path = match known {
            Some((_, Some(path))) => path.strip_prefix(&workspace.folder).unwrap_or(path).to_owned(),
            Some((_, None)) => shipped_path(&loaded.name),
            None => PathBuf::from(&loaded.name),
        };
        let beside = test_files(&files, &path).into_iter().filter_map(|path| Some((files.read(&path).ok()?, path)));
        for (source, test_path) in [(loaded.clone(), path.clone())].into_iter().chain(beside) {
            let tree = syntax::parse(&source.text, 0).tree;
            let subject = (!tree.tests.is_empty()).then(|| TestSubject::of(&files, &test_path, &tree));
            // A file in a game's folder may test one of that game's rules, and is then found by that rule's name.
            let is_about_it = |subject: &TestSubject| test_path == path || subject.file.as_ref() == Some(&path);
            let Some(subject) = subject.filter(is_about_it) else { continue };
            for (test, script) in tree.tests.iter().filter_map(|test| Some((test, parse(test).ok()?))) {
                let Some(home) = subject.choice(&files, &script) else { continue };
                let Some(home) = games.recipe(&files, &home) else { continue };
                let written = WrittenTest { source: &source, test, script: &script };
                let Some(case) = StackedTest::on_stack(written, game, index, &home, &mut bench) else { continue };
                if let Blame::Clash(clash) = case.decide(&mut bench, &mut games) {
                    report.clashes.push(*clash);
                }
            }
        }
    }
    report
}

/// `NAME.test.rules` beside a file, and any such file in the folder that is named like it.
fn test_files(files: &Files, path: &Path) -> Vec<PathBuf> {
    let mut found = files.in_folder(&path.with_extension(""));
    found.retain(|file| file.to_string_lossy().ends_with(".test.rules"));
    found.extend(Some(path.with_extension("test.rules")).filter(|file| files.exists(file)));
    found
}

#[derive(Clone, Copy)]
pub(super) struct WrittenTest<'a> {
    pub source: &'a SourceFile,
    pub test: &'a ast::Test,
    pub script: &'a TestScript,
}

/// What is kept from one test to the next.
#[derive(Default)]
struct Bench {
    outlines: Vec<(String, RuleOutline)>,
    compiled_to_blame: usize,
}

/// What a file declares.
#[derive(Clone)]
struct RuleOutline {
    game: Option<String>,
    rules: Vec<String>,
}

impl Bench {
    fn outline(&mut self, file: &SourceFile) -> RuleOutline {
        if let Some((_, known)) = self.outlines.iter().find(|(text, _)| *text == file.text) {
            return known.clone();
        }
        let tree = syntax::parse_file(file, 0).tree;
        let rules = tree.rules.into_iter().map(|rule| rule.name.text).collect();
        let outline = RuleOutline { game: tree.game.map(|game| game.name.text), rules };
        self.outlines.push((file.text.clone(), outline.clone()));
        outline
    }
}
