//! How the counts of a store lie in the state.

use super::global::Global;
use model::Word;

/// The count of each word, in numbers that follow one another among the variables and the registers.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    /// One number for each of the store's words.
    Counters(Global),
    /// For each chunk of 64 words from `first_word` on, one number for each binary digit of their counts.
    Bits { first: Global, first_word: u16, chunks: usize, digits: usize, is_sorted: bool },
}

/// Few games have more copies of a card than so many binary digits count.
const MOST_LOW_DIGITS: usize = 3;

/// The part of a count that most changes keep within.
#[derive(Clone, Copy)]
pub(crate) enum LowDigits {
    /// The register of all of it.
    Whole(usize),
    /// One bit of so many registers. They cannot pass the bound while the `top` digit, so many registers on, is 0.
    Bits { first: usize, bit: usize, count: usize, top: Option<usize> },
}

#[inline]
pub(super) fn place_among(words: &[Word], word: Word) -> Option<usize> {
    // Most stores hold words that follow one another.
    let guess = usize::from(word.0.wrapping_sub(words.first()?.0));
    if words.get(guess) == Some(&word) { Some(guess) } else { words.iter().position(|&own| own == word) }
}

impl Tally {
    /// Its places in the state.
    pub fn parts(self, words: usize) -> impl Iterator<Item = Global> {
        let (first, length) = match self {
            Self::Counters(first) => (first, words),
            Self::Bits { first, chunks, digits, .. } => (first, chunks * digits),
        };
        (0..length).map(move |place| first.after(place))
    }

    /// The digits of the chunk that a word is in, and its bit there.
    #[inline]
    fn bits_of(self, word: Word) -> Option<(std::ops::Range<usize>, usize)> {
        let Self::Bits { first, first_word, chunks, digits, .. } = self else { return None };
        let place = word.index().checked_sub(first_word.into()).filter(|place| place / 64 < chunks)?;
        let start = first.register + place / 64 * digits;
        Some((start..start + digits, place % 64))
    }

    /// Where the lowest digits of a word's count are, if it is one of the words.
    #[inline]
    pub(crate) fn low_digits(self, words: &[Word], word: Word) -> Option<LowDigits> {
        let place = place_among(words, word)?;
        if let Self::Counters(first) = self {
            return Some(LowDigits::Whole(first.register + place));
        }
        let (digits, bit) = self.bits_of(word)?;
        let (count, top) = ((digits.len() - 1).clamp(1, MOST_LOW_DIGITS), digits.len() - 1);
        Some(LowDigits::Bits { first: digits.start, bit, count, top: (top > 0).then_some(top) })
    }

    #[inline]
    pub(super) fn count(self, words: &[Word], state: &[u64], word: Word) -> u64 {
        if let Self::Counters(first) = self {
            return place_among(words, word).map_or(0, |place| state[first.register + place]);
        }
        let Some((digits, bit)) = self.bits_of(word) else { return 0 };
        state[digits].iter().rev().fold(0, |count, digit| count << 1 | digit >> bit & 1)
    }

    #[inline]
    pub(super) fn write(self, words: &[Word], state: &mut [u64], word: Word, mut count: u64) {
        if let Self::Counters(first) = self {
            place_among(words, word).into_iter().for_each(|at| state[first.register + at] = count);
        } else if let Some((digits, bit)) = self.bits_of(word) {
            for digit in &mut state[digits] {
                (*digit, count) = (*digit & !(1 << bit) | (count & 1) << bit, count >> 1);
            }
        }
    }

    pub(super) fn contents(self, words: &[Word], state: &[u64]) -> impl Iterator<Item = (Word, u64)> {
        let (mut place, mut rest) = (0, 0u64);
        std::iter::from_fn(move || match self {
            Self::Counters(first) => {
                let found = (place..words.len()).find(|at| state[first.register + at] > 0)?;
                place = found + 1;
                Some((words[found], state[first.register + found]))
            }
            Self::Bits { is_sorted: false, .. } => {
                let mut counts = (place..words.len()).map(|at| (at, self.count(words, state, words[at])));
                let (found, count) = counts.find(|&(_, count)| count > 0)?;
                place = found + 1;
                Some((words[found], count))
            }
            Self::Bits { first, first_word, chunks, digits, .. } => {
                while rest == 0 && place < chunks {
                    rest = state[first.register + place * digits..][..digits].iter().fold(0, |all, digit| all | digit);
                    place += 1;
                }
                let word =
                    (rest != 0).then(|| Word(first_word + 64 * (place as u16 - 1) + rest.trailing_zeros() as u16))?;
                rest &= rest - 1;
                Some((word, self.count(words, state, word)))
            }
        })
    }
}
