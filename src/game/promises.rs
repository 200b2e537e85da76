//! A game whose plain program reads the promises, for tests and for the hunt.

use super::{Fault, Game, State};
use machine::interpreter::Goal;
use machine::program::Query;
use model::{Player, PromiseReading};

impl Game {
    /// How the promises that are clauses stand in a finished game, whose last turn may have been cut short.
    #[doc(hidden)]
    pub fn last_readings(&self, state: &State, events_before: usize) -> Result<Vec<PromiseReading>, Fault> {
        let query = Query::Promises(Player(state.header.turn.into()));
        let entry = state.header.result.and_then(|_| self.0.program.entries.of(query));
        let Some((entry, mut runner)) = entry.and_then(|entry| Some((entry, self.runner_at(state)?))) else {
            return Ok(Vec::new());
        };
        let log = runner.logging(|runner| {
            let answered = runner.machine_mut().run(entry, Goal::Decision);
            runner.checked(answered).map(drop)
        })?;
        Ok(log.readings.into_iter().map(|reading| PromiseReading { events_before, ..reading }).collect())
    }
}
