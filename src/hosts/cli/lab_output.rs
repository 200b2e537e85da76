//! What `simulate`, `balance` and `merge` print and write.

use super::overwrite::FileKind;
use super::save_file::SaveFile;
use super::{Failure, output};
use crate::hosts::system::System;
use crate::hosts::system::disk::DISK;
use lab::{Experiment, GameRecord, LabError, Report, Tally, render};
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
    report: Option<PathBuf>,
    /// Write out the game with this number, from 1, for `replay`
    #[arg(long, value_name = "N", requires = "save")]
    save_game: Option<u64>,
    /// Where --save-game writes
    #[arg(long, value_name = "FILE", requires = "save_game")]
    save: Option<PathBuf>,
}

/// Takes in a run's games, and then reports on them.
pub struct Collector<'a> {
    args: &'a ReportArgs,
    experiment: &'a Experiment,
    tally: Tally,
    to_save: Option<GameRecord>,
}

impl<'a> Collector<'a> {
    /// Checks the output flags now, so that a slip does not cost a long run. `results` must not be written over.
    pub fn new(args: &'a ReportArgs, experiment: &'a Experiment, results: &[PathBuf]) -> Result<Self, Failure> {
        let last = experiment.plan().total_games();
        if args.save_game.is_some_and(|number| !(1..=last).contains(&number)) {
            return Err(Failure::usage(format!("--save-game takes a number from 1 to {last}")));
        }
        check_outputs(args.report.as_deref(), args.save.as_deref(), results)?;
        Ok(Self { args, experiment, tally: Tally::new(experiment), to_save: None })
    }

    pub fn add(&mut self, record: GameRecord) {
        if self.args.save_game == Some(record.game) {
            self.to_save = Some(record.clone());
        }
        self.tally.add(record);
    }

    /// A closed pipe does not stop the files from being written, nor a full disk the figures from being printed.
    pub fn report(self) -> Result<(), Failure> {
        let (args, report) = (self.args, Report::new(self.experiment, self.tally));
        let printed = match (args.json, args.csv) {
            (true, _) => output::json(&report),
            (_, true) => output::text(render::csv(&report)),
            _ => output::text(render::text(&report)),
        };
        if let Some(path) = &args.report {
            DISK.write_text(path, &render::page(&report))?;
        }
        if let Some((path, number)) = args.save.as_ref().zip(args.save_game) {
            let record =
                self.to_save.ok_or_else(|| Failure::input(format!("game {number} is not among these games")))?;
            let text = self.experiment.save_text(&System, &record)?;
            SaveFile::claim(path.clone())?.write(&text)?;
        }
        printed
    }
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
