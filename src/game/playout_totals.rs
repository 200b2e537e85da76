//! Many random games in a row, counted. The loop is here because the hosts are not optimised.

use super::{Fault, Runner, State};
use model::Random;

#[derive(Default)]
pub struct PlayoutTotals {
    pub playouts: u64,
    pub decisions: u64,
    pub turns: u64,
    pub unfinished: u64,
}

impl PlayoutTotals {
    pub fn play(
        &mut self,
        games: u64,
        runner: &mut Runner,
        start: &State,
        random: &mut Random,
        max_turns: u64,
    ) -> Result<(), Fault> {
        for _ in 0..games {
            let playout = runner.playout_from(start, random, max_turns)?;
            self.playouts += 1;
            self.decisions += playout.decisions;
            self.turns += playout.turns;
            self.unfinished += u64::from(playout.outcome.is_none());
        }
        Ok(())
    }
}
