//! How many words of its sets each instruction works on.
//!
//! Every set has the board's width in the registers. But most sets on a stacked board are of the tops of stacks, which
//! lie in the first word or two. The compiler gives those registers whose later words stay blank, so an instruction on
//! them can run as it would on a narrow board.

use super::{Instruction, Op, Operand, Program, Source};
use model::board::ones;

/// The narrowest width that holds all of a set's bits.
pub fn extent(words: &[u64]) -> usize {
    words.iter().rposition(|&word| word != 0).map_or(1, |last| (last + 1).next_power_of_two())
}

/// The narrowest width that holds the bits which a shift brings into the first `words` of its mask.
pub fn extent_of_sources(mask: &[u64], words: usize, amount: u16) -> usize {
    let bits = 64 * mask.len();
    let last = ones(&mask[..words]).map(|bit| (bit + bits - usize::from(amount)) % bits).max();
    (last.unwrap_or(0) / 64 + 1).next_power_of_two()
}

impl Program {
    /// Whether a register is a word of a set, or a constant, that is always 0.
    pub fn is_blank(&self, register: u16) -> bool {
        match usize::from(register).checked_sub(self.changing) {
            Some(constant) => self.constants[constant] == 0,
            None => self.blanks[usize::from(register)],
        }
    }

    /// The narrowest width at which an instruction does what it would at the board's.
    pub fn width_of(&self, instruction: Instruction<u16>) -> usize {
        let (Instruction { op, to, a, b, c, .. }, full) = (instruction, self.board.width);
        if self.flat_width == full {
            return full;
        }
        let extent = |register| self.extent_of(register);
        match op {
            Op::Union | Op::Difference | Op::ExclusiveUnion if to == a => extent(to).min(extent(b)),
            Op::CopySet | Op::Intersection | Op::Union | Op::Difference | Op::ExclusiveUnion => extent(to),
            Op::SelectSet | Op::Next => extent(to),
            Op::Shift | Op::ShiftAnd | Op::ShiftOr | Op::LessShift => self.width_of_shift(instruction, extent(to)),
            Op::Meets | Op::CountBoth | Op::JumpIfMeets => extent(a).min(extent(b)),
            Op::KeepIfMeets => extent(to).max(extent(b).min(extent(c))),
            Op::JumpIfOutside | Op::Lookup | Op::Put => extent(a),
            Op::Map | Op::Follow => extent(to).max(extent(a)),
            Op::Run | Op::Past | Op::Sight | Op::Flood if extent(to) <= self.flat_width => self.flat_width,
            Op::Distance if extent(a).max(extent(b)) <= self.flat_width => self.flat_width,
            Op::Lines => self.flat_width,
            // It finds its own way about the registers.
            Op::Restack => 1,
            _ if op.offers() || op == Op::KeepCell => self.offer_width,
            _ if op.reads().iter().copied().chain(op.gives()).all(|it| it == Operand::Number) => self.offer_width,
            _ => full,
        }
    }

    /// The narrowest width that holds every cell that is offered, kept for an offer or delivered by one.
    pub fn least_offer_width(&self) -> usize {
        if self.flat_width == self.board.width {
            return self.board.width;
        }
        let needed = |&instruction: &Instruction<u16>| {
            let Instruction { op, a, b, c, .. } = instruction;
            match op {
                Op::OfferOne | Op::OfferWords => 1,
                Op::OfferBoth => self.extent_of(a).min(self.extent_of(b)),
                Op::OfferDifference | Op::KeepCell => self.extent_of(a),
                Op::OfferShift => self.width_of_shift(instruction, self.extent_of(b).min(self.extent_of(c))),
                _ if op.offers() => self.board.width,
                _ => 1,
            }
        };
        let deliveries = self.offers.iter().flat_map(|offer| &offer.deliveries);
        let cells = deliveries.filter(|(source, _)| matches!(source, Source::Picked(_) | Source::KeptCell { .. }));
        self.code.iter().map(needed).chain(cells.map(|&(_, register)| self.extent_of(register))).fold(1, usize::max)
    }

    fn extent_of(&self, set: u16) -> usize {
        let last = (0..self.board.width as u16).rfind(|word| !self.is_blank(set + word));
        (usize::from(last.unwrap_or(0)) + 1).next_power_of_two()
    }

    fn width_of_shift(&self, Instruction { c, small, .. }: Instruction<u16>, words: usize) -> usize {
        let mask = &self.constants[usize::from(c) - self.changing..][..self.board.width];
        words.max(extent_of_sources(mask, words, small))
    }
}
