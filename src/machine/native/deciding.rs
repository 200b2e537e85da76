//! The turns and the players' decisions of a playout. In any other run they are the interpreter's.

use super::builder::{Comparison, ONE, Scalar, Size, Truth, ZERO};
use super::calling::Surroundings;
use super::flow::Edge;
use super::offering::{BEFORE, KEPT, OFFER};
use super::path::{OfferRow, WordPlace};
use super::places::{DECISIONS, FUEL_LEFT, GOAL, KEPT_COUNT, LAST_TURN, PHASE, PROGRESS};
use super::places::{RANDOM_HIGH, RANDOM_LOW, RESUME, ROWS, TOTAL, TURN, TURNS};
use super::plan::SPARE_ROWS;
use super::translator::Translator;
use crate::interpreter::inside::{DECISION_FUEL, HEAD};
use crate::interpreter::{FUEL, Goal, Progress};
use std::mem::offset_of;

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
        self.write_now(PHASE, Scalar::Known(instruction.wide.into()));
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
        let rows = self.path.rows.clone();
        if is_tried {
            self.store_rows();
            self.begin_trial(index);
        }
        self.path.rows = None;
        let (row, offers) = match rows.filter(|rows| !rows.is_empty()) {
            Some(rows) => {
                let offers = rows
                    .iter()
                    .filter_map(|row| if let Scalar::Known(offer) = row.offer { Some(offer as u32) } else { None });
                (self.row_in_hand(&rows, index), offers.collect())
            }
            None => (self.stored_row(index), self.offers_of_site(address)),
        };
        // Nothing but a refusal reads the offers again before the next `Ask` clears them.
        self.forget(|place| !is_tried && [ROWS, TOTAL, KEPT_COUNT].contains(&place));
        self.deliver(address, &row, index, &offers);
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

    fn random_below(&mut self, bound: Scalar) -> Scalar {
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

    /// The last row that has no more than `index` choices before it.
    fn row_in_hand(&mut self, rows: &[OfferRow], index: Scalar) -> OfferRow {
        let [_, _, ..] = rows else { return rows[0].clone() };
        let (earlier, later) = rows.split_at(rows.len() / 2);
        let (earlier, found) = (self.row_in_hand(earlier, index), self.row_in_hand(later, index));
        let is_later = self.code.compare(later[0].before, Comparison::UnsignedLessThanOrEqual, index);
        OfferRow {
            offer: self.code.select(is_later, found.offer, earlier.offer),
            before: self.code.select(is_later, found.before, earlier.before),
            kept: self.code.select(is_later, found.kept, earlier.kept),
            cells: self.code.select_set(is_later, &found.cells, &earlier.cells),
        }
    }

    /// Looks at every fourth row and then at three more, so that the number of rounds seldom changes.
    fn stored_row(&mut self, index: Scalar) -> OfferRow {
        let ((base, words), bytes) = (self.next_row(), self.row_bytes());
        let (first, width, code) = (self.around(offset_of!(Surroundings, rows)), self.width, &mut self.code);
        let end = code.add(base, Scalar::Known(8 * words as u64));
        (0..SPARE_ROWS as i32)
            .for_each(|spare| code.store(Size::U32, end, spare * bytes + BEFORE, Scalar::Known(u32::MAX.into())));
        let stride = Scalar::Known((SPARE_ROWS as u64 + 1) * bytes as u64);
        let second = code.add(first, stride);
        let group = code.repeat(
            &[first, second],
            |code, words| code.compare(words[1], Comparison::UnsignedLessThan, end),
            |code, words| {
                let before = code.load(Size::U32, words[1], BEFORE);
                let is_reached = code.compare(before, Comparison::UnsignedLessThanOrEqual, index);
                vec![code.select(is_reached, words[1], words[0]), code.add(words[1], stride)]
            },
        )[0];
        let found = (1..=SPARE_ROWS as i32).fold(group, |found, later| {
            let (before, row) = (
                code.load(Size::U32, group, later * bytes + BEFORE),
                code.add(group, Scalar::Known((later * bytes) as u64)),
            );
            let is_reached = code.compare(before, Comparison::UnsignedLessThanOrEqual, index);
            code.select(is_reached, row, found)
        });
        let [offer, before, kept] = [OFFER, BEFORE, KEPT].map(|field| code.load(Size::U32, found, field));
        OfferRow { offer, before, kept, cells: code.load_set(found, HEAD, width) }
    }

    fn offers_of_site(&self, address: u32) -> Vec<u32> {
        let site = self.plan.gathering[address as usize].clone().into_iter().flatten();
        site.map(|inside| self.instruction(inside)).filter(|line| line.op.offers()).map(|line| line.wide).collect()
    }
}
