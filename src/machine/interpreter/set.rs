//! A set of cells, `W` words wide, as the machine works on it.

use super::processor::Processor;
use crate::program::REGISTERS;
use model::board::WIDTHS;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// Longer than any `u16` plus a set, so that no access needs a bounds check. Pages that are never used cost nothing.
pub type Registers = [u64; REGISTERS + WIDTHS[WIDTHS.len() - 1]];

/// Wider sets are rare, so their work is not copied into each handler, and no processor has handlers of its own for them.
pub const WIDEST_TUNED: usize = 16;

/// Copied with one wide store, which a wide load can follow at once. After two narrow stores it would wait.
static TWO_WORD_SINGLES: [[u64; 2]; 128] = {
    let (mut singles, mut bit) = ([[0; 2]; 128], 0);
    while bit < 128 {
        singles[bit][bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    singles
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<const W: usize>(pub [u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Self([0; W]);
    pub const BITS: u32 = 64 * W as u32;

    /// Does some work on every word: in place for narrow sets, and in a function of its own for wide ones.
    #[inline(always)]
    fn throughout<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if const { W > WIDEST_TUNED } { out_of_line(work) } else { work() }
    }

    #[inline(always)]
    fn of_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(Self::throughout(
            #[inline(always)]
            || words_of(word),
        ))
    }

    #[inline(always)]
    pub fn read(words: &[u64], at: usize) -> Self {
        Self(*words[at..].first_chunk().expect("a whole set is there"))
    }

    #[inline(always)]
    pub fn write(self, words: &mut [u64], at: usize) {
        *words[at..].first_chunk_mut().expect("there is room for a set") = self.0;
    }

    /// Needs no bounds check, as the registers reach past any `u16`.
    #[inline(always)]
    pub fn load(registers: &Registers, register: u16) -> Self {
        Self::read(registers, usize::from(register))
    }

    #[inline(always)]
    pub fn single(bit: u32) -> Self {
        let bit = bit % Self::BITS;
        if W == 2 {
            return Self::read(&TWO_WORD_SINGLES[bit as usize], 0);
        }
        Self::of_words(|index| u64::from(index as u32 == bit / 64) << (bit % 64))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.total(|all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.total(|count, word| count + u64::from(word.count_ones())) as u32
    }

    #[inline(always)]
    fn total(self, add: impl Fn(u64, u64) -> u64) -> u64 {
        Self::throughout(
            #[inline(always)]
            || {
                let (mut total, mut index) = (0, 0);
                while index < W {
                    (total, index) = (add(total, self.0[index]), index + 1);
                }
                total
            },
        )
    }

    /// The set if the condition holds, and nothing otherwise, with no branch.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        let mask = u64::from(condition).wrapping_neg();
        Self::of_words(|index| self.0[index] & mask)
    }

    /// The place of the lowest bit, or `BITS` if there is none.
    #[inline(always)]
    pub fn lowest(self) -> u32 {
        if W <= 2 {
            return self.wide().trailing_zeros().min(Self::BITS);
        }
        let word = Self::throughout(
            #[inline(always)]
            || self.0.iter().position(|&word| word != 0),
        );
        word.map_or(Self::BITS, |index| 64 * index as u32 + self.0[index].trailing_zeros())
    }

    /// The place of the highest bit of a set that has one.
    #[inline(always)]
    pub fn highest(self) -> u32 {
        let word = self.0.iter().rposition(|&word| word != 0);
        word.map_or(0, |index| 64 * index as u32 + self.0[index].ilog2())
    }

    #[inline(always)]
    pub fn bits(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let bit = self.any().then(|| self.lowest())?;
            let word = &mut self.0[bit as usize / 64 % W];
            *word &= *word - 1;
            Some(bit)
        })
    }

    /// The place of the bit that has `rank` others below it.
    #[inline(always)]
    pub fn nth(self, processor: impl Processor, mut rank: u32) -> u32 {
        let (mut word, mut base, mut passed) = (self.0[0], 0, 0);
        let wanted = rank;
        for index in 1..W {
            passed += self.0[index - 1].count_ones();
            let is_later = passed <= wanted;
            word = std::hint::select_unpredictable(is_later, self.0[index], word);
            base = std::hint::select_unpredictable(is_later, 64 * index as u32, base);
            rank = std::hint::select_unpredictable(is_later, wanted.wrapping_sub(passed), rank);
        }
        base + processor.nth_bit(word, rank)
    }

    #[inline(always)]
    pub fn rotate(self, amount: u32) -> Self {
        match W {
            1 => Self([self.0[0].rotate_left(amount); W]),
            2 => Self::from_wide(self.wide().rotate_left(amount)),
            _ => self.rotate_words(amount),
        }
    }

    /// Out of line: a copy at every use would only slow the build.
    #[inline(never)]
    fn rotate_words(self, amount: u32) -> Self {
        let (whole, part) = (amount as usize / 64, amount % 64);
        let twice = [self.0, self.0];
        let words = &twice.as_flattened()[W - 1 - whole % W..][..=W];
        Self::of_words(|index| words[index + 1] << part | words[index] >> 1 >> (63 - part))
    }

    /// The first two words as one number.
    #[inline(always)]
    pub fn wide(self) -> u128 {
        u128::from(self.0[0]) | if W > 1 { u128::from(self.0[1 % W]) << 64 } else { 0 }
    }

    #[inline(always)]
    pub fn from_wide(wide: u128) -> Self {
        Self::of_words(|index| if index < 2 { (wide >> (64 * index)) as u64 } else { 0 })
    }
}

macro_rules! wordwise {
    ($trait:ident, $method:ident) => {
        impl<const W: usize> $trait for Set<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::of_words(|index| self.0[index].$method(other.0[index]))
            }
        }
    };
}

wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl<const W: usize> Not for Set<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::of_words(|index| !self.0[index])
    }
}

/// As `array::from_fn`, which takes far longer to build when there are thousands of it.
#[inline(always)]
pub fn words_of<const W: usize>(mut word: impl FnMut(usize) -> u64) -> [u64; W] {
    let (mut words, mut index) = ([0; W], 0);
    while index < W {
        words[index] = word(index);
        index += 1;
    }
    words
}

/// Stops the compiler from vectorising a short loop: wide loads would wait for the narrow stores before them.
#[inline(always)]
pub fn keep_scalar() {
    std::hint::black_box(());
}
