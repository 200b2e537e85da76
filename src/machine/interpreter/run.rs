//! The loop that starts the handlers, and does for them what is too large to copy into each.

use super::control::{Breakdown, Exit, Goal, Pause};
use super::core::Core;
use super::linked::Linked;
use super::set::Registers;

impl Core {
    /// Most runs pause the first time that the handlers return, so that much is done in line.
    #[inline]
    pub(super) fn run(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        address: u32,
        goal: Goal,
    ) -> Result<Pause, Breakdown> {
        let outer_goal = std::mem::replace(&mut self.goal, goal);
        self.advance(linked, registers, address);
        let pause = if let Exit::Paused(pause) = self.exit { pause } else { self.run_to_pause(linked, registers)? };
        self.goal = outer_goal;
        Ok(pause)
    }

    #[inline(always)]
    fn advance(&mut self, linked: &Linked, registers: &mut Registers, address: u32) {
        if self.profile.is_some() {
            self.step_and_count(linked, registers, address);
        } else if let Some(shortcut) = linked.shortcut.get() {
            shortcut.advance(linked, self, registers, address);
        } else {
            let slots = &linked.slots[address as usize..][..linked.window];
            (slots[0].handler)(slots, registers, self, linked);
        }
    }

    #[inline(never)]
    fn step_and_count(&mut self, linked: &Linked, registers: &mut Registers, address: u32) {
        self.profile.iter_mut().for_each(|profile| profile.look(&linked.program, registers, address));
        linked.step(self, registers, address);
        self.profile.iter_mut().for_each(|profile| profile.record(address, self.exit));
    }

    #[inline(never)]
    fn run_to_pause(&mut self, linked: &Linked, registers: &mut Registers) -> Result<Pause, Breakdown> {
        loop {
            let address = match self.exit {
                Exit::WindowUsedUp(address) => address,
                Exit::OffersFull(address) => {
                    self.offers.make_room();
                    address
                }
                Exit::Narrow(address) => self.narrow(linked, registers, address)?,
                Exit::IsLegal(address) => self.answer_is_legal(linked, registers, address)?,
                Exit::Try(address) => self.begin_trial(linked, registers, address)?,
                Exit::Tried(address) => self.judge_trial(linked, registers, address)?,
                Exit::Refused => self.refuse_trial(linked, registers),
                Exit::TurnBegan(address) => {
                    self.put_histories_in_order(&linked.program, registers);
                    self.keep_turn_start(&registers[..linked.program.schema.initial.len()]);
                    address + 1
                }
                Exit::Paused(pause) => break Ok(pause),
                Exit::BrokeDown(breakdown) => break Err(breakdown),
            };
            self.advance(linked, registers, address);
        }
    }
}
