//! The digest of a position, for `Remember` and `Repeats`. It shares the hasher's memory with the handlers.

use super::builder::{Builder, FULL, Scalar, Size, ZERO};
use super::calling::Surroundings;
use super::translator::Translator;
use super::trial::NOTED_DIGESTS;
use crate::interpreter::inside::{Core, Keys, MIXERS, MIXING_TURN, Registers};
use crate::program::{Instruction, Op, Program};
use std::mem::offset_of;

/// With more words and numbers than this, it is quicker to look only at those that changed.
const MOST_HASHED: usize = 32;
/// With no more words than this, a third changed cell in each is worth taking in without a branch.
const FEW_WORDS: usize = 6;
const HASH: i32 = offset_of!(Core, hasher.hash) as i32;

extern "C" fn catch_up(core: &mut Core, keys: &Keys, registers: &Registers) -> u64 {
    core.hasher.catch_up(keys, registers);
    core.hasher.hash
}

extern "C" fn remember(core: &mut Core, program: &Program, history: usize, state: &mut Registers, digest: u64) -> u64 {
    core.remember(program, history, state, digest);
    0
}

extern "C" fn repeats(core: &mut Core, program: &Program, history: usize, state: &Registers, digest: u64) -> u64 {
    core.repeats(program, history, state, digest)
}

impl Translator<'_> {
    /// `None`, with nothing done, where the handler is as quick.
    pub fn use_history(&mut self, Instruction { op, to, a, small, wide, .. }: Instruction<u16>) -> Option<()> {
        let keys = &self.linked.keys;
        (keys.stores.is_empty() && keys.words.len() + keys.numbers.len() <= MOST_HASHED).then_some(())?;
        // `Repeats` mostly comes after `Remember`, and so finds nothing changed.
        let changed_cells = if op == Op::Repeats { 0 } else { 2 + usize::from(keys.words.len() <= FEW_WORDS) };
        let (mut hash, correction) = (self.hash_of_sets(changed_cells), self.number(a));
        for hashed in &keys.numbers {
            let (number, code) = (self.number(hashed.register as u16), &mut self.code);
            let (salted, is_zero) = (code.xor(number, Scalar::Known(hashed.salt)), code.is_zero(number, true));
            let mixed = mix(code, salted);
            let mixed = code.select(is_zero, ZERO, mixed);
            hash = code.xor(hash, mixed);
        }
        let code = &mut self.code;
        let player = mix(code, Scalar::Known(small.into()));
        let hash = [player, correction].into_iter().fold(hash, |hash, part| code.xor(hash, part));
        let kept = code.and(hash, Scalar::Known(keys.kept));
        let digest = code.or(kept, Scalar::Known(keys.long));
        let arguments = [self.core, Builder::address_of(self.program), Scalar::Known(wide.into()), self.registers, digest];
        self.let_go_of_stored();
        if op == Op::Repeats {
            let times = self.code.call(repeats as *const () as u64, &arguments);
            self.assign(to, &[times]);
        } else {
            self.code.call(remember as *const () as u64, &arguments);
            self.forget(|place| place == NOTED_DIGESTS);
        }
        Some(())
    }

    /// So many changed cells of each word are taken in with no branch. Any more are left to the hasher.
    fn hash_of_sets(&mut self, changed_cells: usize) -> Scalar {
        let (keys, last) = (&self.linked.keys, self.around(offset_of!(Surroundings, hashed)));
        let (mut hash, mut any_left) = (self.code.load(Size::U64, self.core, HASH), ZERO);
        for ((place, &register), bits) in (0..).step_by(8).zip(&keys.words).zip(&keys.bits) {
            let (now, code) = (self.number(register), &mut self.code);
            let before = code.load(Size::U64, last, place);
            let mut left = code.xor(now, before);
            for _ in 0..changed_cells {
                let (bit, below) = (code.trailing_zeros(left), code.add(left, FULL));
                let row = code.row(Builder::address_of(bits), bit, 8);
                let key = code.load(Size::U64, row, 0);
                (hash, left) = (code.xor(hash, key), code.and(left, below));
            }
            if changed_cells > 0 {
                let taken_in = code.xor(now, left);
                code.store(Size::U64, last, place, taken_in);
            }
            any_left = code.or(any_left, left);
        }
        self.code.store(Size::U64, self.core, HASH, hash);
        let (is_any_left, (done, whole)) = (self.code.is_zero(any_left, false), self.code.block_taking(1));
        self.aside(is_any_left, true, |this| {
            let arguments = [this.core, Builder::address_of(keys), this.registers];
            let hash = this.code.call(catch_up as *const () as u64, &arguments);
            this.code.jump(done, &[hash]);
        });
        self.code.jump(done, &[hash]);
        self.code.enter(done);
        whole[0]
    }
}

/// As the hasher's own.
fn mix(code: &mut Builder, value: Scalar) -> Scalar {
    let ([first, second, last], turn) = (MIXERS.map(Scalar::Known), Scalar::Known(MIXING_TURN.into()));
    let turned = code.rotate_left(value, turn);
    let (a, b) = (code.xor(value, first), code.xor(turned, second));
    let (high, low) = (code.multiply_high(a, b), code.multiply(a, b));
    let folded = code.xor(high, low);
    code.multiply(folded, last)
}
