//! Plays games on many threads.

use super::LabError;
use super::experiment::Experiment;
use super::game_record::GameRecord;
use super::play::Table;
use crate::bots::Limits;
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

/// How a run uses the machine. None of this changes a game that is played to its end.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// By default, one for each core.
    pub threads: Option<usize>,
    /// The games still under way at this moment are dropped.
    pub deadline: Option<Instant>,
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Run {
    /// Plays the games with these numbers, and hands over each record as its game ends.
    pub fn play(
        &self,
        experiment: &Experiment,
        games: impl Iterator<Item = u64> + Send,
        keep: impl FnMut(GameRecord) -> Result<(), LabError> + Send,
    ) -> Result<(), LabError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0)).build();
        let pool = pool.map_err(|error| LabError::Plan(format!("cannot start the threads: {error}")))?;
        let keep = Mutex::new(keep);
        let play_one = |number| match Table::new(experiment, number, self).play()? {
            Some((record, _)) => keep.lock().unwrap_or_else(PoisonError::into_inner)(record),
            None => Ok(()),
        };
        pool.install(|| games.take_while(|_| !self.is_stopped()).par_bridge().try_for_each(play_one))
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// The games already fill the cores, so each bot gets one thread.
    pub(super) fn bot_limits(&self) -> Limits {
        let at_most = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        Limits { clock: None, at_most, cancel: self.cancel.clone(), threads: Some(1) }
    }
}
