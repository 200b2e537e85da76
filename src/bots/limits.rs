//! What cuts a bot's thinking short.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Bounds on one decision, on top of the bot's own effort. A bot that meets one answers with the best it has found.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// What is left on the seat's clock. The bot spends a small share of it.
    pub clock: Option<Duration>,
    /// The most time to spend on this decision.
    pub at_most: Option<Duration>,
    /// Set it from another thread to get an answer at once.
    pub cancel: Option<Arc<AtomicBool>>,
    /// How many threads a timed search may use: by default, one for each core.
    pub threads: Option<usize>,
}

/// The bot plays as if this many decisions were always still to come, so its clock never runs out.
const DECISIONS_TO_COME: u32 = 40;

impl Limits {
    /// Starts timing a decision on which the bot would like to spend `wanted`.
    pub(super) fn start(&self, wanted: Option<Duration>) -> Deadline<'_> {
        let share = self.clock.map(|left| left / DECISIONS_TO_COME);
        let allowed = [wanted, share, self.at_most].into_iter().flatten().min();
        Deadline { at: allowed.and_then(|time| Instant::now().checked_add(time)), cancel: self.cancel.as_deref() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Deadline<'a> {
    at: Option<Instant>,
    cancel: Option<&'a AtomicBool>,
}

impl Deadline<'_> {
    pub fn has_passed(self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) || self.at.is_some_and(|at| Instant::now() >= at)
    }
}
