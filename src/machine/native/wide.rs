//! Sets that are too wide to have in hand. Their words go from memory to memory, one at a time.

use super::builder::{Builder, Comparison, ONE, Scalar, Size, Truth, ZERO};
use super::path::WordPlace;
use super::translator::Translator;
use crate::program::{Instruction, Op};

pub const WIDEST_IN_HAND: usize = 8;

type Join<'a> = fn(&mut Builder<'a>, Scalar, Scalar) -> Scalar;

impl<'a> Translator<'a> {
    pub fn is_wide(&self) -> bool {
        self.width > WIDEST_IN_HAND
    }

    /// Translates an instruction that changes sets word by word. `None`, with nothing done, for any other.
    pub fn wide_work(&mut self, instruction: Instruction<u16>) -> Option<()> {
        let Instruction { op, to, a, b, c, .. } = instruction;
        match op {
            Op::CopySet => self.write_words(to, |this, word| this.peek(a + word)),
            Op::Intersection => self.write_words(to, |this, word| this.common(a + word, b + word)),
            Op::Union => self.join_words(instruction, Builder::or),
            Op::Difference => self.join_words(instruction, Builder::without),
            Op::ExclusiveUnion => self.join_words(instruction, Builder::xor),
            // A word that has been written must not be read again.
            Op::Shift if to != a => self.shift_words(instruction, |_, _, shifted| shifted),
            Op::ShiftAnd if to != a => self.shift_words(instruction, Builder::and),
            Op::ShiftOr if to != a => self.shift_words(instruction, Builder::or),
            Op::LessShift if to != a => self.shift_words(instruction, Builder::without),
            Op::SelectSet => {
                let condition = self.number(c);
                let is_first = self.code.is_zero(condition, false);
                self.select_words(is_first, to, a, Some(b));
            }
            Op::KeepIfMeets => {
                let meets = self.wide_meets(b, c, true);
                self.select_words(meets, to, a, None);
            }
            Op::Meets => {
                let meets = self.wide_meets(a, b, true);
                let meets = self.code.number(meets);
                self.assign(to, &[meets]);
            }
            Op::CountBoth => {
                let count = (0..self.width as u16).fold(ZERO, |count, word| {
                    let both = self.common(a + word, b + word);
                    let ones = self.code.count_ones(both);
                    self.code.add(count, ones)
                });
                self.assign(to, &[count]);
            }
            Op::Put => {
                for word in self.words_of(a) {
                    let (cells, occupied) = (self.peek(a + word), self.peek(word));
                    let cells = self.code.without(cells, occupied);
                    for plane in [0, b, c].into_iter().take(if c == 0 { 2 } else { 3 }) {
                        let old = if plane == 0 { occupied } else { self.peek(plane + word) };
                        let new = self.code.or(old, cells);
                        self.poke(plane + word, new);
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether it is `wanted` that two sets meet.
    pub fn wide_meets(&mut self, a: u16, b: u16, wanted: bool) -> Truth {
        let all = (0..self.width as u16).fold(ZERO, |all, word| {
            let both = self.common(a + word, b + word);
            self.code.or(all, both)
        });
        self.code.is_zero(all, !wanted)
    }

    /// Whether it is `wanted` that `a` has a cell outside `b`.
    pub fn wide_is_outside(&mut self, a: u16, b: u16, wanted: bool) -> Truth {
        let all = self.words_of(a).into_iter().fold(ZERO, |all, word| {
            let (a, b) = (self.peek(a + word), self.peek(b + word));
            let outside = self.code.without(a, b);
            self.code.or(all, outside)
        });
        self.code.is_zero(all, !wanted)
    }

    /// Touches only the two words of each plane that the cells are in.
    pub fn wide_go(&mut self, address: u32) {
        let (Instruction { a, b, .. }, [blocked, _]) = (self.instruction(address), self.edges(address));
        let [(left, from), (reached, to)] = [(a, true), (b, false)].map(|(cell, is_occupied)| {
            let bit = self.bit_of(cell);
            let is_none = self.code.compare(bit, Comparison::Equal, Scalar::Known(64 * self.width as u64));
            self.branch_aside(address, is_none, blocked, |_| {});
            let word = self.code.shift_right(bit, Scalar::Known(6));
            let word = self.code.row(self.registers, word, 8);
            let (_, is_there) = self.bit_in_plane(word, 0, bit);
            let is_wrong = self.code.is_zero(is_there, is_occupied);
            self.branch_aside(address, is_wrong, blocked, |_| {});
            (word, bit)
        });
        let words = self.program.schema.piece_planes * self.width;
        self.forget(|place| matches!(place, WordPlace::Register(register) if usize::from(register) < words));
        for offset in (0..words as i32).step_by(self.width).map(|plane| 8 * plane) {
            let (old, is_in) = self.bit_in_plane(left, offset, from);
            let leaving = self.code.shift_left(is_in, from);
            let new = self.code.xor(old, leaving);
            self.code.store(Size::U64, left, offset, new);
            let (old, arriving) = (self.code.load(Size::U64, reached, offset), self.code.shift_left(is_in, to));
            let new = self.code.or(old, arriving);
            self.code.store(Size::U64, reached, offset, new);
        }
        self.path.rays.clear();
    }

    /// A word of a plane, and one of its bits as a number.
    fn bit_in_plane(&mut self, word: Scalar, offset: i32, bit: Scalar) -> (Scalar, Scalar) {
        let word = self.code.load(Size::U64, word, offset);
        let shifted = self.code.shift_right(word, bit);
        (word, self.code.and(shifted, ONE))
    }

    fn join_words(&mut self, Instruction { to, a, b, .. }: Instruction<u16>, join: Join<'a>) {
        self.write_words(to, |this, word| {
            let (a, b) = (this.peek(a + word), this.peek(b + word));
            join(&mut this.code, a, b)
        });
    }

    fn select_words(&mut self, is_first: Truth, to: u16, first: u16, second: Option<u16>) {
        // One mask serves every word, where each `select` would make the comparison again.
        let mask = self.code.number(is_first);
        let mask = self.code.negate(mask);
        self.write_words(to, |this, word| {
            let (first, second) = (this.peek(first + word), second.map_or(ZERO, |set| this.peek(set + word)));
            let differing = this.code.xor(first, second);
            let differing = this.code.and(differing, mask);
            this.code.xor(second, differing)
        });
    }

    /// Joins `b` with the shift.
    fn shift_words(&mut self, Instruction { op, to, a, b, c, small, .. }: Instruction<u16>, join: Join<'a>) {
        let (width, part, mut last) = (self.width as u16, u64::from(small % 64), None::<(u16, Scalar)>);
        self.write_words(to, |this, word| {
            let mut source = |this: &mut Self, back: u16| {
                let register = a + (word + 2 * width - small / 64 % width - back) % width;
                let known = last.filter(|&(known, _)| known == register);
                last.insert(known.unwrap_or_else(|| (register, this.peek(register)))).1
            };
            let mask = this.peek(c + word);
            let wanted = if let Scalar::Known(bits) = mask { bits } else { u64::MAX };
            let lower = if wanted & ((1 << part) - 1) == 0 { ZERO } else { source(this, 1) };
            let upper = if wanted >> part == 0 { ZERO } else { source(this, 0) };
            let lower = this.code.shift_right(lower, Scalar::Known(64 - part));
            let upper = this.code.shift_left(upper, Scalar::Known(part));
            let rotated = this.code.or(upper, lower);
            let shifted = this.code.and(rotated, mask);
            let other = if op == Op::Shift { ZERO } else { this.peek(b + word) };
            join(&mut this.code, other, shifted)
        });
    }

    fn write_words(&mut self, to: u16, mut value: impl FnMut(&mut Self, u16) -> Scalar) {
        for word in self.words_of(to) {
            let value = value(self, word);
            self.poke(to + word, value);
        }
    }

    /// Those that are not blank.
    fn words_of(&self, set: u16) -> Vec<u16> {
        (0..self.width as u16).filter(|word| !self.program.is_blank(set + word)).collect()
    }

    fn common(&mut self, a: u16, b: u16) -> Scalar {
        if self.program.is_blank(a) || self.program.is_blank(b) {
            return ZERO;
        }
        let one = self.peek(a);
        let other = if a == b { one } else { self.peek(b) };
        self.code.and(one, other)
    }

    /// Reads a word without taking it in hand.
    fn peek(&mut self, register: u16) -> Scalar {
        let place = WordPlace::Register(register);
        let was_held = self.path.held.iter().any(|held| held.place == place);
        let word = self.read(place);
        self.forget(|other| !was_held && other == place);
        word
    }

    fn poke(&mut self, register: u16, word: Scalar) {
        let place = WordPlace::Register(register);
        self.write_now(place, word);
        self.forget(|other| other == place && !matches!(word, Scalar::Known(_)));
        self.path.rays.clear();
    }
}
