//! Plays a plan for any of the lab's commands: on threads, in shards, and into a results file.

use super::lab_output::{ReportArgs, check_outputs};
use super::results_file::ResultsFile;
use super::save_file::SaveFile;
use super::{Failure, output};
use crate::hosts::system::System;
use crate::hosts::system::disk::DISK;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lab::{Experiment, GameRecord, Outcome, Plan, ResultsReader, Run, Session, Shard, Study};
use model::source::printable;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Fixed, so that shards and resumed runs agree without being told.
pub const DEFAULT_SEED: u64 = 1;
/// A program that forfeits every game should not fill the screen.
const MOST_FORFEITS_SHOWN: u32 = 5;
const PROGRESS: &str = "{wide_bar} {human_pos}/{human_len} games, about {eta} left";
const OPEN_PROGRESS: &str = "{spinner} {human_pos} games in {elapsed}";

#[derive(clap::Args)]
pub struct SessionArgs {
    /// Call a game unfinished after this many turns
    #[arg(long, value_name = "N", default_value_t = Plan::MAX_TURNS, value_parser = value_parser!(u64).range(1..))]
    pub max_turns: u64,
    /// How many games to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write each game to this JSON Lines file as it ends
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    results: Option<PathBuf>,
    /// Go on with the --results file, if it exists
    #[arg(long, requires = "results", help_heading = "Long runs")]
    resume: bool,
    /// Play only the Ith of N equal parts of the run; `merge` joins them
    #[arg(long, value_name = "I/N", requires = "results", help_heading = "Long runs")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub report: ReportArgs,
}

/// One game of a run that is to be written out.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct SaveArgs {
    /// Write out the game with this number, from 1, for `replay`
    #[arg(long, value_name = "N", requires = "save")]
    save_game: Option<u64>,
    /// Where --save-game writes
    #[arg(long, value_name = "FILE", requires = "save_game")]
    pub save: Option<PathBuf>,
    #[arg(skip)]
    record: Option<GameRecord>,
}

impl SessionArgs {
    pub fn run(&self) -> Run<'static> {
        Run::new(&System, self.threads.map(usize::from))
    }

    /// The plan of the run that is being resumed.
    pub fn begun(&self) -> Option<Plan> {
        let path = self.results.as_deref().filter(|_| self.resume)?;
        Some(ResultsReader::new(path, DISK.open(path).ok()?).ok()?.plan)
    }

    /// Checks the files that are to be written now, so that a slip does not cost a long run.
    pub fn prepare(&self, plan: Plan, are_players_named: bool, save: Option<&Path>) -> Result<Experiment, Failure> {
        check_outputs(self.report.report.as_deref(), save, self.results.as_slice())?;
        Ok(Experiment::new(match self.begun() {
            Some(begun) => plan.going_on_from(&begun, are_players_named),
            None => plan,
        })?)
    }

    /// Plays whatever is left of the run. `watch` is shown every record, old or new.
    pub fn play(
        &self,
        experiment: &Experiment,
        run: Run,
        most_games: Option<u64>,
        watch: &mut (dyn FnMut(&GameRecord) + Send),
    ) -> Result<Outcome, Failure> {
        let (plan, shard, mut study) = (experiment.plan(), self.shard.unwrap_or(Shard::WHOLE), Study::new(experiment));
        let mut take_in = |record: GameRecord| {
            watch(&record);
            study.add(record);
        };
        let open = |path| ResultsFile::open(path, experiment, shard, self.resume, &mut take_in);
        let (mut results, played) = self.results.as_deref().map(open).transpose()?.unzip();
        let (played, size) = (played.unwrap_or_default(), plan.inquiry.is_none().then(|| shard.size(plan)));
        if played.count() > 0 {
            let of_all = size.map_or(String::new(), |size| format!(" of {size}"));
            output::note(format_args!("Resuming: {}{of_all} games are played.", played.count()));
        }
        let (progress, mut forfeits) = (progress_bar(size, played.count()), 0);
        let mut keep = |record: &GameRecord| {
            results.iter_mut().try_for_each(|file| file.add(record))?;
            if let Some(forfeit) = record.forfeit.as_ref().filter(|_| forfeits < MOST_FORFEITS_SHOWN) {
                forfeits += 1;
                progress.suspend(|| output::note(printable(&format!("In game {}, {forfeit}", record.game))));
            }
            watch(record);
            progress.inc(1);
            Ok(())
        };
        study.go_on(&mut Session { run, shard, played, most_games, keep: &mut keep })?;
        let outcome = study.conclude(run)?;
        progress.finish_and_clear();
        match results.map(ResultsFile::close) {
            Some(Err(error)) => {
                _ = self.report.hand_over(&outcome, None);
                Err(error.into())
            }
            _ => Ok(outcome),
        }
    }
}

fn progress_bar(size: Option<u64>, played: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(if size.is_some() { PROGRESS } else { OPEN_PROGRESS });
    let progress = size.map_or_else(ProgressBar::no_length, ProgressBar::new).with_finish(ProgressFinish::AndClear);
    progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    progress.set_position(played);
    progress.reset_eta();
    if size.is_none() {
        progress.enable_steady_tick(Duration::from_millis(200));
    }
    progress
}

impl SaveArgs {
    pub fn check(&self, plan: &Plan) -> Result<(), Failure> {
        match self.save_game.is_some_and(|number| !(1..=plan.total_games()).contains(&number)) {
            true => Err(Failure::usage(format!("--save-game takes a number from 1 to {}", plan.total_games()))),
            false => Ok(()),
        }
    }

    pub fn watch(&mut self, record: &GameRecord) {
        if self.save_game == Some(record.game) {
            self.record = Some(record.clone());
        }
    }

    pub fn write(self, experiment: &Experiment) -> Result<(), Failure> {
        let Some((path, number)) = self.save.zip(self.save_game) else { return Ok(()) };
        let record = self.record.ok_or_else(|| Failure::input(format!("game {number} is not among these games")))?;
        let text = experiment.save_text(&System, &record)?;
        SaveFile::claim(path)?.write(&text)
    }
}
