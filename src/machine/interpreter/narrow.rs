//! Withdraws the choices that `afterwards` and `must` rule out, playing ahead where they ask for it.

use super::control::{Breakdown, Goal, is_made_at_once};
use super::core::Core;
use super::linked::Linked;
use super::look_ahead::CheckOutcome;
use super::offers::Choice;
use super::set::Registers;
use crate::program::{Obligation, Op, Program, Site};
use model::{ClauseId, Decision, RefusalKind};

/// Above this many choices, numbering them again after each refusal would cost more than judging them all.
const MOST_TRIED_AT_RANDOM: u32 = 10_000;

const TRIES_TO_USE_ALL: usize = 2;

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
        let picks_next = self.goal == Goal::Playout && program.code[address as usize + 1].op == Op::Decide;
        if picks_next
            && site.obligations.is_empty()
            && site.player.is_some()
            && self.offers.total <= MOST_TRIED_AT_RANDOM
            && !is_made_at_once(1, true, self.header.progress)
        {
            let verdict = self.keep_one_at_random(linked, registers, site)?;
            return Ok(if verdict == CheckOutcome::Played { self.header.resume } else { address + 1 });
        }
        if picks_next && self.keep_one_that_uses_all(linked, registers, site)? {
            return Ok(address + 1);
        }
        if self.is_skimming
            && self.goal != Goal::Playout
            && self.depth == 0
            && site.obligations.is_empty()
            && !is_made_at_once(1, site.player.is_some(), self.header.progress)
        {
            for index in 0..self.offers.total {
                if self.passes(linked, registers, self.offers.locate(index), &site.checks)? == 1 {
                    self.unjudged = self.offers.total;
                    return Ok(address + 1);
                }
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
            self.keep_best(program, 1, blame, |core, choice| core.passes(linked, registers, choice, checks))?;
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
            let enough = self.amount_left(linked, registers, site, number)?.unwrap_or(u32::MAX);
            let blame = |core: &Self| (core.blame(program, site, number), RefusalKind::Obligation);
            let best = self.keep_best(program, 0, blame, |core, choice| {
                core.attempts(linked, registers, site, number, enough, choice)
            })?;
            if best > 0 && site.is_optional && !is_obliged {
                self.log_refusal(program, Decision::STOP, obligation.clause, RefusalKind::Obligation);
            }
            is_obliged |= best > 0;
        }
        Ok(is_obliged)
    }

    /// A playout needs only one legal choice. The first that passes, of choices drawn evenly, is an even draw of those.
    fn keep_one_at_random(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
    ) -> Result<CheckOutcome, Breakdown> {
        while self.offers.total > 0 {
            let choice = self.offers.locate(self.random.below(self.offers.total));
            let verdict = self.play_if_it_passes(linked, registers, choice, &site.checks)?;
            if verdict == CheckOutcome::Played {
                return Ok(verdict);
            }
            if verdict == CheckOutcome::Passes {
                self.keep_only(&linked.program, choice);
                return Ok(verdict);
            }
            self.offers.withdraw_and_renumber(choice);
        }
        Ok(CheckOutcome::Fails)
    }

    /// In a playout: a choice that uses up the whole amount is as good as any, so the others need not be searched.
    fn keep_one_that_uses_all(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
    ) -> Result<bool, Breakdown> {
        let is_only_rule = site.checks.is_empty() && site.obligations.len() == 1 && !site.is_optional;
        let amount = if is_only_rule { self.amount_left(linked, registers, site, 0)? } else { None };
        let Some(amount) = amount.filter(|&amount| amount > 0) else { return Ok(false) };
        for _ in 0..TRIES_TO_USE_ALL {
            let choice = self.offers.locate(self.random.below(self.offers.total));
            if self.attempts(linked, registers, site, 0, amount, choice)? >= amount {
                self.decisions += u64::from(self.offers.total > 1 && is_made_at_once(1, true, self.header.progress));
                self.keep_only(&linked.program, choice);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn keep_only(&mut self, program: &Program, choice: Choice) {
        let mut one = self.spare_offers(program);
        one.copy_one(&self.offers, choice, program);
        self.spare_offers.push(std::mem::replace(&mut self.offers, one));
    }

    /// 1 if the checks all hold after a choice, and otherwise 0.
    pub(super) fn passes(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        choice: Choice,
        checks: &[(ClauseId, u32)],
    ) -> Result<u32, Breakdown> {
        self.look_ahead(linked, registers, choice, |core, registers, _| {
            core.all_hold(linked, registers, checks).map(u32::from)
        })
    }

    /// Withdraws each choice that is worth less than another, or less than `least`. Gives the best worth.
    fn keep_best(
        &mut self,
        program: &Program,
        least: u32,
        blame: impl Fn(&Self) -> (ClauseId, RefusalKind),
        mut worth: impl FnMut(&mut Self, Choice) -> Result<u32, Breakdown>,
    ) -> Result<u32, Breakdown> {
        let mut weighed = std::mem::take(&mut self.weighed);
        weighed.clear();
        self.offers.list_into(&mut weighed);
        for (choice, its_worth) in &mut weighed {
            *its_worth = worth(self, *choice)?;
        }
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
