//! Each seat's time, and what it was earlier, so that an undo can give it back.

use super::Match;
use model::Seat;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Longer than any game, and short enough to add to the present time.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Whoever holds these measures the time, and says what was spent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clocks {
    left: Vec<Duration>,
    /// Oldest first, and never empty.
    readings: Vec<ClockReading>,
}

/// The times as they stood when a player was asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ClockReading {
    moment: usize,
    left: Vec<Duration>,
}

impl Clocks {
    /// With no times left over from a save, each seat has the allowance. `None` if the game has no clock.
    pub fn new(played: &Match, mut left: Vec<Duration>) -> Option<Self> {
        left.resize(played.game().info().players.len(), played.time_control?.allowance);
        left.iter_mut().for_each(|time| *time = LONGEST.min(*time));
        Some(Self { readings: vec![ClockReading { moment: played.decisions_made(), left: left.clone() }], left })
    }

    /// Whether clocks that were stored make sense for so many seats.
    pub fn are_for(&self, seats: usize) -> bool {
        let fits = |left: &[Duration]| left.len() == seats && left.iter().all(|time| *time <= LONGEST);
        fits(&self.left) && self.readings.iter().all(|reading| fits(&reading.left))
    }

    pub fn left(&self) -> &[Duration] {
        &self.left
    }

    pub fn spend(&mut self, seat: Seat, time: Duration) {
        self.left[seat.index()] = self.left[seat.index()].saturating_sub(time);
    }

    /// Gives a seat its increment, unless its go is not yet over.
    pub fn reward(&mut self, seat: Seat, played: &Match) {
        let is_handed_on = played.prompt().is_some_and(|next| next.seat != seat || next.starts_turn);
        if let Some(control) = played.time_control.filter(|_| is_handed_on) {
            self.left[seat.index()] = LONGEST.min(self.left[seat.index()].saturating_add(control.increment));
        }
    }

    /// Where a game goes on after a flag has fallen, that seat begins again with the allowance, unless it is out.
    pub fn raise_flags(&mut self, played: &Match) {
        if let Some(control) = played.time_control.filter(|_| !played.is_over()) {
            let fallen =
                (0..).map(Seat).zip(&mut self.left).filter(|(seat, left)| left.is_zero() && !played.is_out(*seat));
            fallen.for_each(|(_, left)| *left = control.allowance);
            self.record(played);
        }
    }

    /// Notes the times after a decision. Each game of a series begins with the allowance for everybody.
    pub fn record(&mut self, played: &Match) {
        let last = self.readings.last().and_then(|reading| played.moments().get(reading.moment));
        let is_new_game = last.is_some_and(|last| last.number.game < played.now().number.game);
        if let Some(control) = played.time_control.filter(|_| is_new_game) {
            self.left.fill(control.allowance);
        }
        self.readings.push(ClockReading { moment: played.decisions_made(), left: self.left.clone() });
    }

    /// After a step is taken back, which gives no time back.
    pub fn forget_later(&mut self, played: &Match) {
        let left = self.left.clone();
        self.rewind(played);
        self.left = left;
    }

    /// Sets the clocks as they stood when the game first came to where it is now.
    pub fn rewind(&mut self, played: &Match) {
        let moment = played.decisions_made();
        let kept = self.readings.partition_point(|reading| reading.moment <= moment);
        self.readings.truncate(kept.max(1));
        if let Some(reading) = self.readings.last_mut() {
            reading.moment = reading.moment.min(moment);
            self.left.clone_from(&reading.left);
        }
    }
}
