//! The turns and the players' decisions of a playout. In any other run they are the interpreter's.

use super::builder::{Comparison, ONE, Scalar, Truth, ZERO};
use super::flow::Edge;
use super::path::WordPlace;
use super::places::{DECISIONS, FUEL_LEFT, GOAL, LAST_TURN, PHASE, PROGRESS};
use super::places::{RANDOM_HIGH, RANDOM_LOW, RESUME, TOTAL, TURN, TURNS};
use super::translator::Translator;
use crate::interpreter::inside::DECISION_FUEL;
use crate::interpreter::{FUEL, Goal, Progress};

/// That of [`Random`](model::Random)'s generator.
const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

impl Translator<'_> {
    pub fn turn(&mut self, address: u32) {
        self.need_playout(address);
        let is_idle = self.is(PROGRESS, Comparison::UnsignedLessThanOrEqual, Progress::Begun as u64);
        self.hand_over_if(is_idle, address);
        let (turns, last_turn) = (self.read(TURNS), self.read(LAST_TURN));
        let turns = self.code.add(turns, ONE);
        let is_last = self.code.compare(turns, Comparison::UnsignedGreaterThanOrEqual, last_turn);
        self.hand_over_if(is_last, address);
        let instruction = self.instruction(address);
        self.write_now(TURNS, turns);
        self.write_now(TURN, Scalar::Known(instruction.small.into()));
        if !self.program.schema.setup_turns.is_empty() {
            self.write_now(PHASE, Scalar::Known(instruction.wide.into()));
        }
        self.write_later(RESUME, Scalar::Known(address.into()));
        self.write_later(FUEL_LEFT, Scalar::Known(FUEL as u64));
        self.write_later(PROGRESS, Scalar::Known(Progress::Begun as u64));
    }

    pub fn decide(&mut self, address: u32) {
        self.need_playout(address);
        let (nothing, total) = (self.instruction(address).wide, self.read(TOTAL));
        let runs = self.plan.record(nothing).runs.min(self.plan.record(address).runs);
        let runs = if self.plan.ways_in[nothing as usize] == 1 { runs } else { runs / 2 };
        let has_none = self.code.is_zero(total, true);
        self.branch_aside(address, has_none, Edge { to: nothing, runs }, Self::clear_rows);
        let is_between_turns = self.is(PROGRESS, Comparison::Equal, Progress::BetweenTurns as u64);
        self.hand_over_if(is_between_turns, address);
        self.spend(DECISION_FUEL, address);
        let is_tried = self.save_for_trial(address);

        let is_first = self.is(PROGRESS, Comparison::NotEqual, Progress::PlayerHasDecided as u64);
        let has_several = self.code.compare(total, Comparison::NotEqual, ONE);
        let is_asked = self.code.either(is_first, has_several);
        let (decisions, asked) = (self.read(DECISIONS), self.code.number(is_asked));
        let decisions = self.code.add(decisions, asked);
        self.write_now(DECISIONS, decisions);
        self.write_later(PROGRESS, Scalar::Known(Progress::PlayerHasDecided as u64));

        let index = self.random_below(total);
        if is_tried {
            let rows = self.path.rows.clone();
            self.store_rows();
            self.begin_trial(index);
            self.path.rows = rows;
        }
        self.take_choice(address, index);
    }

    pub fn need_playout(&mut self, address: u32) {
        let is_other = self.is(GOAL, Comparison::NotEqual, Goal::Playout as u64);
        self.hand_over_if(is_other, address);
        self.know(GOAL, Scalar::Known(Goal::Playout as u64));
    }

    pub fn is(&mut self, place: WordPlace, comparison: Comparison, number: u64) -> Truth {
        let word = self.read(place);
        self.code.compare(word, comparison, Scalar::Known(number))
    }

    pub fn random_below(&mut self, bound: Scalar) -> Scalar {
        let (low, high, code) = (self.read(RANDOM_LOW), self.read(RANDOM_HIGH), &mut self.code);
        let [factor_low, factor_high] = [0, 64].map(|shift| Scalar::Known((MULTIPLIER >> shift) as u64));
        let parts =
            [code.multiply_high(low, factor_low), code.multiply(low, factor_high), code.multiply(high, factor_low)];
        let (low, high) =
            (code.multiply(low, factor_low), parts.into_iter().fold(ZERO, |sum, part| code.add(sum, part)));
        let (folded, turn) = (code.xor(low, high), code.shift_right(high, Scalar::Known(58)));
        let bits = code.rotate_right(folded, turn);
        self.write_now(RANDOM_LOW, low);
        self.write_now(RANDOM_HIGH, high);
        self.code.multiply_high(bits, bound)
    }
}
