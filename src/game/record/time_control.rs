//! How much time a game gives each seat.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// What each seat begins with.
    pub allowance: Duration,
    /// What a seat gains each time that it ends a turn or hands the decision on.
    pub increment: Duration,
}

impl TimeControl {
    /// For a save that holds only the times left: the most of them, rounded up to a minute.
    pub(super) fn implied_by(left: &[Duration]) -> Option<Self> {
        let minutes = left.iter().max()?.as_millis().div_ceil(60_000) as u64;
        Some(Self { allowance: Duration::from_secs(60 * minutes.max(1)), increment: Duration::ZERO })
    }
}
