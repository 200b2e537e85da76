//! Gathering choices. A site with no loops holds its rows in hand, and stores them only if the interpreter needs them.

use super::builder::{Builder, Comparison, ONE, Scalar, Size, ZERO};
use super::calling::Surroundings;
use super::flow::Edge;
use super::path::OfferRow;
use super::places::{GOAL, KEPT_COUNT, RESUME, ROWS, TOTAL};
use super::translator::Translator;
use crate::interpreter::Goal;
use crate::interpreter::inside::HEAD;
use crate::program::Op;
use std::mem::offset_of;

pub const MOST_ROWS_IN_HAND: usize = 20;
/// Where the halves of a row's first two words are.
pub const BEFORE: i32 = 0;
pub const OFFER: i32 = 4;
pub const KEPT: i32 = 8;
const WEIGHT: i32 = 12;

impl Translator<'_> {
    pub fn ask(&mut self, address: u32) {
        let goal = self.read(GOAL);
        let stops = self.code.compare(goal, Comparison::UnsignedGreaterThanOrEqual, Scalar::Known(Goal::Trial as u64));
        self.stop_at_site_if(stops, address);
        self.expect_no_fleeting_marks(address);
        self.write_later(RESUME, Scalar::Known(address.into()));
        self.write_later(KEPT_COUNT, ZERO);
        self.clear_rows();
        let mut site = self.plan.gathering[address as usize].clone().into_iter().flatten().skip(1);
        if site.any(|inside| self.plan.is_loop_top[inside as usize] && self.plan.record(inside).runs > 0) {
            self.store_rows();
        }
    }

    pub fn clear_rows(&mut self) {
        self.write_later(ROWS, ZERO);
        self.write_later(TOTAL, ZERO);
        (self.path.rows, self.path.next_row) = (Some(Vec::new()), None);
    }

    /// Translates an instruction that adds to the offers; `None` for any other.
    pub fn gather(&mut self, address: u32) -> Option<()> {
        self.plan.gathering[address as usize].as_ref()?;
        let instruction = self.instruction(address);
        let cells = match instruction.op {
            Op::OfferOne => self.code.single(ZERO, self.width),
            Op::OfferBoth => self.joined(instruction.a, instruction.b, Builder::and),
            Op::OfferDifference => self.joined(instruction.a, instruction.b, Builder::without_early),
            Op::OfferShift => self.with_shifted(instruction, Builder::and),
            Op::OfferWords => [vec![self.number(instruction.a)], vec![ZERO; self.width - 1]].concat(),
            Op::KeepCell | Op::KeepNumber => {
                self.keep(address);
                return Some(());
            }
            Op::Weigh if self.instruction(address - 1).op.offers() => {
                self.weigh(instruction.a);
                return Some(());
            }
            _ => return None,
        };
        let (cells, before) = (self.code.only_if(self.is_running, &cells), self.read(TOTAL));
        let size = if instruction.op == Op::OfferOne { cells[0] } else { self.code.size(&cells) };
        let total = self.code.add(before, size);
        self.write_later(TOTAL, total);
        let is_kept_for = self.program.offers[instruction.wide as usize].kept > 0;
        let kept = if is_kept_for { self.read(KEPT_COUNT) } else { ZERO };
        let row = OfferRow { offer: instruction.wide, before, kept, cells };
        let most_rows = if self.is_wide() { 1 } else { MOST_ROWS_IN_HAND };
        match &mut self.path.rows {
            Some(rows) if rows.len() < most_rows => rows.push(row),
            _ => {
                self.store_rows();
                self.store_row(&row);
            }
        }
        Some(())
    }

    fn keep(&mut self, address: u32) {
        let instruction = self.instruction(address);
        let value =
            if instruction.op == Op::KeepCell { self.bit_of(instruction.a) } else { self.number(instruction.a) };
        if instruction.op == Op::KeepNumber {
            let raised = self.code.add(value, Scalar::Known(1 << 31));
            let is_too_large =
                self.code.compare(raised, Comparison::UnsignedGreaterThan, Scalar::Known(u32::MAX.into()));
            self.hand_over_if(is_too_large, address);
        }
        let (kept, count) = (self.around(offset_of!(Surroundings, kept)), self.read(KEPT_COUNT));
        let (place, count) = (self.code.row(kept, count, 4), self.code.add(count, ONE));
        self.code.store(Size::I32, place, 0, value);
        self.write_later(KEPT_COUNT, count);
    }

    /// It comes after its offer, so there is a row to weigh.
    fn weigh(&mut self, register: u16) {
        self.store_rows();
        let weight = self.number(register);
        let raised = self.code.most(weight, ONE);
        let bounded = self.code.least(raised, Scalar::Known(u32::MAX.into()));
        let (less_one, (base, words)) = (self.code.subtract(bounded, ONE), self.next_row());
        self.code.store(Size::U32, base, 8 * words as i32 - self.row_bytes() + WEIGHT, less_one);
    }

    pub fn store_rows(&mut self) {
        self.path.rows.take().iter().flatten().for_each(|row| self.store_row(row));
    }

    fn store_row(&mut self, row: &OfferRow) {
        let (base, words) = self.next_row();
        let start = 8 * words as i32;
        self.code.store(Size::U32, base, start + BEFORE, row.before);
        self.code.store(Size::U32, base, start + OFFER, Scalar::Known(row.offer.into()));
        self.code.store(Size::U64, base, start + KEPT, row.kept);
        self.code.store_set(base, words + HEAD, &row.cells);
        self.path.next_row = Some((base, words + HEAD + self.program.offer_width));
        let rows = self.read(ROWS);
        let rows = self.code.add(rows, ONE);
        self.write_later(ROWS, rows);
    }

    pub fn next_row(&mut self) -> (Scalar, usize) {
        let next = self.path.next_row.unwrap_or_else(|| {
            let (first, rows) = (self.around(offset_of!(Surroundings, rows)), self.read(ROWS));
            (self.code.row(first, rows, self.row_bytes() as usize), 0)
        });
        *self.path.next_row.insert(next)
    }

    pub fn row_bytes(&self) -> i32 {
        8 * (HEAD + self.program.offer_width) as i32
    }

    /// At the top of a loop that offers or keeps. Between two such checks the plan's room is enough.
    pub fn check_room(&mut self, address: u32) {
        let Some(site) = self.plan.gathering[address as usize].clone().filter(|site| site.start != address) else {
            return;
        };
        let loops_here = |&from: &u32| self.instruction(from).op.jumps() && self.instruction(from).wide == address;
        let end = (address..site.end).rfind(loops_here).unwrap_or(site.end - 1);
        let adds = |op: Op| op.offers() || matches!(op, Op::KeepCell | Op::KeepNumber);
        if !(address..=end).any(|inside| adds(self.instruction(inside).op)) {
            return;
        }
        let (rows, kept) = (self.read(ROWS), self.read(KEPT_COUNT));
        let words = self.code.multiply(rows, Scalar::Known((HEAD + self.program.offer_width) as u64));
        for (used, most) in
            [(words, offset_of!(Surroundings, most_row_words)), (kept, offset_of!(Surroundings, most_kept))]
        {
            let most = self.around(most);
            let is_full = self.code.compare(used, Comparison::UnsignedGreaterThan, most);
            self.hand_over_if(is_full, address);
        }
    }

    /// Where nothing was offered, the empty rows are dropped.
    pub fn jump_if_offers(&mut self, address: u32) -> Edge {
        let ([jump, onward], total) = (self.edges(address), self.read(TOTAL));
        let [some, none] = if self.instruction(address).small != 0 { [jump, onward] } else { [onward, jump] };
        let is_none_rarer = none.runs < some.runs;
        let is_rarer = self.code.is_zero(total, is_none_rarer);
        if is_none_rarer {
            self.branch_aside(address, is_rarer, none, Self::clear_rows);
            return some;
        }
        self.branch_aside(address, is_rarer, some, |_| {});
        self.clear_rows();
        none
    }
}
