//! The loop that starts the handlers, and does for them what is too large to copy into each.

use super::control::{Breakdown, Exit, Goal, Pause};
use super::core::Core;
use super::linked::Linked;
use super::set::Registers;

impl Core {
    pub(super) fn run(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        mut address: u32,
        goal: Goal,
    ) -> Result<Pause, Breakdown> {
        let outer_goal = std::mem::replace(&mut self.goal, goal);
        let result = loop {
            let from = address;
            if let Some(profile) = &mut self.profile {
                profile.look(&linked.program, registers, address);
                linked.step(self, registers, address);
            } else if let Some(shortcut) = linked.shortcut.get() {
                shortcut.advance(linked, self, registers, address);
            } else {
                let slots = &linked.slots[address as usize..][..linked.window];
                (slots[0].handler)(slots, registers, self, linked);
            }
            if let Some(profile) = &mut self.profile {
                profile.record(from, self.exit);
            }
            address = match self.exit {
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
        };
        self.goal = outer_goal;
        result
    }
}
