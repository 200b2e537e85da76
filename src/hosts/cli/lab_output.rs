//! What `simulate`, `balance`, `judge`, `tune` and `merge` print and write.

use super::overwrite::FileKind;
use super::{Failure, output};
use crate::hosts::system::disk::DISK;
use authoring::line_diff::LineDiff;
use lab::tune::EditedFile;
use lab::{LabError, Outcome};
use model::source::printable;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// Print one line of JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV, with a row for each figure
    #[arg(long)]
    csv: bool,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
}

impl ReportArgs {
    /// A closed pipe does not stop the page from being written, nor a full disk the figures from being printed.
    /// `example` is where a game that the rule decided was saved.
    pub fn hand_over(&self, outcome: &Outcome, example: Option<&Path>) -> Result<(), Failure> {
        let example = example.map(|path| path.display().to_string());
        let (key, value, advice) = match outcome {
            Outcome::Report(_) => ("", None, None),
            Outcome::Judgement(_) => {
                let advice = |path| format!("To see a short game that it decided: houserules replay {path}\n");
                ("example", example.clone(), example.map(advice))
            }
            Outcome::Tuned(tuned) => {
                let diff: String = tuned.edits.iter().map(diff).collect();
                ("diff", Some(diff.clone()), (!diff.is_empty()).then(|| format!("\n{diff}")))
            }
        };
        let printed = match (self.json, self.csv) {
            (true, _) if key.is_empty() => output::json(outcome),
            (true, _) => {
                let mut json = serde_json::json!(outcome);
                json[key] = Value::from(value);
                output::json(&json)
            }
            (_, true) => output::text(outcome.csv()),
            _ => output::text(outcome.text() + &printable(&advice.unwrap_or_default())),
        };
        if let Some(path) = &self.report {
            DISK.write_text(path, &outcome.page())?;
        }
        printed
    }
}

/// As `patch` reads it.
fn diff(EditedFile { name, before, after, .. }: &EditedFile) -> String {
    let lines = LineDiff::new(before.split_inclusive('\n').collect(), after.split_inclusive('\n').collect());
    format!("--- {name}\n+++ {name}\n{}", lines.hunks())
}

/// Whether a page and a save could be written, without harm to each other or to some other files.
pub fn check_outputs(report: Option<&Path>, save: Option<&Path>, others: &[PathBuf]) -> Result<(), Failure> {
    let mut taken: Vec<_> = others.iter().filter_map(|path| full_path(path)).collect();
    for path in report.into_iter().chain(save) {
        let Some(full) = full_path(path).filter(|full| !full.is_dir()) else {
            return Err(Failure::input(format!(
                "cannot write {}: it is not a file in a folder that exists",
                path.display()
            )));
        };
        if taken.contains(&full) {
            return Err(Failure::usage(format!("{} is named twice, and would be written over", path.display())));
        }
        taken.push(full);
    }
    save.map(|path| FileKind::Save.earlier_at(path)).transpose()?;
    report.map(|path| FileKind::Report.earlier_at(path)).transpose().map(drop)
}

/// One name for a file, which need not exist yet; `None` if its folder does not.
fn full_path(path: &Path) -> Option<PathBuf> {
    DISK.real_path(path).filter(|full| full.parent().is_some_and(Path::is_dir))
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        match error {
            LabError::Rules(diagnostics) => Self::Rules(diagnostics),
            LabError::Plan(message) => Self::Usage(message),
            LabError::Input(message) => Self::Input(message),
        }
    }
}
