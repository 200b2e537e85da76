//! The translation of each opcode. `interpreter/operations.rs` says what they mean.

use super::builder::{Builder, Comparison, FULL, ONE, Scalar, Truth, ZERO};
use super::expecting::follow;
use super::flow::Edge;
use super::places::{ATTEMPTS, FUEL_LEFT, OBLIGATION, TOTAL};
use super::sets::SetWords;
use super::translator::Translator;
use crate::program::{Arithmetic, Instruction, Judging, Op};
use cranelift_codegen::ir::Opcode;

/// Work on every plane is left to the handler where the sample never reached it, if the planes have more words than this.
const MOST_UNSEEN_WORDS: usize = 6;
const MOST_PLANE_WORDS: usize = 64;

impl Translator<'_> {
    /// Gives the way on, unless the path ends here.
    pub fn translate(&mut self, address: u32) -> Option<Edge> {
        let (instruction, edges) = (self.instruction(address), self.edges(address));
        let is_gathering = self.plan.gathering[address as usize].is_some();
        match instruction.op {
            Op::Jump => return Some(Edge { runs: self.plan.record(address).runs, ..edges[0] }),
            Op::JumpIfOffers => return Some(self.jump_if_offers(address)),
            Op::JumpIfMeets | Op::JumpIfOutside | Op::JumpIfEqual | Op::JumpIfLess => {
                return Some(self.fork(address, edges, |this, jumps| this.test(instruction, jumps)));
            }
            Op::Next => self.next(address),
            Op::NextWord => self.next_word(address),
            Op::Go if self.is_wide() => self.wide_go(address),
            Op::Go => self.go(address),
            Op::Remember | Op::Repeats if self.with_history(address).is_some() => {}
            Op::Tick => self.spend(1, address),
            Op::Turn => self.turn(address),
            Op::Ask if is_gathering => self.ask(address),
            Op::Narrow if instruction.small == Judging::ByTrial as u16 => self.put_off_judging(address),
            Op::Narrow => self.narrow(address),
            Op::JumpUnlessTrying => return Some(self.jump_unless_trying(address)),
            Op::Confirm => self.confirm(address),
            Op::Decide if is_gathering && instruction.small != 0 && !self.has_long_trial(address) => {
                self.decide(address);
                return None;
            }
            Op::Decide if is_gathering && instruction.small == 0 => {
                self.draw(address);
                return None;
            }
            Op::Restock if self.restock(address).is_some() => {}
            _ if self.work(address).is_some() => {}
            // A handler that is called must not move the buffers of the offers, and cannot jump within the code.
            op if op.jumps() || !op.falls_through() || op.offers() || is_always_handed_over(op) => {
                self.hand_over(address);
                return None;
            }
            _ => self.call_handler(address),
        }
        Some(edges[1])
    }

    /// Translates an instruction that goes on to the next. `None`, with nothing done, if it has no translation.
    pub fn work(&mut self, address: u32) -> Option<()> {
        let instruction = self.instruction(address);
        let Instruction { op, to, a, b, c, small, .. } = instruction;
        if self.is_wide() && self.wide_work(instruction).is_some() {
            return Some(());
        }
        match op {
            Op::Put => {
                let cells = self.affected(a);
                let cells = self.those_empty(address, cells);
                for plane in [0, b, c].into_iter().take(if c == 0 { 2 } else { 3 }) {
                    self.change(plane, |code, plane| code.union(plane, &cells));
                }
            }
            Op::Remove => {
                let (planes, cells) = (self.planes(address)?, self.affected(a));
                let kept = self.code.difference(&vec![FULL; self.width], &cells);
                planes.for_each(|plane| self.change(plane, |code, plane| code.intersection(plane, &kept)));
            }
            // Where it may be skipped, the change is emptied and not the result chosen, so that the two wait less for each other.
            Op::Union | Op::Difference | Op::ExclusiveUnion if to == a && self.is_running != Truth::Known(true) => {
                let cells = self.affected(b);
                self.change(to, |code, old| match op {
                    Op::Union => code.union(old, &cells),
                    Op::Difference => code.difference(old, &cells),
                    _ => code.wordwise(old, &cells, Builder::xor),
                });
            }
            Op::Attempt => {
                let (obligation, attempts, times) = (self.read(OBLIGATION), self.read(ATTEMPTS), self.number(a));
                let is_counted = self.code.compare(obligation, Comparison::Equal, Scalar::Known(small.into()));
                let times = self.code.select(is_counted, times, ZERO);
                let attempts = self.code.add(attempts, times);
                self.write_now(ATTEMPTS, attempts);
            }
            _ if op.gives().is_some() => {
                let result = self.set_from(address).or_else(|| Some(vec![self.number_from(address)?]))?;
                self.assign(to, &result);
            }
            _ => return self.gather(address),
        }
        Some(())
    }

    fn set_from(&mut self, address: u32) -> Option<SetWords> {
        let instruction = self.instruction(address);
        let Instruction { op, a, b, c, .. } = instruction;
        Some(match op {
            Op::CopySet => self.set(a),
            Op::Intersection => self.joined(a, b, Builder::and),
            Op::Union => self.joined(a, b, Builder::or),
            Op::Difference => self.joined(a, b, Builder::without),
            Op::ExclusiveUnion => self.joined(a, b, Builder::xor),
            Op::Shift => self.shifted(instruction),
            Op::ShiftAnd => self.with_shifted(instruction, Builder::and),
            Op::ShiftOr => self.with_shifted(instruction, Builder::or),
            Op::LessShift => self.with_shifted(instruction, Builder::without),
            Op::Follow => {
                let (pieces, from, to) = (self.set(a), self.set(b), self.set(c));
                let both = self.code.union(&from, &to);
                follow(&mut self.code, &pieces, &from, &both)
            }
            Op::SelectSet => {
                let (then, otherwise, condition) = (self.set(a), self.set(b), self.number(c));
                let condition = self.code.is_zero(condition, false);
                self.code.select_set(condition, &then, &otherwise)
            }
            Op::KeepIfMeets => {
                let (kept, both) = (self.set(a), self.joined(b, c, Builder::and));
                let meets = self.code.is_empty(&both, false);
                self.code.only_if(meets, &kept)
            }
            _ => return self.geometric_set(address),
        })
    }

    fn number_from(&mut self, address: u32) -> Option<Scalar> {
        let Instruction { op, a, b, c, small, wide, .. } = self.instruction(address);
        Some(match op {
            Op::Copy => self.number(a),
            Op::Meets => {
                let meets = self.meets(a, b, true);
                self.code.number(meets)
            }
            Op::CountBoth => {
                let both = self.joined(a, b, Builder::and);
                self.code.size(&both)
            }
            Op::Snapshot => {
                let (planes, cell) = (self.planes(address)?, self.set(a));
                planes.skip(64 * usize::from(small)).take(64).rev().fold(ZERO, |bits, plane| {
                    let plane = self.set(plane);
                    let is_in = self.code.meets(&plane, &cell);
                    let (doubled, bit) = (self.code.add(bits, bits), self.code.number(is_in));
                    self.code.add(doubled, bit)
                })
            }
            Op::Arithmetic => self.arithmetic(address),
            Op::AskList => self.ask_list(self.instruction(address)),
            Op::AddWithin => {
                // Bounding it first leaves nothing to overflow.
                let (number, amount) = (self.number(a), i64::from(wide as i32));
                let mut moved = |register| match self.number(register) {
                    Scalar::Known(bound) => Some(Scalar::Known((bound as i64).checked_sub(amount)? as u64)),
                    Scalar::Held(_) => None,
                };
                let (least, most) = (moved(b)?, moved(c)?);
                let raised = self.code.most(number, least);
                let bounded = self.code.least(raised, most);
                self.code.add(bounded, Scalar::Known(amount as u64))
            }
            Op::Select => {
                let (then, otherwise, condition) = (self.number(a), self.number(b), self.number(c));
                let condition = self.code.is_zero(condition, false);
                self.code.select(condition, then, otherwise)
            }
            _ => return self.geometric_number(address),
        })
    }

    fn arithmetic(&mut self, address: u32) -> Scalar {
        let instruction = self.instruction(address);
        let (a, b, can_fail) = (self.number(instruction.a), self.number(instruction.b), instruction.wide == 0);
        let mut checked = |opcode| {
            let (result, has_overflowed) = self.code.checked(opcode, a, b);
            self.hand_over_if(has_overflowed, address);
            result
        };
        match Arithmetic::ALL[usize::from(instruction.small)] {
            Arithmetic::Plus if can_fail => checked(Opcode::SaddOverflow),
            Arithmetic::Minus if can_fail => checked(Opcode::SsubOverflow),
            Arithmetic::Times if can_fail => checked(Opcode::SmulOverflow),
            Arithmetic::Plus => self.code.add(a, b),
            Arithmetic::Minus => self.code.subtract(a, b),
            Arithmetic::Times => self.code.multiply(a, b),
            operator @ (Arithmetic::Divide | Arithmetic::Modulo) => {
                for (number, least) in [(a, ZERO), (b, ONE)] {
                    let is_unusual = self.code.compare(number, Comparison::SignedLessThan, least);
                    self.hand_over_if(is_unusual, address);
                }
                let (quotient, remainder) = self.code.divide(a, b);
                if operator == Arithmetic::Divide { quotient } else { remainder }
            }
            Arithmetic::Min => self.code.least(a, b),
            Arithmetic::Max => self.code.most(a, b),
            operator @ (Arithmetic::Equal | Arithmetic::Less) => {
                let comparison =
                    if operator == Arithmetic::Equal { Comparison::Equal } else { Comparison::SignedLessThan };
                let holds = self.code.compare(a, comparison, b);
                self.code.number(holds)
            }
            Arithmetic::BitAnd => self.code.and(a, b),
            Arithmetic::BitOr => self.code.or(a, b),
            operator @ (Arithmetic::Bit | Arithmetic::Shift) => {
                let place = if can_fail { b } else { ZERO };
                let is_a_bit = self.code.compare(place, Comparison::UnsignedLessThan, Scalar::Known(64));
                let moved = if operator == Arithmetic::Shift {
                    self.code.shift_left(a, b)
                } else {
                    let shifted = self.code.shift_right(a, b);
                    self.code.and(shifted, ONE)
                };
                self.code.select(is_a_bit, moved, ZERO)
            }
            Arithmetic::BitXor => self.code.xor(a, b),
            Arithmetic::BitClear => self.code.without(a, b),
            Arithmetic::Ones => {
                let both = self.code.and(a, b);
                self.code.count_ones(both)
            }
        }
    }

    /// Whether a test jumps, or whether it does not.
    pub fn test(&mut self, Instruction { op, a, b, small, .. }: Instruction<u16>, jumps: bool) -> Truth {
        let holds = (small != 0) == jumps;
        let (yes, no) = match op {
            Op::JumpIfMeets if self.is_wide() => return self.wide_meets(a, b, holds),
            Op::JumpIfOutside if self.is_wide() => return self.wide_is_outside(a, b, holds),
            Op::JumpIfMeets => return self.meets(a, b, holds),
            Op::JumpIfOutside => {
                let cells = self.joined(a, b, Builder::without);
                return self.code.is_empty(&cells, !holds);
            }
            Op::JumpIfOffers => {
                let total = self.read(TOTAL);
                return self.code.is_zero(total, !holds);
            }
            Op::JumpIfEqual => (Comparison::Equal, Comparison::NotEqual),
            _ => (Comparison::SignedLessThan, Comparison::SignedGreaterThanOrEqual),
        };
        let (a, b) = (self.number(a), self.number(b));
        self.code.compare(a, if holds { yes } else { no }, b)
    }

    fn next(&mut self, address: u32) {
        let (Instruction { to, a, .. }, [exit, _]) = (self.instruction(address), self.edges(address));
        let rest = self.set(a);
        let is_done = self.code.is_empty(&rest, true);
        self.branch_aside(address, is_done, exit, |_| {});
        self.spend(self.width as i64, address);
        let cell = self.code.lowest_cell(&rest);
        let left = self.code.up_to_first(&rest, true, |code, word| {
            let below = code.add(word, Scalar::Known(u64::MAX));
            code.and(word, below)
        });
        let left = if self.width == 1 { left } else { self.code.wordwise(&rest, &cell, Builder::xor) };
        self.assign(a, &left);
        self.assign(to, &cell);
    }

    fn next_word(&mut self, address: u32) {
        let (Instruction { to, a, small, .. }, [exit, _]) = (self.instruction(address), self.edges(address));
        let rest = self.number(a);
        let is_done = self.code.is_zero(rest, true);
        self.branch_aside(address, is_done, exit, |_| {});
        self.spend(1, address);
        let (bit, below) = (self.code.trailing_zeros(rest), self.code.subtract(rest, ONE));
        let (word, left) = (self.code.add(bit, Scalar::Known(small.into())), self.code.and(rest, below));
        self.assign(a, &[left]);
        self.assign(to, &[word]);
    }

    pub fn spend(&mut self, amount: i64, address: u32) {
        let (fuel, amount) = (self.read(FUEL_LEFT), Scalar::Known(amount as u64));
        let is_short = self.code.compare(fuel, Comparison::SignedLessThan, amount);
        self.hand_over_if(is_short, address);
        let left = self.code.subtract(fuel, amount);
        self.write_later(FUEL_LEFT, left);
    }

    /// The register of each plane that a piece takes along, if they are worth code of their own here.
    pub fn planes(&self, address: u32) -> Option<impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + use<>> {
        let (width, planes) = (self.program.board.width, self.program.schema.piece_planes);
        let words = planes * width;
        let most = if self.plan.record(address).runs == 0 { MOST_UNSEEN_WORDS } else { MOST_PLANE_WORDS };
        (words <= most).then(|| (0..words as u16).step_by(width))
    }

    /// The cells that an instruction acts on: none, if it is being skipped.
    fn affected(&mut self, register: u16) -> SetWords {
        let cells = self.set(register);
        if let Some((condition, before, after)) = &self.path.last_masked
            && (*condition, before) == (self.is_running, &cells)
        {
            return after.clone();
        }
        let masked = self.code.only_if(self.is_running, &cells);
        self.path.last_masked = Some((self.is_running, cells, masked.clone()));
        masked
    }

    pub fn change(&mut self, plane: u16, new: impl FnOnce(&mut Builder, &[Scalar]) -> SetWords) {
        let old = self.set(plane);
        let new = new(&mut self.code, &old);
        self.assign_always(plane, &new);
    }
}

impl<'a> Translator<'a> {
    pub fn joined(&mut self, a: u16, b: u16, join: fn(&mut Builder<'a>, Scalar, Scalar) -> Scalar) -> SetWords {
        let (a, b) = (self.set(a), self.set(b));
        self.code.wordwise(&a, &b, join)
    }

    fn shifted(&mut self, instruction: Instruction<u16>) -> SetWords {
        let (set, mask) = (self.set(instruction.a), self.set(instruction.c));
        self.code.shifted(&set, instruction.small.into(), &mask)
    }

    /// The operand `b`, joined with the shift.
    pub fn with_shifted(
        &mut self,
        instruction: Instruction<u16>,
        join: fn(&mut Builder<'a>, Scalar, Scalar) -> Scalar,
    ) -> SetWords {
        let (shifted, other) = (self.shifted(instruction), self.set(instruction.b));
        self.code.wordwise(&other, &shifted, join)
    }
}

fn is_always_handed_over(op: Op) -> bool {
    matches!(op, Op::Call | Op::IsLegal | Op::Ask | Op::KeepCell | Op::KeepNumber)
}
