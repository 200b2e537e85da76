//! Tells whether a position has been seen before.
//!
//! Stored positions hold these hashes, so they depend on names and cells, never on the layout in bits.

use super::set::{Registers, keep_scalar};
use crate::program::{Hashed, History, Program, Store, Tally};

pub const MIXERS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03, 0x2545_f491_4f6c_dd1d];
pub const MIXING_TURN: u32 = 29;

/// What each bit of the state adds to a hash.
#[derive(Default)]
pub struct Keys {
    /// The register of each word of a set that is hashed.
    pub words: Vec<u16>,
    /// For each of those, a key for each bit, and then 0 for no bit.
    pub bits: Vec<[u64; 65]>,
    pub numbers: Vec<Hashed>,
    /// Those that are more than some numbers.
    pub stores: Vec<Store>,
    /// The bits of a digest that are kept, and the one that marks it as long.
    pub kept: u64,
    pub long: u64,
}

/// Keeps the last state that it hashed, so that it need look only at the cells that differ.
pub struct Hasher {
    pub last: Vec<u64>,
    /// Of the sets in `last`.
    pub hash: u64,
}

impl Keys {
    pub fn new(program: &Program) -> Self {
        let (mut keys, board) = (Self::default(), &program.board);
        (keys.kept, keys.long) = if program.schema.has_short_digests { (History::HIGH_HALF, 0) } else { (u64::MAX, 1) };
        for &hashed in program.schema.hashed.iter().filter(|_| !program.schema.histories.is_empty()) {
            if !hashed.is_set {
                keys.numbers.push(hashed);
                continue;
            }
            for word in 0..board.width {
                let mut bits = [0; 65];
                for (bit, key) in (64 * word..).zip(&mut bits[..64]) {
                    *key = board.cell_at_bit(bit).map_or(0, |cell| mix(hashed.salt ^ u64::from(cell.0)));
                }
                keys.words.push((hashed.register + word) as u16);
                keys.bits.push(bits);
            }
        }
        let is_more = |store: &&Store| store.order.is_some() || matches!(store.tally, Tally::Bits { .. });
        keys.stores =
            program.schema.stores.iter().filter(|store| !store.salts.is_empty()).filter(is_more).cloned().collect();
        keys
    }

    /// What some bits of the set at a register add to a hash.
    pub fn of_bits(&self, register: usize, bits: impl Iterator<Item = u32>) -> u64 {
        let Some(first) = self.words.iter().position(|&word| usize::from(word) == register) else { return 0 };
        bits.fold(0, |hash, bit| hash ^ self.bits[first + bit as usize / 64][bit as usize % 64])
    }
}

impl Hasher {
    pub fn new(keys: &Keys) -> Self {
        Self { last: vec![0; keys.words.len()], hash: 0 }
    }

    /// Which words change cannot be guessed, so it takes no branch for each.
    #[inline(always)]
    pub fn hash(&mut self, keys: &Keys, registers: &Registers, player: u16, correction: u64) -> u64 {
        let groups = keys.words.chunks(64).zip(self.last.chunks_mut(64)).zip(keys.bits.chunks(64));
        for ((words, last), bits) in groups {
            let now = |word: u16| registers[usize::from(word)];
            let mut places = 0u64;
            for (&word, &last) in words.iter().zip(&*last).rev() {
                places = places << 1 | u64::from(now(word) != last);
                keep_scalar();
            }
            while places != 0 {
                let place = places.trailing_zeros() as usize;
                let mut changed = std::mem::replace(&mut last[place], now(words[place])) ^ last[place];
                while changed != 0 {
                    for _ in 0..2 {
                        self.hash ^= bits[place][changed.trailing_zeros() as usize];
                        changed &= changed.wrapping_sub(1);
                    }
                }
                places &= places - 1;
            }
        }
        let mut hash = self.hash ^ mix(player.into()) ^ correction;
        for &Hashed { register, salt, .. } in &keys.numbers {
            hash ^= if registers[register] == 0 { 0 } else { mix(salt ^ registers[register]) };
        }
        if !keys.stores.is_empty() {
            hash ^= of_stores(&keys.stores, registers);
        }
        hash & keys.kept | keys.long
    }
}

/// A count adds what it would as a number of its own.
#[inline(never)]
fn of_stores(stores: &[Store], state: &[u64]) -> u64 {
    let mut hash = 0;
    for store in stores {
        let salt = |word| store.words.iter().position(|&own| own == word).map_or(0, |place| store.salts[place]);
        if let Tally::Bits { .. } = store.tally {
            hash = store.contents(state).fold(hash, |hash, (word, count)| hash ^ mix(salt(word) ^ count));
        }
        let things = store.things(state).into_iter();
        hash ^= things.fold(0, |below, thing| mix(below ^ thing.word.map_or(1, salt) ^ thing.facing as u64));
    }
    hash
}

#[inline(always)]
pub fn mix(value: u64) -> u64 {
    let folded = u128::from(value ^ MIXERS[0]) * u128::from(value.rotate_left(MIXING_TURN) ^ MIXERS[1]);
    ((folded >> 64) as u64 ^ folded as u64).wrapping_mul(MIXERS[2])
}
