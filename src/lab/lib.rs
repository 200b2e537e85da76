//! The playtesting lab: plays many games between bots, and says what they show.
//!
//! A [`Plan`] fixes every game of a run. Each game leaves a record, a [`Tally`] adds the records up in whole
//! numbers, so that their order cannot matter, and a [`Report`] turns the tally into figures.

mod experiment;
mod game_record;
pub mod judge;
mod many_games;
mod merge;
mod picks;
mod plan;
mod play;
mod referee;
pub mod render;
mod report;
mod results;
mod run;
mod statistics;
mod tally;
mod trace;

pub use experiment::Experiment;
pub use game_record::GameRecord;
pub use merge::Shards;
pub use plan::{Plan, Shard, Variation, Versus};
pub use report::Report;
pub use results::{PlayedGames, ResultsReader, header_line, record_line};
pub use run::Run;
pub use tally::Tally;

use bots::{BotSpec, Limits};
use game::Game;
use game::load::FileError;
use model::platform::Platform;
use model::source::Diagnostics;

/// Why a run could not start, or could not go on.
#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// The rules do not compile, or failed in play.
    #[error(transparent)]
    Rules(#[from] Diagnostics),
    /// The plan makes no sense for this game.
    #[error("{0}")]
    Plan(String),
    /// A file, or a move in the opening, is at fault.
    #[error("{0}")]
    Input(String),
}

impl From<FileError> for LabError {
    fn from(error: FileError) -> Self {
        Self::Input(error.to_string())
    }
}

/// A quick run with no files. It reports on the games that were finished before `limits.at_most` had passed
/// or `limits.cancel` was set.
pub fn simulate(
    platform: &dyn Platform,
    game: &Game,
    players: &[BotSpec],
    games: u64,
    seed: u64,
    limits: &Limits,
) -> Result<Report, LabError> {
    let experiment = Experiment::new(Plan::new(game.recipe().clone(), players.to_vec(), games, seed))?;
    let mut tally = Tally::new(&experiment);
    Run::within(platform, limits).play(&experiment, &mut Shard::WHOLE.games(experiment.plan()), &mut |record| {
        tally.add(record);
        Ok(())
    })?;
    Ok(Report::new(&experiment, tally))
}
