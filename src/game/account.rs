//! What the plain program reports of one run.

use super::{Fault, Game, Runner, State};
use machine::interpreter::Log;
use model::trail::Footprint;
use model::{ClauseId, Event, PromiseReading, RefusalKind};

pub struct Account {
    pub state: State,
    pub events: Vec<Event>,
    /// The prohibitions, obligations and redefinitions that applied. They leave no event, and count even where they
    /// left nothing to decide.
    pub shaping: Box<[ClauseId]>,
    pub readings: Box<[PromiseReading]>,
    pub trail: Vec<Footprint>,
    /// How many things were written down, as a measure of the work.
    pub length: u64,
}

impl Account {
    pub(super) fn new(game: &Game, runner: &Runner, log: Log) -> Result<Self, Fault> {
        let by_rules =
            log.refusals.iter().filter(|refusal| !matches!(refusal.kind, RefusalKind::Need | RefusalKind::Choice));
        let length = (log.refusals.len() + log.events.len() + log.trail.len()) as u64;
        let mut shaping = log.notes;
        shaping.extend(by_rules.map(|refusal| refusal.clause).chain(game.0.program.always_applied.iter().copied()));
        let state = runner.state();
        shaping.extend(game.clauses_in_payoffs(&state));
        shaping.sort_unstable();
        shaping.dedup();
        let readings = [log.readings, game.last_readings(&state, log.events.len())?].concat().into();
        // A match keeps these for every decision, so they are copied into just the room that they need.
        Ok(Self { state, events: log.events.to_vec(), shaping: shaping[..].into(), readings, trail: log.trail, length })
    }
}
