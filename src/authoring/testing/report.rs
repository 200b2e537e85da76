//! What a run of tests found.

use super::coverage::Coverage;
use super::exhibit::Exhibit;
use crate::line_diff::LineDiff;
use model::source::printable;
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

/// It displays as plain text that is safe to print, and ends with `N passed, N failed`.
#[derive(Default)]
pub struct TestReport {
    pub passed: usize,
    pub failures: Vec<TestFailure>,
    /// How many of those that passed could not be held against the rules that were added.
    pub set_aside: usize,
    /// The snapshot files that were written.
    pub updated: Vec<PathBuf>,
    /// The snapshot files that were removed, as their rule files had gone.
    pub removed: Vec<PathBuf>,
    /// How many clauses could have fired, and a line for each that did not; if that was asked for.
    pub coverage: Option<(usize, Vec<String>)>,
    pub fired: Coverage,
    /// The files on disk that the tests' games were made from.
    pub read: BTreeSet<PathBuf>,
}

/// A test that failed, or a file whose tests could not be run.
#[derive(Default)]
pub struct TestFailure {
    /// `armor.rules:9: "the first jump only takes the armor"`
    pub title: String,
    /// Lines that start with `-` were expected, and those with `+` were found.
    pub details: String,
    /// The rule file that holds the test, or whose snapshots are at fault.
    pub file: PathBuf,
    pub test: Option<String>,
    pub exhibits: Vec<Exhibit>,
}

impl fmt::Display for TestReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        lines.extend(
            self.failures.iter().map(|failure| format!("FAILED {}\n{}\n", failure.title, failure.details.trim_end())),
        );
        lines.extend(self.updated.iter().map(|path| format!("updated {}", path.display())));
        lines.extend(self.removed.iter().map(|path| format!("removed {}", path.display())));
        if let Some((all, missed)) = &self.coverage {
            lines.extend(missed.iter().map(|clause| format!("never fired: {clause}")));
            lines.push(format!("{} of {all} clauses fired", all - missed.len()));
        }
        if self.set_aside > 0 {
            let why = "they are for another game, or it plainly changes what they test";
            lines.push(format!("{} ran only without what --with adds: {why}", self.set_aside));
        }
        lines.push(format!("{} passed, {} failed", self.passed, self.failures.len()));
        writeln!(out, "{}", printable(&lines.join("\n")))
    }
}

/// Every line of two texts, marked `-` if it is only in the first and `+` if it is only in the second.
pub fn diff(expected: &str, found: &str) -> String {
    let [expected, found] = [expected, found].map(|text| text.lines().map(str::trim_end).collect());
    LineDiff::new(expected, found).whole()
}
