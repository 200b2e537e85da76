//! The order of a pile, as a list of 16-bit items, four to a register. The first is its length, and unused ones are 0.

use model::Word;

/// The item of a thing that chance has yet to draw. The words in a list come before it.
pub const UNDRAWN: u16 = 0x3fff;
/// A place above the top of any list.
pub const PAST_THE_TOP: i64 = 0xffff;
/// In a [`ListQuestion::Digit`], it asks which counts are above 0.
pub const ANY_DIGIT: u8 = u8::MAX;

/// One thing in a pile that is in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thing {
    /// `None` while it is undrawn.
    pub word: Option<Word>,
    pub facing: Facing,
    /// One bit for each player who has been shown it where it lies.
    pub shown_to: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    /// It is seen by those who see its store.
    Usual,
    /// All see it, though its store is hidden.
    Up,
    Down,
}

/// Which things of a list count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Either,
    FaceUp,
    FaceDown,
}

/// A question about a stretch of the things that count. Places count from 0, at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListQuestion {
    Size,
    /// How many things count below the stretch's top, if that is taken as a place in the whole list.
    Below,
    /// The topmost word, or else the given one.
    Top,
    /// The place in the whole list of the topmost thing.
    Place,
    /// From 1, where in the stretch the topmost copy of the word is; or 0.
    Position,
    Copies,
    /// From 1, the place in the whole list of the topmost thing that is undrawn; or 0.
    Undrawn,
    /// One binary digit of the count of each of the 64 words from the given one on.
    Digit,
}

impl Thing {
    pub(super) fn unpacked(item: u16) -> Self {
        let word = Some(Word(item & UNDRAWN)).filter(|word| word.0 != UNDRAWN);
        Self { word, facing: Facing::numbered((item >> 14).into()), shown_to: 0 }
    }

    /// Its item in the list of things, and in that of who has been shown them.
    pub(super) fn packed(self) -> [u16; 2] {
        [self.word.map_or(UNDRAWN, |word| word.0) | (self.facing as u16) << 14, self.shown_to]
    }
}

impl Facing {
    pub(crate) fn numbered(number: usize) -> Self {
        [Self::Usual, Self::Up, Self::Down][number % 3]
    }
}

impl ListQuestion {
    /// An instruction's `small`.
    pub fn number(self, side: Side, digit: u8) -> u16 {
        self as u16 | (side as u16) << 4 | u16::from(digit) << 8
    }
}

/// The registers that a list takes.
pub fn size(capacity: usize) -> usize {
    (capacity + 1).div_ceil(4)
}

pub(crate) fn length(list: &[u64]) -> usize {
    usize::from(list[0] as u16)
}

pub(super) fn get(list: &[u64], place: usize) -> u16 {
    (list[(place + 1) / 4] >> (16 * ((place + 1) % 4))) as u16
}

pub(super) fn set(list: &mut [u64], place: usize, item: u16) {
    let (word, shift) = (&mut list[(place + 1) / 4], 16 * ((place + 1) % 4));
    *word = *word & !(0xffff << shift) | u64::from(item) << shift;
}

pub(super) fn insert(list: &mut [u64], place: usize, item: u16) {
    (place..length(list)).rev().for_each(|above| set(list, above + 1, get(list, above)));
    set(list, place, item);
    list[0] += 1;
}

pub(super) fn remove(list: &mut [u64], place: usize) {
    let top = length(list) - 1;
    (place..top).for_each(|above| set(list, above, get(list, above + 1)));
    set(list, top, 0);
    list[0] -= 1;
}

/// `about` holds the stretch's bottom, its top and a word, in 16 bits each.
#[inline(never)]
pub(crate) fn answer(list: &[u64], question: u16, about: u64) -> i64 {
    use ListQuestion::{Below, Copies, Digit, Place, Position, Size, Top, Undrawn};
    let part = |shift: u32| usize::from((about >> shift) as u16);
    let (low, high, word) = (part(0), part(16), part(32));
    let (side, digit, length) = (question >> 4 & 15, (question >> 8) as u8, length(list));
    let word_at = |place: usize| usize::from(get(list, place) & UNDRAWN);
    // One bit for each facing that counts.
    let facings = [0b111, 0b011, 0b100][usize::from(side) % 3];
    let counts = |&place: &usize| facings >> (get(list, place) >> 14) & 1 == 1;
    let (mut start, mut end) = (low.min(length), high.min(length));
    if side != Side::Either as u16 && (low > 0 || high < length) {
        let mut below = 0;
        (start, end) = (0, 0);
        for place in 0..length {
            (start, end) = (start + usize::from(below < low), end + usize::from(below < high));
            below += usize::from(counts(&place));
        }
    }
    let mut places = (start..end).filter(counts);
    (match [Size, Below, Top, Place, Position, Copies, Undrawn, Digit][usize::from(question & 7)] {
        Size if side == Side::Either as u16 => end.saturating_sub(start),
        Size => places.count(),
        Below => (0..high.min(length)).filter(counts).count(),
        Top => places.next_back().map(word_at).filter(|&top| top != usize::from(UNDRAWN)).unwrap_or(word),
        Place => places.next_back().unwrap_or(0),
        Position => places.rfind(|&place| word_at(place) == word).map_or(0, |_| places.count() + 1),
        Copies => places.filter(|&place| word_at(place) == word).count(),
        Undrawn => places.rfind(|&place| word_at(place) == usize::from(UNDRAWN)).map_or(0, |place| place + 1),
        Digit => {
            let bits = (start..end).map(|place| {
                let bit = word_at(place).wrapping_sub(word);
                u64::from(counts(&place) & (bit < 64)) << (bit % 64)
            });
            return digit_of_sum(bits, digit) as i64;
        }
    }) as i64
}

/// For each of 64 counts, one binary digit.
#[inline(always)]
fn digit_of_sum(ones: impl Iterator<Item = u64>, digit: u8) -> u64 {
    if digit == ANY_DIGIT {
        return ones.fold(0, |any, bits| any | bits);
    }
    let mut digits = [0u64; 16];
    for mut carry in ones {
        for digit in &mut digits[..=usize::from(digit).min(15)] {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }
    digits.get(usize::from(digit)).map_or(0, |&bits| bits)
}
