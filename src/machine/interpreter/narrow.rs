//! Withdraws the choices that `afterwards` and `must` rule out, playing ahead where they ask for it.

use super::control::{Breakdown, Goal, Progress, is_made_at_once};
use super::core::{AttemptCount, Core};
use super::linked::Linked;
use super::offers::{Choice, Offers};
use super::set::Registers;
use super::using_up::amount_at;
use crate::program::{Judging, NO_MOVE, Obligation, Op, Program, Site};
use model::{ClauseId, Decision, RefusalKind};

impl Core {
    /// Runs the `Narrow` at an address, and gives the address to go on from.
    pub(super) fn narrow(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        address: u32,
    ) -> Result<u32, Breakdown> {
        let program = &*linked.program;
        let site = program.site_at(self.header.resume);
        let is_only_choice = self.offers.total == 1 && program.code[address as usize + 1].op == Op::Decide;
        if is_only_choice && site.checks.is_empty() && !program.is_plain {
            return Ok(address + 1);
        }
        let judging = program.code[address as usize].small;
        let has_only_checks = site.obligations.is_empty() || judging != Judging::AtOnce as u16;
        if self.goal == Goal::Playout {
            self.trial.doubted = 0;
            if self.may_draw_to_judge() && amount_at(program, registers, address) > 0 {
                return self.use_up_at_random(linked, registers, address);
            }
            let may_put_off = self.may_draw_to_judge() && judging == Judging::ByTrialIfAnyPasses as u16;
            if may_put_off && self.any_passes(linked, registers)? {
                self.trial.doubted = self.offers.total;
                return Ok(address + 1);
            }
        } else if has_only_checks && !is_made_at_once(1, true, self.header.progress) {
            if self.is_skimming && self.depth == 0 && self.any_passes(linked, registers)? {
                self.unjudged = self.offers.total;
                return Ok(address + 1);
            }
            if let Some(sought) = self.sought.filter(|sought| sought.depth == self.depth && !program.is_plain) {
                return self.seek(linked, registers, site, sought.action).map(|()| address + 1);
            }
        }
        let is_obliged = self.withdraw_refused(linked, registers, site, site.obligations.len())?;
        Ok(if is_obliged { program.code[address as usize].wide } else { address + 1 })
    }

    /// Applies a site's checks, and its first so many obligations. Says whether one of those took hold.
    pub(super) fn withdraw_refused(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
        obligations: usize,
    ) -> Result<bool, Breakdown> {
        let program = &*linked.program;
        // Only the plain program says which check refused a choice. The other plays each choice once for them all.
        for checks in site.checks.chunks(if program.is_plain { 1 } else { usize::MAX }) {
            let blame = |_: &Self| (checks[0].0, RefusalKind::Afterwards);
            // One answer does for all the moves that write nothing which the checks read.
            let is_in_turn = self.header.progress != Progress::BetweenTurns;
            let (unchecked, mut as_it_is) = (&linked.footprint(self.header.resume).unchecked, None);
            self.keep_best(linked, registers, 1, blame, |core, registers, choice| {
                let is_unchecked = is_in_turn && unchecked.binary_search(&choice.1.offer(program).body).is_ok();
                let passes = match as_it_is.filter(|_| is_unchecked) {
                    Some(passes) => passes,
                    None => core.passes(linked, registers, choice, checks)?,
                };
                as_it_is = if is_unchecked { Some(passes) } else { as_it_is };
                Ok(passes.into())
            })?;
        }
        let mut is_obliged = false;
        for (number, obligation) in site.obligations.iter().enumerate().take(obligations) {
            if !program.is_plain && self.all_attempt_alike(program, obligation, number) {
                is_obliged = true;
                continue;
            }
            if !self.may_attempt(program, site, number) {
                continue;
            }
            let amount = if obligation.has_amount { self.amount_left(linked, registers, site, number)? } else { None };
            let enough = amount.unwrap_or(u32::MAX);
            let blame = |core: &Self| (core.blame(program, site, number), RefusalKind::Obligation);
            let tally = AttemptCount { obligation: number as u16, attempts: 0, enough, chain: site.chain };
            let outer = std::mem::replace(&mut self.tally, tally);
            let best = self.keep_best(linked, registers, 0, blame, |core, registers, choice| {
                core.attempts(linked, registers, site, choice)
            })?;
            self.tally = outer;
            if best > 0 && site.is_optional && !is_obliged {
                self.log_refusal(program, Decision::STOP, obligation.clause, RefusalKind::Obligation);
            }
            is_obliged |= best > 0;
        }
        Ok(is_obliged)
    }

    fn any_passes(&mut self, linked: &Linked, registers: &mut Registers) -> Result<bool, Breakdown> {
        for index in 0..self.offers.total {
            if self.allows(linked, registers, index)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Judges only enough of the choices to show whether any is legal, and whether any of one move is.
    fn seek(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
        action: u32,
    ) -> Result<(), Breakdown> {
        let (mut has_any, mut has_sought) = (false, false);
        let blame = |_: &Self| (site.clause, RefusalKind::Afterwards);
        let best = self.keep_best(linked, registers, 1, blame, |core, registers, choice| {
            let is_sought = action == NO_MOVE || u32::from(choice.1.offer(&linked.program).action.0) == action;
            if has_sought || (has_any && !is_sought) {
                return Ok(1);
            }
            let passes = core.passes(linked, registers, choice, &site.checks)?;
            (has_any, has_sought) = (has_any || passes, passes && is_sought);
            Ok(passes.into())
        });
        best.map(drop)
    }

    /// Withdraws each choice that is worth less than another, or less than `least`. Gives the best worth.
    /// What `worth` plays is undone.
    fn keep_best(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        least: u32,
        blame: impl Fn(&Self) -> (ClauseId, RefusalKind),
        mut worth: impl FnMut(&mut Self, &mut Registers, (&Offers, Choice)) -> Result<u32, Breakdown>,
    ) -> Result<u32, Breakdown> {
        let (program, mut weighed) = (&*linked.program, std::mem::take(&mut self.weighed));
        weighed.clear();
        let (fork, offers) = (self.fork(linked, registers)?, self.set_offers_aside(program));
        offers.try_each(|choice| {
            weighed.push((choice, worth(self, registers, (&offers, choice))?));
            self.rewind(registers, &fork);
            Ok(true)
        })?;
        self.bring_offers_back(offers);
        self.close(fork);
        let best = weighed.iter().map(|choice| choice.1).fold(least, u32::max);
        let (clause, kind) = if program.is_plain { blame(self) } else { (ClauseId(0), RefusalKind::Obligation) };
        for &(choice, _) in weighed.iter().filter(|choice| choice.1 < best) {
            if program.is_plain {
                self.log_refusal(program, self.offers.decision(program, choice), clause, kind);
            }
            self.offers.withdraw(choice);
        }
        if weighed.iter().any(|choice| choice.1 < best) {
            self.offers.recount();
        }
        self.weighed = weighed;
        Ok(best)
    }

    /// Whether there are choices, and it is plain without playing them that each attempts as much as the best.
    fn all_attempt_alike(&self, program: &Program, obligation: &Obligation, number: usize) -> bool {
        (self.offers.total == 1 || (self.offers.total > 1 && !obligation.most))
            && self.offers.filled().all(|choice| choice.offer(program).attempts >> number & 1 == 1)
    }

    /// Whether any choice attempts the obligation or could lead to it.
    fn may_attempt(&self, program: &Program, site: &Site<u32>, number: usize) -> bool {
        self.offers.filled().any(|choice| {
            let offer = choice.offer(program);
            offer.attempts >> number & 1 == 1 || site.obligations[number].looks_through(offer.action, false)
        })
    }

    /// The `must` to name in a refusal: the plain one if a choice attempts its action outright.
    fn blame(&self, program: &Program, site: &Site<u32>, number: usize) -> ClauseId {
        let obligation = &site.obligations[number];
        let is_outright = self.offers.filled().any(|choice| choice.offer(program).attempts >> number & 1 == 1);
        obligation.through.first().filter(|_| !is_outright).map_or(obligation.clause, |through| through.0)
    }
}
