//! One decision to be thought about.

use crate::evaluation::{Lesson, POSITIONS_PER_PLAYOUT};
use crate::limits::Resources;
use game::{Game, State};
use model::{Decision, Seat};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    /// `None` for a bot that learns nothing.
    pub lesson: Option<&'a Lesson>,
    pub seat: Seat,
    /// With their weights. There is at least one, and in each the seat has the same decisions.
    pub worlds: &'a [(State, f64)],
    /// Sorted, and more than one.
    pub candidates: &'a [Decision],
    /// The bit of the last cell that the decision before named.
    pub last: u16,
    pub playouts: u32,
    /// The most positions to look at, even where the playouts would stretch to more.
    pub ceiling: u64,
    /// How far out each candidate's lead may be, at random.
    pub blur: f32,
    pub seed: u64,
    /// Its threads are settled.
    pub means: Resources<'a>,
}

impl Task<'_> {
    /// How many positions may be looked at.
    pub fn positions(&self) -> u64 {
        (u64::from(self.playouts) * POSITIONS_PER_PLAYOUT).min(self.ceiling)
    }

    pub fn is_candidate(&self, decision: &Decision) -> bool {
        self.candidates.binary_search(decision).is_ok()
    }
}
