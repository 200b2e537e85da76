//! The clocks as they run. Times are the platform's.

use game::record::Clocks;
use model::Seat;
use std::time::Duration;

pub struct RunningClocks {
    pub banked: Clocks,
    running: Option<Stint>,
}

#[derive(Clone, Copy)]
struct Stint {
    seat: Seat,
    since: Duration,
}

impl RunningClocks {
    pub fn stopped(banked: Clocks) -> Self {
        Self { banked, running: None }
    }

    pub fn left(&self, seat: Seat, now: Duration) -> Duration {
        let spent = self.running.filter(|stint| stint.seat == seat).map(|stint| now - stint.since);
        self.banked.left()[seat.index()].saturating_sub(spent.unwrap_or_default())
    }

    pub fn flag_falls(&self) -> Option<Duration> {
        self.running.map(|stint| stint.since + self.banked.left()[stint.seat.index()])
    }

    /// Says whose time was running.
    pub fn stop(&mut self, now: Duration) -> Option<Seat> {
        let Stint { seat, since } = self.running.take()?;
        self.banked.spend(seat, now - since);
        Some(seat)
    }

    pub fn hand_to(&mut self, seat: Option<Seat>, now: Duration) {
        self.stop(now);
        self.running = seat.map(|seat| Stint { seat, since: now });
    }
}
