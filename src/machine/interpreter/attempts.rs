//! Searches a chain for the attempts that an obligation wants.

use super::control::{Breakdown, Goal, Pause};
use super::core::Core;
use super::linked::Linked;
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
    /// No line can do better than this.
    enough: u32,
    visited: FxHashSet<SearchedState>,
}

#[derive(PartialEq, Eq, Hash)]
struct SearchedState {
    address: u32,
    attempts: u32,
    words: Box<[u64]>,
}

impl Core {
    /// Within a fork, with the tally at 0: how many attempts a choice leads to in its chain. Unless the most are wanted,
    /// it stops at one.
    pub(super) fn attempts(
        &mut self,
        linked: &Linked,
        registers: &mut Registers,
        site: &Site<u32>,
        number: usize,
        enough: u32,
        index: u32,
    ) -> Result<u32, Breakdown> {
        let (obligation, offer) = (&site.obligations[number], self.offers.offer_at(&linked.program, index));
        if offer.attempts >> number & 1 == 0 && !obligation.looks_through(offer.action, false) {
            return Ok(0);
        }
        let mut search = AttemptSearch { linked, site, obligation, number, enough, visited: FxHashSet::default() };
        search.follow(self, registers, index, offer.attempts >> number & 1, 0)
    }
}

impl AttemptSearch<'_> {
    /// The attempts of the best line that goes on with a choice. `own` is 1 if its guard shows an attempt, and `foreseen`
    /// counts the moves before it whose guards did: such a move counts even if a handler replaces it.
    fn follow(
        &mut self,
        core: &mut Core,
        registers: &mut Registers,
        index: u32,
        own: u32,
        foreseen: u32,
    ) -> Result<u32, Breakdown> {
        if own == 1 && !self.obligation.most {
            return Ok(1);
        }
        let (pause, foreseen) = (core.play_ahead(self.linked, registers, index)?, foreseen + own);
        if core.tally.attempts >= self.enough {
            return Ok(self.enough);
        }
        let outer = core.set_offers_aside(&self.linked.program);
        let goes_on = self.gather_next(core, registers, pause)? && core.offers.total > 0;
        let mut best = match self.obligation.is_weighed {
            true => core.tally.attempts.saturating_add(u32::from(foreseen > 0 || core.tally.attempts > 0)),
            false => foreseen.max(core.tally.attempts),
        };
        if goes_on && (own == 1 || core.depth < DEPTH_OF_CIRCLES || self.is_new(core, registers, best)) {
            best = self.follow_each(core, registers, foreseen, best)?;
        }
        core.bring_offers_back(outer);
        Ok(best)
    }

    fn follow_each(
        &mut self,
        core: &mut Core,
        registers: &mut Registers,
        foreseen: u32,
        mut best: u32,
    ) -> Result<u32, Breakdown> {
        let program = &*self.linked.program;
        let is_leg = program.site_at(core.header.resume).chain == self.site.chain;
        let fork = core.fork(self.linked, registers)?;
        for index in 0..core.offers.total {
            let offer = core.offers.offer_at(program, index);
            let own = offer.attempts >> self.number & 1;
            if !is_leg || own == 1 || self.obligation.looks_through(offer.action, true) {
                best = best.max(self.follow(core, registers, index, own, foreseen)?);
                core.rewind(registers, &fork);
            }
            if (best > 0 && !self.obligation.most) || best >= self.enough {
                break;
            }
        }
        core.close(fork);
        Ok(best)
    }

    /// Gathers the choices of the player's next decision in this chain, and says whether there is one.
    #[inline(always)]
    fn gather_next(&self, core: &mut Core, registers: &mut Registers, mut pause: Pause) -> Result<bool, Breakdown> {
        while pause == Pause::Ask {
            let (next, past_ask) = (self.linked.program.site_at(core.header.resume), core.header.resume + 1);
            if next.chain == self.site.chain && next.continues_chain {
                core.run(self.linked, registers, past_ask, Goal::Offers)?;
                if self.number > 0 || !next.checks.is_empty() {
                    core.withdraw_refused(self.linked, registers, next, self.number)?;
                }
                return Ok(true);
            }
            if next.chain == self.site.chain || !next.is_inside_move || next.player != self.site.player {
                return Ok(false);
            }
            pause = core.run(self.linked, registers, past_ask, Goal::Choices)?;
        }
        Ok(pause == Pause::Decision)
    }

    /// Moves that attempt nothing may lead back to where they began.
    #[cold]
    fn is_new(&mut self, core: &Core, registers: &Registers, attempts: u32) -> bool {
        let words = core.paused_words(&self.linked.program, registers);
        self.visited.insert(SearchedState { address: core.header.resume, attempts, words })
    }
}
