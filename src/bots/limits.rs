//! What cuts a bot's thinking short.

use model::platform::{Deadline, Platform};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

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
    /// Starts timing a decision.
    #[doc(hidden)]
    pub fn start<'a>(&'a self, platform: &'a dyn Platform) -> Deadline<'a> {
        let share = self.clock.map(|left| left / DECISIONS_TO_COME);
        Deadline::never(platform).within(share).within(self.at_most).cancelled_by(self.cancel.as_deref())
    }
}

/// What a bot has to think with.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub platform: &'a dyn Platform,
    pub deadline: Deadline<'a>,
    /// By default, one for each core.
    pub threads: Option<usize>,
}
