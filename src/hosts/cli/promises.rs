//! What `check` and `interplay` both do: hunt for broken promises, and write the games that are found as tests.

use super::game_args::ChosenGame;
use super::{Failure, GameArgs, output};
use crate::hosts::system::{System, disk};
use authoring::interplay::{self, Hunt, HuntReport};
use model::source::printable;
use std::path::Path;
use std::time::Duration;

pub struct Budget<'a> {
    pub among: Option<&'a [usize]>,
    pub effort: u64,
    pub max_turns: u64,
    pub time: Option<Duration>,
}

pub fn hunt(chosen: &ChosenGame, Budget { among, effort, max_turns, time }: Budget) -> Result<HuntReport, Failure> {
    let (game, opening) = (&chosen.game, &chosen.opening_decisions()?);
    Ok(interplay::hunt(&Hunt { game, among, opening, effort, seed: chosen.seed, max_turns, time }, &System)?)
}

/// `name` is the rule's or the game's.
pub fn write_tests(report: &HuntReport, name: &str, call: &GameArgs) -> Result<(), Failure> {
    if !report.broken.is_empty() {
        let path = format!("{name}-promises.test.rules");
        disk::write_new(Path::new(&path), &report.test_file(&call.choice()))?;
        output::note(printable(&format!("Wrote {path}. Its tests fail until the promises are kept.")));
    }
    Ok(())
}
