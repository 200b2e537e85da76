//! Searches a chain for the attempts that an obligation wants.

use super::control::{Breakdown, Goal, Pause};
use super::core::Core;
use super::linked::Linked;
use super::offers::{Choice, Offers};
use super::set::Registers;
use crate::program::{Obligation, Site};
use rustc_hash::FxHashSet;

/// Most lines are shorter than this, and are spared the cost of watching for circles.
const DEPTH_OF_CIRCLES: u32 = 6;

struct AttemptSearch<'a> {
    linked: &'a Linked,
    site: &'a Site<u32>,
    obligation: &'a Obligation,
    /// The obligation's place among the site's.
    number: usize,
    visited: Option<FxHashSet<SearchedState>>,
}

#[derive(PartialEq, Eq, Hash)]
struct SearchedState {
    address: u32,
    attempts: u32,
    words: Box<[u64]>,
}

impl Core {
    /// Within a fork, with a fresh tally: how many attempts a choice leads to in its chain. Unless the most are wanted,
    /// it stops at one.
    #[inline]
    pub(super) fn attempts(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
        choice: (&Offers, Choice),
    ) -> Result<u32, Breakdown> {
        let (number, offer) = (usize::from(self.tally.obligation), choice.1.offer(&linked.program));
        let obligation = &site.obligations[number];
        if offer.attempts >> number & 1 == 0 && !obligation.looks_through(offer.action, false) {
            return Ok(0);
        }
        AttemptSearch { linked, site, obligation, number, visited: None }.follow(self, registers, choice, 0)
    }
}

impl AttemptSearch<'_> {
    /// The attempts of the best line that goes on with a choice. `foreseen` counts the moves before it whose guards
    /// showed an attempt: such a move counts even if a handler replaces it.
    fn follow(
        &mut self,
        core: &mut Core,
        registers: &mut Registers,
        choice: (&Offers, Choice),
        foreseen: u32,
    ) -> Result<u32, Breakdown> {
        let own = choice.1.offer(&self.linked.program).attempts >> self.number & 1;
        if own == 1 && !self.obligation.most {
            return Ok(1);
        }
        let (pause, foreseen) = (core.play_ahead(self.linked, registers, choice, Goal::Leg)?, foreseen + own);
        if core.tally.attempts >= core.tally.enough {
            return Ok(core.tally.enough);
        }
        let goes_on = self.gather_next(core, registers, pause)? && core.offers.total > 0;
        let best = match self.obligation.is_weighed {
            true => core.tally.attempts.saturating_add(u32::from(foreseen > 0 || core.tally.attempts > 0)),
            false => foreseen.max(core.tally.attempts),
        };
        if goes_on && (own == 1 || core.depth < DEPTH_OF_CIRCLES || self.is_new(core, registers, best)) {
            return self.follow_each(core, registers, foreseen, best);
        }
        Ok(best)
    }

    #[inline(never)]
    fn follow_each(
        &mut self,
        core: &mut Core,
        registers: &mut Registers,
        foreseen: u32,
        mut best: u32,
    ) -> Result<u32, Breakdown> {
        let (linked, program, enough) = (self.linked, &*self.linked.program, core.tally.enough);
        let is_leg = program.site_at(core.header.resume).chain == self.site.chain;
        let offers = core.set_offers_aside(program);
        // An earlier fork undoes all of a line, so an only choice needs none of its own.
        let fork =
            if offers.total > 1 { Some(core.fork(linked, registers)?) } else { core.go_deeper().map(|()| None)? };
        offers.try_each(|choice| {
            let offer = choice.offer(program);
            if !is_leg || offer.attempts >> self.number & 1 == 1 || self.obligation.looks_through(offer.action, true) {
                best = best.max(self.follow(core, registers, (&offers, choice), foreseen)?);
                fork.iter().for_each(|fork| core.rewind(registers, fork));
            }
            Ok((best == 0 || self.obligation.most) && best < enough)
        })?;
        match fork {
            Some(fork) => core.close(fork),
            None => core.depth -= 1,
        }
        core.bring_offers_back(offers);
        Ok(best)
    }

    /// Gathers the choices of the player's next decision in this chain, and says whether there is one.
    #[inline(always)]
    fn gather_next(&self, core: &mut Core, registers: &mut Registers, mut pause: Pause) -> Result<bool, Breakdown> {
        let mut is_leg = pause == Pause::Decision;
        while pause == Pause::Ask {
            let (next, past_ask) = (self.linked.program.site_at(core.header.resume), core.header.resume + 1);
            is_leg = next.chain == self.site.chain;
            let is_followed =
                if is_leg { next.continues_chain } else { next.is_inside_move && next.player == self.site.player };
            if !is_followed {
                return Ok(false);
            }
            pause = core.run(self.linked, registers, past_ask, if is_leg { Goal::Offers } else { Goal::Choices })?;
        }
        if is_leg && pause == Pause::Decision && core.offers.total > 0 {
            let next = self.linked.program.site_at(core.header.resume);
            if self.number > 0 || !next.checks.is_empty() {
                core.withdraw_refused(self.linked, registers, next, self.number)?;
            }
        }
        Ok(pause == Pause::Decision)
    }

    /// Moves that attempt nothing may lead back to where they began.
    #[cold]
    fn is_new(&mut self, core: &Core, registers: &Registers, attempts: u32) -> bool {
        let words = core.paused_words(&self.linked.program, registers);
        self.visited.get_or_insert_default().insert(SearchedState { address: core.header.resume, attempts, words })
    }
}
