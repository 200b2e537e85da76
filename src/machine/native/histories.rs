//! `Remember` and `Repeats`. The code shares its hasher, tally and journal with the handlers.

use super::builder::{Builder, Comparison, FULL, ONE, Scalar, Size, Truth, ZERO};
use super::calling::{Surroundings, digest_counter, digest_noter};
use super::path::WordPlace;
use super::places::GOAL;
use super::translator::{TableName, Translator};
use crate::interpreter::Goal;
use crate::interpreter::inside::{BUCKET_SHIFT, Core, MIXERS, MIXING_TURN, mix};
use crate::program::{Hashed, Instruction, Op};
use std::mem::offset_of;

/// With more than these to hash, the handler's loops do as well.
const MOST_WORDS: usize = 64;
const MOST_NUMBERS: usize = 8;
/// Up to so many words, each is taken to have changed, which costs less than guessing wrong about which have.
const MOST_WORDS_WITHOUT_BRANCHES: usize = 12;
/// A board that takes no more than so many bits has a table of keys for each few of them.
const MOST_TABULATED_BITS: usize = 24;
const BITS_TOGETHER: usize = 6;

const HASH: WordPlace = WordPlace::Field(offset_of!(Core, hasher.hash), Size::U64);
const DEPTH: WordPlace = WordPlace::Field(offset_of!(Core, depth), Size::U32);
const IS_TALLIED: WordPlace = WordPlace::Field(offset_of!(Core, digests.is_tallied), Size::U8);
const TALLY: WordPlace = WordPlace::Field(offset_of!(Core, digests.tally), Size::U64);

impl Translator<'_> {
    /// `None`, with nothing done, if it is left to the handler.
    pub fn with_history(&mut self, address: u32) -> Option<()> {
        let (keys, instruction) = (&self.linked.keys, self.instruction(address));
        let is_small = keys.words.len() <= MOST_WORDS && keys.numbers.len() <= MOST_NUMBERS && keys.stores.is_empty();
        if !is_small || self.program.is_plain || self.plan.record(address).runs == 0 {
            return None;
        }
        let digest = self.digest(instruction);
        if instruction.op == Op::Remember {
            self.remember(instruction.wide as usize, digest);
        } else {
            let repeats = self.repeats(instruction.wide as usize, digest);
            self.assign(instruction.to, &[repeats]);
        }
        Some(())
    }

    fn digest(&mut self, Instruction { op, a, small: player, .. }: Instruction<u16>) -> Scalar {
        let (keys, last, old) = (&self.linked.keys, self.around(offset_of!(Surroundings, hashed)), self.read(HASH));
        let words: Vec<Scalar> = keys.words.iter().map(|&register| self.number(register)).collect();
        let (table, chunks) = self.key_table();
        let update = |code: &mut Builder| updated_hash(code, old, &words, last, table, chunks);
        let of_sets = if op == Op::Remember {
            update(&mut self.code)
        } else {
            // It mostly follows a `Remember`, and finds nothing changed.
            let changed = (0..).zip(&words).fold(ZERO, |any, (place, &word)| {
                let before = self.code.load(Size::U64, last, 8 * place);
                let changed = self.code.xor(word, before);
                self.code.or(any, changed)
            });
            let has_changed = self.code.is_zero(changed, false);
            self.code.instead_if(has_changed, old, update)
        };
        self.write_now(HASH, of_sets);
        let correction = self.number(a);
        let rest = self.code.xor(correction, Scalar::Known(mix(player.into())));
        let mut hash = self.code.xor(of_sets, rest);
        for &Hashed { register, salt, .. } in &keys.numbers {
            let (number, code) = (self.number(register as u16), &mut self.code);
            let (salted, is_zero) = (code.xor(number, Scalar::Known(salt)), code.is_zero(number, true));
            let mixed = mixed(code, salted);
            let added = code.select(is_zero, ZERO, mixed);
            hash = code.xor(hash, added);
        }
        let kept = self.code.and(hash, Scalar::Known(keys.kept));
        self.code.or(kept, Scalar::Known(keys.long))
    }

    /// For each word, a key for each bit and one for none; or else so many tables, each for a few bits.
    fn key_table(&mut self) -> (Scalar, Option<usize>) {
        let (keys, board) = (&self.linked.keys, &self.program.board);
        let used = board.all.iter().last().map_or(0, |bit| bit + 1);
        let chunks = (used <= MOST_TABULATED_BITS).then(|| used.div_ceil(BITS_TOGETHER));
        let table = self.table(TableName::Keys, || {
            let Some(chunks) = chunks else { return keys.bits.concat() };
            let sum = |keys: &[u64], bits: usize| {
                keys.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).fold(0, |sum, (_, key)| sum ^ key)
            };
            let groups = keys.bits.iter().flat_map(|bits| bits.chunks(BITS_TOGETHER).take(chunks));
            groups.flat_map(|group| (0..1 << BITS_TOGETHER).map(move |bits| sum(group, bits))).collect()
        });
        (table, chunks)
    }

    fn remember(&mut self, history: usize, digest: Scalar) {
        let history = &self.program.schema.histories[history];
        let (head, capacity) = (history.at.register, Scalar::Known(history.capacity as u64));
        let (extent, count, oldest) = self.extent(head);
        let (depth, is_trial) = (self.read(DEPTH), self.is(GOAL, Comparison::Equal, Goal::Trial as u64));
        let (tally, registers, core, code) = (self.read(TALLY), self.registers, self.core, &mut self.code);
        let is_full = code.compare(count, Comparison::Equal, capacity);
        let place = code.select(is_full, oldest, count);
        let is_ahead = code.is_zero(depth, false);
        let may_undo = code.either(is_ahead, is_trial);
        code.instead_if(may_undo, ZERO, |code| {
            code.call(digest_noter(), &[registers, core, Scalar::Known(head as u64), place])
        });

        let (slot, offset) = (code.row(registers, place, 8), 8 * (head as i32 + 1));
        let dropped = code.load(Size::U64, slot, offset);
        code.store(Size::U64, slot, offset, digest);
        for (digest, change) in [(dropped, FULL), (digest, ONE)] {
            let bucket = code.shift_right(digest, Scalar::Known(BUCKET_SHIFT.into()));
            let bucket = code.row(tally, bucket, 2);
            let old = code.load(Size::U16, bucket, 0);
            let new = code.add(old, change);
            code.store(Size::U16, bucket, 0, new);
        }
        let step = code.select(is_full, Scalar::Known(1 << 32), ONE);
        let extent = code.add(extent, step);
        let round = Scalar::Known(history.capacity as u64 * (1 << 32 | 1));
        let has_come_round = code.compare(extent, Comparison::Equal, round);
        let extent = code.select(has_come_round, capacity, extent);
        self.write_now(WordPlace::Register(head as u16), extent);
    }

    fn repeats(&mut self, history: usize, digest: Scalar) -> Scalar {
        let head = self.program.schema.histories[history].at.register;
        let ((_, count, oldest), tally, is_tallied) = (self.extent(head), self.read(TALLY), self.read(IS_TALLIED));
        let arguments = [self.registers, self.core, self.surroundings, Scalar::Known(history as u64), digest];
        let code = &mut self.code;
        // An empty history gives its count, which is in the first bucket.
        let is_in_order = code.is_zero(oldest, true);
        let after_newest = code.select(is_in_order, count, oldest);
        let slot = code.row(self.registers, after_newest, 8);
        let newest = code.load(Size::U64, slot, 8 * head as i32);
        let is_newest = code.compare(newest, Comparison::Equal, digest);
        let (repeats, bucket) = (code.number(is_newest), code.shift_right(digest, Scalar::Known(BUCKET_SHIFT.into())));
        let place = code.row(tally, bucket, 2);
        let (alike, is_spoilt) = (code.load(Size::U16, place, 0), code.is_zero(bucket, true));
        let (has_others, has_no_tally) =
            (code.compare(alike, Comparison::NotEqual, repeats), code.is_zero(is_tallied, true));
        let is_unsure = [has_others, has_no_tally].into_iter().fold(is_spoilt, |any, more| code.either(any, more));
        let repeats = code.instead_if(is_unsure, repeats, |code| code.call(digest_counter(), &arguments));
        self.forget(|place| place == IS_TALLIED);
        repeats
    }

    /// A history's first word, and its halves: how many digests there are, and the place of the oldest.
    fn extent(&mut self, head: usize) -> (Scalar, Scalar, Scalar) {
        let extent = self.number(head as u16);
        (
            extent,
            self.code.and(extent, Scalar::Known(u32::MAX.into())),
            self.code.shift_right(extent, Scalar::Known(32)),
        )
    }
}

impl Builder<'_> {
    /// The result of some work that is done only if a condition holds, and otherwise the usual one.
    fn instead_if(&mut self, condition: Truth, usual: Scalar, work: impl FnOnce(&mut Self) -> Scalar) -> Scalar {
        let (working, resting, (joined, results)) = (self.block(), self.block(), self.block_taking(1));
        self.branch(condition, working, resting);
        self.enter(working);
        let result = work(self);
        self.jump(joined, &[result]);
        self.enter(resting);
        self.jump(joined, &[usual]);
        self.enter(joined);
        results[0]
    }
}

/// Takes in the cells in which some words differ from those at `last`, and stores them there.
fn updated_hash(
    code: &mut Builder,
    mut hash: Scalar,
    words: &[Scalar],
    last: Scalar,
    table: Scalar,
    chunks: Option<usize>,
) -> Scalar {
    let add_key = |code: &mut Builder, hash, index, first: usize| {
        let row = code.row(table, index, 8);
        let key = code.load(Size::U64, row, 8 * first as i32);
        code.xor(hash, key)
    };
    for (place, &word) in words.iter().enumerate() {
        let before = code.load(Size::U64, last, 8 * place as i32);
        let changed = code.xor(word, before);
        code.store(Size::U64, last, 8 * place as i32, word);
        if let Some(chunks) = chunks {
            for chunk in 0..chunks {
                let bits = code.shift_right(changed, Scalar::Known((chunk * BITS_TOGETHER) as u64));
                let bits = code.and(bits, Scalar::Known((1 << BITS_TOGETHER) - 1));
                hash = add_key(code, hash, bits, (place * chunks + chunk) << BITS_TOGETHER);
            }
            continue;
        }
        let take_cell = |code: &mut Builder, state: &[Scalar]| {
            let (bit, below) = (code.trailing_zeros(state[1]), code.add(state[1], FULL));
            vec![add_key(code, state[0], bit, 65 * place), code.and(state[1], below)]
        };
        // A move changes two cells of a plane at most, as a rule.
        let usual = if words.len() <= MOST_WORDS_WITHOUT_BRANCHES { 2 } else { 0 };
        let state = (0..usual).fold(vec![hash, changed], |state, _| take_cell(code, &state));
        hash = code.repeat(&state, |code, state| code.is_zero(state[1], false), take_cell)[0];
    }
    hash
}

/// As [`mix`].
fn mixed(code: &mut Builder, value: Scalar) -> Scalar {
    let [first, second, last] = MIXERS.map(Scalar::Known);
    let turned = code.rotate_left(value, Scalar::Known(MIXING_TURN.into()));
    let (a, b) = (code.xor(value, first), code.xor(turned, second));
    let (high, low) = (code.multiply_high(a, b), code.multiply(a, b));
    let folded = code.xor(high, low);
    code.multiply(folded, last)
}
