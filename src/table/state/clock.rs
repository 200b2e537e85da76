//! The clocks as they run. Times are the platform's.

use game::record::Clocks;
use model::Seat;
use std::time::Duration;

pub struct RunningClocks {
    pub banked: Clocks,
    running: Option<RunningClock>,
}

#[derive(Clone, Copy)]
struct RunningClock {
    seat: Seat,
    since: Duration,
}

impl RunningClocks {
    pub fn stopped(banked: Clocks) -> Self {
        Self { banked, running: None }
    }

    pub fn left(&self, seat: Seat, now: Duration) -> Duration {
        let spent = self.running.filter(|clock| clock.seat == seat).map(|clock| now - clock.since);
        self.banked.left()[seat.index()].saturating_sub(spent.unwrap_or_default())
    }

    /// With the time that has gone on the present decision.
    pub fn as_of(&self, now: Duration) -> Clocks {
        let mut clocks = self.banked.clone();
        self.running.iter().for_each(|clock| clocks.spend(clock.seat, now - clock.since));
        clocks
    }

    pub fn flag_falls(&self) -> Option<Duration> {
        self.running.map(|clock| clock.since + self.banked.left()[clock.seat.index()])
    }

    /// Says whose time was running.
    pub fn stop(&mut self, now: Duration) -> Option<Seat> {
        let RunningClock { seat, since } = self.running.take()?;
        self.banked.spend(seat, now - since);
        Some(seat)
    }

    pub fn hand_to(&mut self, seat: Option<Seat>, now: Duration) {
        self.stop(now);
        self.running = seat.map(|seat| RunningClock { seat, since: now });
    }
}
