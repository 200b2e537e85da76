//! The playtesting lab: plays many games between bots, and says what they show.
//!
//! A [`Plan`] fixes every game of a run, and `fixture` says what the game with each number is. `play` plays it, and
//! leaves a [`GameRecord`]. A [`Study`] adds the records up by rounds and in whole numbers, so that their order cannot
//! matter. `report`, `judge` and `tune` turn the sums into figures, all with the intervals of `statistics`.

mod contrast;
mod dealer;
mod experiment;
mod fixture;
mod game_record;
mod influence;
mod inquiry;
pub mod judge;
mod merge;
mod picks;
mod plan;
mod play;
mod players;
mod rankings;
mod referee;
pub mod render;
mod report;
mod results;
mod rounds;
mod run;
mod saving;
mod scoring;
mod session;
mod shard;
mod spread;
pub mod statistics;
mod study;
mod subject;
mod takes;
mod tally;
mod trace;
pub mod tune;
mod variations;

pub use experiment::Experiment;
pub use game_record::GameRecord;
pub use inquiry::{Aim, ScoreAim};
pub use merge::Shards;
pub use plan::{Plan, Variation, Versus};
pub use results::{ResultsReader, header_line, record_line};
pub use run::Run;
pub use session::Session;
pub use shard::{PlayedGames, Shard};
pub use spread::{Assignment, Completed, LabWorkers};
pub use study::{Outcome, Study};
pub use subject::{Subject, Terms};
pub use takes::Takes;
pub use variations::vary_option;

use bots::BotSpec;
use game::Game;
use game::load::FileError;
use model::source::Diagnostics;

/// Why a run could not start, or could not go on.
#[derive(Clone, Debug, thiserror::Error)]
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

/// The plan of a quick run with no files.
pub fn simulation(run: Run, game: &Game, players: &[BotSpec], games: u64, seed: u64) -> Result<Plan, LabError> {
    let plan = Plan::new(game.recipe().clone(), players.to_vec(), games, seed).with_lessons(game, run.time());
    plan.map_err(|fault| experiment::rules_error(game, fault, None))
}
