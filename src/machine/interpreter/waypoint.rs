//! Lets a search try one decision after another, without gathering the choices again.

use super::calls::CallStack;
use super::{Header, Machine, Offers};

/// A machine at a decision. Keeping another decision in it reuses its room.
#[derive(Default)]
pub struct Waypoint {
    registers: Vec<u64>,
    calls: CallStack,
    header: Header,
    offers: Offers,
    unjudged: u32,
}

impl Machine {
    pub fn keep_in(&self, waypoint: &mut Waypoint) {
        self.registers[..self.linked.program.changing].clone_into(&mut waypoint.registers);
        waypoint.calls.0.clone_from(&self.core.calls.0);
        (waypoint.header, waypoint.unjudged) = (self.core.header, self.core.unjudged);
        waypoint.offers.copy_all(&self.core.offers);
    }

    pub fn return_to(&mut self, waypoint: &Waypoint) {
        self.registers[..waypoint.registers.len()].copy_from_slice(&waypoint.registers);
        self.core.calls.0.clone_from(&waypoint.calls.0);
        (self.core.header, self.core.unjudged) = (waypoint.header, waypoint.unjudged);
        self.core.offers.copy_all(&waypoint.offers);
    }

    /// What a paused state holds besides its named parts: temporaries, and the calls under way.
    pub fn unnamed_words(&self) -> impl Iterator<Item = u64> {
        let frame = self.linked.program.frame_at(self.core.header.resume, self.core.header.result.is_some());
        frame.iter().map(|&register| self.registers[usize::from(register)]).chain(self.core.calls.0.iter().copied())
    }
}
