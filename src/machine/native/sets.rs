//! Work on sets of cells, word by word.

use super::builder::{Builder, Comparison, ONE, Scalar, Size, Truth, ZERO};
use cranelift_codegen::ir::Opcode;

pub type SetWords = Vec<Scalar>;

pub fn known(words: &[u64]) -> SetWords {
    words.iter().map(|&word| Scalar::Known(word)).collect()
}

impl Builder<'_> {
    pub fn wordwise(&mut self, a: &[Scalar], b: &[Scalar], join: fn(&mut Self, Scalar, Scalar) -> Scalar) -> SetWords {
        a.iter().zip(b).map(|(&a, &b)| join(self, a, b)).collect()
    }

    pub fn intersection(&mut self, a: &[Scalar], b: &[Scalar]) -> SetWords {
        self.wordwise(a, b, Self::and)
    }

    pub fn union(&mut self, a: &[Scalar], b: &[Scalar]) -> SetWords {
        self.wordwise(a, b, Self::or)
    }

    pub fn difference(&mut self, a: &[Scalar], b: &[Scalar]) -> SetWords {
        self.wordwise(a, b, Self::without)
    }

    /// As `without`, for a `b` that is ready sooner: it takes the last mask off `a`, so that `a` has one step less to go.
    pub fn without_early(&mut self, a: Scalar, b: Scalar) -> Scalar {
        let masked = |code: &Self, word: Scalar| match code.making(word)? {
            (Opcode::Band, parts) if let Scalar::Known(mask) = parts[1] => Some((parts[0], mask)),
            _ => None,
        };
        let (word, mask) = match self.making(a) {
            Some((Opcode::Bor, parts))
                if let (Scalar::Known(more), Some((word, mask))) = (parts[0], masked(self, parts[1])) =>
            {
                (self.or(word, parts[0]), mask | more)
            }
            _ => masked(self, a).unwrap_or((a, u64::MAX)),
        };
        let open = self.without(Scalar::Known(mask), b);
        self.and(word, open)
    }

    pub fn is_empty(&mut self, set: &[Scalar], wanted: bool) -> Truth {
        let all = set.iter().fold(ZERO, |all, &word| self.or(all, word));
        self.is_zero(all, wanted)
    }

    pub fn meets(&mut self, a: &[Scalar], b: &[Scalar]) -> Truth {
        let both = self.intersection(a, b);
        self.is_empty(&both, false)
    }

    pub fn size(&mut self, set: &[Scalar]) -> Scalar {
        set.iter().fold(ZERO, |size, &word| {
            let ones = self.count_ones(word);
            self.add(size, ones)
        })
    }

    pub fn select_set(&mut self, condition: Truth, then: &[Scalar], otherwise: &[Scalar]) -> SetWords {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.select(condition, then, otherwise)).collect()
    }

    pub fn only_if(&mut self, condition: Truth, set: &[Scalar]) -> SetWords {
        set.iter().map(|&word| self.select(condition, word, ZERO)).collect()
    }

    /// Rotates a set and masks it. A part that the mask would remove is left out.
    pub fn shifted(&mut self, set: &[Scalar], amount: usize, mask: &[Scalar]) -> SetWords {
        let (width, part) = (set.len(), amount as u64 % 64);
        if width == 1 {
            let rotated = self.rotate_left(set[0], Scalar::Known(part));
            return vec![self.and(rotated, mask[0])];
        }
        let word = |index: usize| {
            let source = |back: usize| set[(index + 2 * width - amount / 64 % width - back) % width];
            let wanted = if let Scalar::Known(bits) = mask[index] { bits } else { u64::MAX };
            let upper = if wanted >> part == 0 { ZERO } else { self.shift_left(source(0), Scalar::Known(part)) };
            let is_carried = wanted & ((1 << part) - 1) != 0;
            let lower = if is_carried { self.shift_right(source(1), Scalar::Known(64 - part)) } else { ZERO };
            let rotated = self.or(upper, lower);
            self.and(rotated, mask[index])
        };
        (0..width).map(word).collect()
    }

    /// The place of the lowest bit, or the number of bits if there is none.
    pub fn lowest_bit(&mut self, set: &[Scalar]) -> Scalar {
        let mut place = None;
        for (index, &word) in set.iter().enumerate().rev() {
            let (zeros, is_here) = (self.trailing_zeros(word), self.is_zero(word, false));
            let here = self.add(zeros, Scalar::Known(64 * index as u64));
            place = Some(place.map_or(here, |later| self.select(is_here, here, later)));
        }
        place.unwrap_or(ZERO)
    }

    /// Changes each word, in the order given, as far as the first whose `stops` is not 0. The later ones become 0.
    pub fn up_to_first(
        &mut self,
        stops: &[Scalar],
        rises: bool,
        change: impl Fn(&mut Self, Scalar) -> Scalar,
    ) -> SetWords {
        let (mut set, mut earlier) = (vec![ZERO; stops.len()], ZERO);
        for step in 0..stops.len() {
            let index = if rises { step } else { stops.len() - 1 - step };
            let (changed, is_reached) = (change(self, stops[index]), self.is_zero(earlier, true));
            set[index] = self.select(is_reached, changed, ZERO);
            earlier = self.or(earlier, stops[index]);
        }
        set
    }

    pub fn lowest_cell(&mut self, set: &[Scalar]) -> SetWords {
        self.up_to_first(set, true, |builder, word| {
            let negated = builder.negate(word);
            builder.and(word, negated)
        })
    }

    pub fn highest_cell(&mut self, set: &[Scalar]) -> SetWords {
        self.up_to_first(set, false, |builder, word| {
            let zeros = builder.leading_zeros(word);
            let top = builder.shift_right(Scalar::Known(1 << 63), zeros);
            builder.and(word, top)
        })
    }

    /// The set of one bit, whose place is taken modulo the number of bits.
    pub fn single(&mut self, bit: Scalar, width: usize) -> SetWords {
        let (word, index) = (self.shift_left(ONE, bit), self.shift_right(bit, Scalar::Known(6)));
        let index = self.and(index, Scalar::Known(width as u64 - 1));
        self.in_word(word, index, width)
    }

    /// The set that has this word at an index, and nothing else.
    pub fn in_word(&mut self, word: Scalar, index: Scalar, width: usize) -> SetWords {
        let place = |place: u64| {
            let is_here = self.compare(index, Comparison::Equal, Scalar::Known(place));
            self.select(is_here, word, ZERO)
        };
        (0..width as u64).map(place).collect()
    }

    /// The address of a row, in a table whose rows have so many bytes.
    pub fn row(&mut self, table: Scalar, row: Scalar, bytes: usize) -> Scalar {
        let offset = self.multiply(row, Scalar::Known(bytes as u64));
        self.add(table, offset)
    }

    pub fn load_set(&mut self, address: Scalar, first_word: usize, width: usize) -> SetWords {
        (first_word..first_word + width).map(|word| self.load(Size::U64, address, 8 * word as i32)).collect()
    }

    pub fn store_set(&mut self, address: Scalar, first_word: usize, set: &[Scalar]) {
        (first_word..).zip(set).for_each(|(index, &word)| self.store(Size::U64, address, 8 * index as i32, word));
    }

    /// Runs `body` on some words for as long as `goes_on` holds of them, and gives them as they are then.
    pub fn repeat(
        &mut self,
        first: &[Scalar],
        goes_on: impl FnOnce(&mut Self, &[Scalar]) -> Truth,
        body: impl FnOnce(&mut Self, &[Scalar]) -> Vec<Scalar>,
    ) -> Vec<Scalar> {
        let ((top, words), inside, done) = (self.block_taking(first.len()), self.block(), self.block());
        self.jump(top, first);
        self.enter(top);
        let condition = goes_on(self, &words);
        self.branch(condition, inside, done);
        self.enter(inside);
        let next = body(self, &words);
        self.jump(top, &next);
        self.enter(done);
        words
    }
}
