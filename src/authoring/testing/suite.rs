//! Runs every test in some files, and keeps their snapshots.

use super::coverage::Coverage;
use super::exhibit::{Exhibit, Remedy};
use super::files::{Files, snapshot_path};
use super::games::{Games, TestSubject};
use super::parse::parse;
use super::report::{TestFailure, TestReport, diff};
use super::script::{TakenSnapshot, TestRun};
use super::snapshots::{Snapshot, Snapshots};
use super::stack::{self, WrittenTest};
use super::steps::TestScript;
use game::load::Workspace;
use language::syntax::{self, ast};
use model::source::{Diagnostic, Diagnostics, SourceFile};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How to run the tests. The default runs them all and writes nothing.
#[derive(Clone, Default)]
pub struct TestSettings {
    /// Runs only the tests whose name or file holds this text.
    pub filter: Option<String>,
    /// Runs only the test with exactly this name.
    pub only: Option<String>,
    /// Writes the snapshots in place of comparing them.
    pub update: bool,
    pub coverage: bool,
    /// House rules beside which each test that passes is run again.
    pub with: Vec<String>,
}

/// Runs the tests in and under some paths from the workspace's folder; with no path, those of the shipped games.
/// The error says which path is at fault.
pub fn run(workspace: &Workspace, paths: &[PathBuf], settings: &TestSettings) -> Result<TestReport, String> {
    let files = Files::new(workspace, paths.is_empty());
    let rule_files = files.rule_files(paths)?;
    let coverage = settings.coverage.then(Coverage::default);
    let mut suite = Suite {
        files,
        settings,
        coverage,
        games: Games::default(),
        request: stack::StackRequest::default(),
        tested: BTreeSet::new(),
        report: TestReport::default(),
    };
    for path in &rule_files {
        if let Err(details) = suite.run_file(path) {
            suite.report.failures.push(TestFailure {
                title: path.display().to_string(),
                details,
                file: path.clone(),
                ..TestFailure::default()
            });
        }
    }
    if settings.filter.is_none() && settings.only.is_none() {
        suite.files.orphaned_snapshots(paths).into_iter().for_each(|path| suite.settle_orphan(path));
    }
    suite.request.complaint().map_or(Ok(()), Err)?;
    if let Some(coverage) = &mut suite.coverage {
        coverage.subjects.extend(suite.tested.iter().filter_map(|path| suite.files.read(path).ok()));
    }
    Ok(TestReport {
        set_aside: suite.request.set_aside,
        coverage: suite.uncovered(),
        fired: suite.coverage.unwrap_or_default(),
        read: suite.games.paths,
        ..suite.report
    })
}

struct Suite<'a> {
    files: Files<'a>,
    settings: &'a TestSettings,
    games: Games,
    request: stack::StackRequest,
    coverage: Option<Coverage>,
    /// The files whose clauses should be covered.
    tested: BTreeSet<PathBuf>,
    report: TestReport,
}

impl Suite<'_> {
    fn open(&self, path: &Path) -> Result<(SourceFile, ast::File), String> {
        let source = self.files.read(path)?;
        let syntax::Parsed { tree, errors } = syntax::parse(&source.text, 0);
        if errors.is_empty() {
            return Ok((source, tree));
        }
        // Loading the file's own game finds its other errors too.
        let subject = TestSubject::of(&self.files, path, &tree);
        let choice =
            subject.choice(&self.files, &TestScript::default()).filter(|_| subject.file.as_deref() == Some(path));
        let loaded = choice.and_then(|choice| Games::default().load(&self.files, choice).err());
        let is_about_it = |all: &Diagnostics| all.files.iter().any(|file| file.text == source.text);
        Err(loaded.filter(is_about_it).unwrap_or(Diagnostics { files: vec![source], list: errors }).to_string())
    }

    fn run_file(&mut self, path: &Path) -> Result<(), String> {
        let (source, tree) = self.open(path)?;
        let subject = TestSubject::of(&self.files, path, &tree);
        let is_chosen = |text: &str| {
            let plain = |text: &str| text.to_lowercase().replace('_', "-");
            self.settings.filter.as_ref().is_none_or(|filter| plain(text).contains(&plain(filter)))
        };
        let only = self.settings.only.as_ref();
        let whole_file = only.is_none() && is_chosen(&source.name);
        let is_run = |test: &ast::Test| only.map_or(whole_file || is_chosen(&test.name), |only| *only == test.name);
        let chosen: Vec<bool> = tree.tests.iter().map(is_run).collect();
        if !whole_file && !chosen.contains(&true) {
            return Ok(());
        }
        self.tested.extend(subject.file.clone());
        let stored = self.files.read_snapshots(path)?;
        let mut kept = Snapshots::default();
        for (index, test) in tree.tests.iter().enumerate() {
            let mut trial = TestRun::new(&source, test);
            if chosen[index] && tree.tests[..index].iter().any(|earlier| earlier.name == test.name) {
                trial.error(Diagnostic::error(test.span, "an earlier test in this file has the same name"));
            } else if chosen[index] {
                self.run_test(&subject, &source, test, &mut trial);
            }
            if chosen[index] && trial.problems.is_empty() {
                kept.0.extend(self.check_snapshots(&mut trial, &stored));
            } else {
                let is_new = |snapshot: &&Snapshot| kept.find(&snapshot.title).is_none();
                let own: Vec<_> = stored
                    .0
                    .iter()
                    .filter(|snapshot| snapshot.belongs_to(&test.name))
                    .filter(is_new)
                    .cloned()
                    .collect();
                kept.0.extend(own);
            }
            if !trial.problems.is_empty() {
                let title = format!("{}:{}: \"{}\"", source.name, source.line_and_column(test.span.start).0, test.name);
                let details = trial.problems.iter().map(|problem| format!("{}\n", problem.trim_end())).collect();
                self.fail(TestFailure {
                    title,
                    details,
                    file: path.to_owned(),
                    test: Some(test.name.clone()),
                    exhibits: trial.exhibits,
                });
            } else if chosen[index] {
                self.report.passed += 1;
            }
        }
        self.settle_snapshots(path, &stored, kept, whole_file)
    }

    /// A game that does not load fails all its tests alike, and that is told once.
    fn fail(&mut self, mut failure: TestFailure) {
        if self.report.failures.iter().any(|earlier| earlier.details == failure.details) {
            failure.details = "for the same reason as above".to_owned();
        }
        self.report.failures.push(failure);
    }

    fn run_test(&mut self, subject: &TestSubject, source: &SourceFile, test: &ast::Test, trial: &mut TestRun) {
        let script = match parse(test) {
            Ok(script) => script,
            Err(errors) => return errors.into_iter().for_each(|error| trial.error(error)),
        };
        match subject.choice(&self.files, &script) {
            Some(choice) if !script.load_errors.is_empty() => {
                trial.run(&script, self.games.load_as_named(&self.files, choice), None)
            }
            Some(choice) => {
                trial.run(&script, self.games.load(&self.files, choice.clone()), self.coverage.as_mut());
                if trial.problems.is_empty() && !self.settings.with.is_empty() {
                    let (written, with) = (WrittenTest { source, test, script: &script }, &self.settings.with);
                    trial.problems.extend(self.request.try_test(
                        written,
                        subject,
                        choice,
                        with,
                        &self.files,
                        &mut self.games,
                    ));
                }
            }
            None => {
                trial.error(Diagnostic::error(test.span, "this test has no game").hint("start it with `game NAME`"))
            }
        }
    }

    fn check_snapshots(&self, trial: &mut TestRun, stored: &Snapshots) -> Vec<Snapshot> {
        let mut kept = Vec::new();
        for TakenSnapshot { snapshot: taken, span, game, view } in std::mem::take(&mut trial.snapshots) {
            let old = stored.find(&taken.title);
            if let Some(same) = old.filter(|old| old.agrees_with(&taken)) {
                kept.push(same.clone());
                continue;
            }
            if !self.settings.update {
                let what = if old.is_some() { "has changed" } else { "is new" };
                let diff = diff(&old.map_or(String::new(), |old| old.lines.join("\n")), &taken.lines.join("\n"));
                trial.mismatch(span, &format!("this snapshot {what}; if it is right, keep it with --update"), &diff);
                trial.exhibits.push(Exhibit::of_snapshot(&game, old, &taken, &view));
            }
            kept.push(taken);
        }
        kept
    }

    /// Writes the file or, failing that, objects to the snapshots that no test took.
    fn settle_snapshots(
        &mut self,
        path: &Path,
        stored: &Snapshots,
        mut kept: Snapshots,
        whole_file: bool,
    ) -> Result<(), String> {
        let mut left_over: Vec<Snapshot> =
            stored.0.iter().filter(|old| kept.find(&old.title).is_none()).cloned().collect();
        if !whole_file {
            kept.0.append(&mut left_over);
        }
        if self.settings.update && kept != *stored {
            self.files.write_snapshots(path, &kept)?;
            self.report.updated.push(snapshot_path(path));
        } else if !left_over.is_empty() {
            let titles: String = left_over.iter().map(|snapshot| format!("- {}\n", snapshot.title)).collect();
            let details = format!("no test takes these snapshots any more; drop them with --update\n{titles}");
            let remedies = left_over.into_iter().map(|old| Remedy::Snapshot { title: old.title, text: None });
            let exhibits = remedies.map(|remedy| Exhibit { boards: Vec::new(), remedy: Some(remedy) }).collect();
            let title = snapshot_path(path).display().to_string();
            self.fail(TestFailure { title, details, file: path.to_owned(), test: None, exhibits });
        }
        Ok(())
    }

    /// Removes a snapshot file whose rule file has gone or, failing that, objects to it.
    fn settle_orphan(&mut self, path: PathBuf) {
        let rules = path.with_extension("rules");
        let advice = "if it was renamed, rename this file too; if not, drop this file with --update";
        let objection = || Err(format!("there is no {}: {advice}", rules.display()));
        match if self.settings.update { self.files.remove(&path) } else { objection() } {
            Ok(()) => self.report.removed.push(path),
            Err(details) => {
                self.fail(TestFailure { title: path.display().to_string(), details, ..TestFailure::default() })
            }
        }
    }

    fn uncovered(&self) -> Option<(usize, Vec<String>)> {
        let coverage = self.coverage.as_ref()?;
        let opened = self.tested.iter().filter_map(|path| self.open(path).ok());
        let counts: Vec<_> = opened.map(|(source, tree)| coverage.of(&source, &tree)).collect();
        Some((counts.iter().map(|(all, _)| all).sum(), counts.into_iter().flat_map(|(_, missed)| missed).collect()))
    }
}
