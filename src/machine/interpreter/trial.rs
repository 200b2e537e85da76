//! A playout's way with `afterwards`: it plays a drawn choice in earnest, and goes back only if that is refused.
//!
//! The first that passes, of choices that are drawn evenly, is an even draw of those that would. Native code begins
//! and confirms a trial as these do, and leaves the rest to them.

use super::control::{Breakdown, DECISION_FUEL, Goal, Progress, Trouble, is_made_at_once};
use super::core::Core;
use super::linked::Linked;
use super::look_ahead::copy_words;
use super::set::Registers;

/// Above this many choices, numbering them again after each refusal would cost more than judging them all.
pub const MOST_TRIED_AT_RANDOM: u32 = 10_000;

impl Core {
    /// Whether a playout may judge the choices on offer one at a time, as it draws them.
    #[inline(always)]
    pub(super) fn may_draw_to_judge(&self) -> bool {
        self.offers.total <= MOST_TRIED_AT_RANDOM && self.header.progress != Progress::BetweenTurns
    }

    /// Runs the `Decide` at an address, and gives the address to go on from.
    pub(super) fn begin_trial(
        &mut self,
        linked: &Linked,
        registers: &Registers,
        address: u32,
    ) -> Result<u32, Breakdown> {
        self.fuel -= DECISION_FUEL;
        if self.fuel < 0 {
            return Err(Breakdown { trouble: Trouble::Endless, address });
        }
        let (trial, total, progress) = (&mut self.trial, self.offers.total, self.header.progress);
        (trial.index, trial.decide) = (self.random.below(total), address);
        (trial.progress, trial.decisions) = (progress, self.decisions);
        self.decisions += u64::from(!is_made_at_once(total, true, progress));
        self.chosen = trial.index;
        if trial.index < trial.doubted {
            let footprint = linked.footprint(self.header.resume);
            for span in &footprint.spans {
                copy_words(&mut trial.registers[span.clone()], &registers[span.clone()]);
            }
            if !footprint.is_in_registers {
                trial.rotation = self.header.rotation;
                trial.calls.0.clone_from(&self.calls.0);
            }
            trial.confirmer = linked.program.code[address as usize].small;
            (self.goal, self.digests.noted) = (Goal::Trial, 0);
        }
        Ok(linked.take_address())
    }

    /// The move has come to a site, a turn or the end, with no `Confirm` on its way. Gives the address to go on from.
    pub(super) fn judge_trial(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        address: u32,
    ) -> Result<u32, Breakdown> {
        let checks = &linked.program.site_at(self.header.resume).checks;
        if !self.without_trace(linked, registers, |core, registers| core.all_hold(linked, registers, checks))? {
            return Ok(self.refuse_trial(linked, registers));
        }
        self.goal = Goal::Playout;
        Ok(address)
    }

    /// Goes back, and gives the address at which another choice is drawn.
    pub(super) fn refuse_trial(&mut self, linked: &Linked, registers: &mut Registers) -> u32 {
        let (trial, footprint) = (&mut self.trial, linked.footprint(self.header.resume));
        for span in &footprint.spans {
            copy_words(&mut registers[span.clone()], &trial.registers[span.clone()]);
        }
        if !footprint.is_in_registers {
            self.header.rotation = trial.rotation;
            self.calls.0.clone_from(&trial.calls.0);
        }
        self.digests.undo_to(0, registers);
        (self.header.progress, self.decisions, self.goal) = (trial.progress, trial.decisions, Goal::Playout);
        self.offers.withdraw_and_renumber(self.offers.locate(trial.index));
        trial.doubted -= 1;
        trial.decide
    }
}
