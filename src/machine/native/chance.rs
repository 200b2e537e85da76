//! Chance's decisions in a playout.

use super::builder::{Comparison, ONE, Scalar};
use super::flow::Edge;
use super::places::{DECISIONS, PROGRESS, RANDOM_HIGH, RANDOM_LOW, TOTAL};
use super::translator::Translator;
use crate::interpreter::Progress;
use crate::interpreter::inside::{Core, DECISION_FUEL};
use crate::program::Op;

extern "C" fn draw_by_weight(core: &mut Core) -> u64 {
    if core.offers.total == 1 { 0 } else { core.offers.draw_by_weight(&mut core.random).into() }
}

impl Translator<'_> {
    pub fn draw(&mut self, address: u32) {
        self.need_playout(address);
        let (nothing, total) = (self.instruction(address).wide, self.read(TOTAL));
        let runs = self.plan.record(nothing).runs.min(self.plan.record(address).runs) / 4;
        let has_none = self.code.is_zero(total, true);
        self.branch_aside(address, has_none, Edge { to: nothing, runs }, Self::clear_rows);
        self.spend(DECISION_FUEL, address);

        // An only choice is made at once: it takes no number from the generator, and is no decision.
        let has_several = self.code.compare(total, Comparison::NotEqual, ONE);
        let (decisions, progress, asked) = (self.read(DECISIONS), self.read(PROGRESS), self.code.number(has_several));
        let decisions = self.code.add(decisions, asked);
        self.write_now(DECISIONS, decisions);
        let is_first = self.code.compare(progress, Comparison::Equal, Scalar::Known(Progress::Begun as u64));
        let is_first = self.code.both(is_first, has_several);
        let progress = self.code.select(is_first, Scalar::Known(Progress::ChanceHasDecided as u64), progress);
        self.write_later(PROGRESS, progress);

        let mut site = self.plan.gathering[address as usize].clone().into_iter().flatten();
        // A row that is weighed is stored at once.
        let index = if self.path.rows.is_none() && site.any(|inside| self.instruction(inside).op == Op::Weigh) {
            self.store_all(address);
            self.let_go_of_stored();
            self.forget(|place| [RANDOM_LOW, RANDOM_HIGH].contains(&place));
            self.code.call(draw_by_weight as *const () as u64, &[self.core])
        } else {
            let before = [RANDOM_LOW, RANDOM_HIGH].map(|half| (half, self.read(half)));
            let index = self.random_below(total);
            for (half, before) in before {
                let after = self.read(half);
                let word = self.code.select(has_several, after, before);
                self.write_now(half, word);
            }
            index
        };
        self.take_choice(address, index);
    }
}
