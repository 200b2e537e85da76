//! Changes to the counts in stores, and questions about piles that are in order.

use super::builder::{Builder, Comparison, ONE, Scalar, Size, Truth, ZERO};
use super::path::WordPlace;
use super::translator::{TableName, Translator};
use crate::interpreter::inside::Registers;
use crate::program::{Instruction, LowDigits, Store, list};
use model::Word;
use std::mem::offset_of;

/// Where a word's count is. A word that the store does not hold has 0 bytes before it.
#[repr(C)]
struct CountPlace {
    bytes: u32,
    bit: u32,
}

/// Gives 1 if the store is too crowded, and is then left as it was.
extern "C" fn recount(store: &Store, registers: &mut Registers, word: u64, amount: i64) -> u64 {
    store.recount(registers, Word(word as u16), amount).is_err().into()
}

extern "C" fn answer(registers: &Registers, first: usize, question: u64, about: u64) -> i64 {
    list::answer(&registers[first..], question as u16, about)
}

impl Translator<'_> {
    pub fn ask_list(&mut self, Instruction { a, b, c, small, .. }: Instruction<u16>) -> Scalar {
        let (offset, about) = (self.number(b), self.number(c));
        let first = self.code.add(Scalar::Known(a.into()), offset);
        self.let_go_of_stored();
        self.code.call(answer as *const () as u64, &[self.registers, first, Scalar::Known(small.into()), about])
    }

    /// `None`, with nothing done, unless it changes only a count, in a store that is known.
    pub fn restock(&mut self, address: u32) -> Option<()> {
        let (instruction, program) = (self.instruction(address), self.program);
        let Scalar::Known(number) = self.number(instruction.a) else { return None };
        let store = program.only_recounted(&instruction, number)?;
        let shape = store.low_digits(*store.words.first()?)?;
        let (word, amount) = (self.number(instruction.b), self.number(instruction.c));
        let (at, bit, is_foreign) = self.count_place(store, number as u16, word);
        let (code, mut changes) = (&mut self.code, Vec::new());
        let is_past = match shape {
            LowDigits::Whole(_) => {
                let old = code.load(Size::U64, at, 0);
                changes.push(code.add(old, amount));
                code.compare(changes[0], Comparison::UnsignedGreaterThan, Scalar::Known(store.bound as u64))
            }
            LowDigits::Bits { count, top, .. } => {
                let (digits, mut old) = (code.load_set(at, 0, count), ZERO);
                for &digit in digits.iter().rev() {
                    let (doubled, shifted) = (code.add(old, old), code.shift_right(digit, bit));
                    let own = code.and(shifted, ONE);
                    old = code.add(doubled, own);
                }
                let new = code.add(old, amount);
                let flips = code.xor(old, new);
                for (place, digit) in (0..).zip(digits) {
                    let shifted = code.shift_right(flips, Scalar::Known(place));
                    let flip = code.and(shifted, ONE);
                    let flip = code.shift_left(flip, bit);
                    changes.push(code.xor(digit, flip));
                }
                let top = top.map_or(ZERO, |top| code.load(Size::U64, at, 8 * top as i32));
                let (top, carried) = (code.shift_right(top, bit), code.shift_right(new, Scalar::Known(count as u64)));
                let top = code.and(top, ONE);
                let past = code.or(top, carried);
                code.is_zero(past, false)
            }
        };
        let (is_unusual, done) = (code.either(is_foreign, is_past), code.block());
        self.aside(is_unusual, true, |this| {
            let store = Builder::address_of(store);
            let is_crowded = this.code.call(recount as *const () as u64, &[store, this.registers, word, amount]);
            let is_crowded = this.code.is_zero(is_crowded, false);
            this.hand_over_if(is_crowded, address);
            this.code.jump(done, &[]);
        });
        self.code.store_set(at, 0, &changes);
        self.code.jump(done, &[]);
        self.code.enter(done);
        let is_changed = |register: u16| store.parts().any(|part| part.register == usize::from(register));
        self.forget(|place| matches!(place, WordPlace::Register(register) if is_changed(register)));
        Some(())
    }

    /// The address of a word's count, its bit there, and whether the store has none for it.
    fn count_place(&mut self, store: &Store, number: u16, word: Scalar) -> (Scalar, Scalar, Truth) {
        let place = |word: u16| match store.low_digits(Word(word)) {
            Some(LowDigits::Whole(at)) => CountPlace { bytes: 8 * at as u32, bit: 0 },
            Some(LowDigits::Bits { first, bit, .. }) => CountPlace { bytes: 8 * first as u32, bit: bit as u32 },
            None => CountPlace { bytes: 0, bit: 0 },
        };
        let past = store.words.iter().map(|word| word.0.saturating_add(1)).max().unwrap_or(0);
        let table = self.table(TableName::Counts(number), || (0..=past).map(place).collect());
        let (code, past) = (&mut self.code, Scalar::Known(past.into()));
        let is_inside = code.compare(word, Comparison::UnsignedLessThan, past);
        let word = code.select(is_inside, word, past);
        let row = code.row(table, word, size_of::<CountPlace>());
        let [bytes, bit] =
            [offset_of!(CountPlace, bytes), offset_of!(CountPlace, bit)].map(|at| code.load(Size::U32, row, at as i32));
        // Where the address is known, what reads the store next need not wait to learn it.
        let first = place(store.words[0].0).bytes;
        let is_one_chunk = store.words.iter().all(|word| place(word.0).bytes == first);
        let at = code.add(self.registers, if is_one_chunk { Scalar::Known(first.into()) } else { bytes });
        (at, bit, code.is_zero(bytes, true))
    }
}
