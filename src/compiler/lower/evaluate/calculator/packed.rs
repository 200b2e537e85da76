//! Piles of many words, worked on 64 words at a time.

use super::Calculator;
use crate::ir::{Node, Term};
use crate::lower::evaluate::value::{Case, FEW_WORDS, Packed, Pile, Value};
use crate::lower::ground::MAX_COUNT;
use language::check::Sort;
use machine::program::list::ANY_DIGIT;
use machine::program::{Arithmetic, ListQuestion, Store, Tally};
use std::ops::Range;

type Digits = Vec<Vec<Term>>;

/// Where the rules set no limit to the copies of a card there is room for a million, but so many digits are seldom passed.
const USUAL_DIGITS: usize = 6;

fn digits_for(most: u64) -> usize {
    most.max(1).ilog2() as usize + 1
}

impl Calculator<'_> {
    /// Whether it is, or holds, a pile that is kept as bits.
    pub fn is_packed(&self, value: &Value) -> bool {
        let stores = match value {
            Value::Packed(_) => return true,
            Value::List(items) => return self.terms.chunks > 0 && items.iter().any(|item| self.is_packed(&item.0)),
            Value::Store(stores) => stores,
            Value::Run(run) => &run.stores,
            _ => return false,
        };
        !stores.is_empty() && self.ground.stores(stores).all(|store| matches!(store.tally, Tally::Bits { .. }))
    }

    /// The bits of one pile that is kept so.
    pub(super) fn packed_store(&mut self, value: &Value) -> Option<Packed> {
        let stores = match value {
            Value::Packed(pile) => return Some(pile.clone()),
            Value::Store(stores) if self.is_packed(value) => stores,
            Value::Run(run) if self.is_packed(value) => &run.stores,
            _ => return None,
        };
        let ground = self.ground;
        let lists = ground.stores(stores).map(|store| store.words.iter().map(|word| word.0));
        let words = Packed::merged(lists);
        let most = ground.stores(stores).map(Store::room).max().unwrap_or(1);
        let mut digits = vec![vec![Term::ZERO; self.terms.chunks]; digits_for(most)];
        for &(store, is_it) in stores.iter().rev() {
            let own = self.digits_of(ground.schema.stores[store].tally);
            digits = self.zipped(&own, &digits, |this, own, others| this.terms.select(is_it, own, others));
        }
        if let Value::Run(run) = value {
            for (place, digit) in (0..).zip(&mut digits) {
                for (chunk, bits) in digit.iter_mut().enumerate().filter(|(_, bits)| **bits != Term::ZERO) {
                    let first = self.terms.number(self.terms.first_of_chunk(chunk).into());
                    *bits = self.ask_for_digit(run, ListQuestion::Digit, first, place);
                }
            }
        }
        Some(Packed { words, digits, most, stores: stores.clone() })
    }

    pub(super) fn digits_of(&mut self, tally: Tally) -> Digits {
        let Tally::Bits { first, first_word, chunks, digits, .. } = tally else { return Vec::new() };
        let (start, mut all) =
            (usize::from(first_word - self.terms.first_word) / 64, vec![vec![Term::ZERO; self.terms.chunks]; digits]);
        for place in 0..chunks * digits {
            all[place % digits][start + place / digits] = self.global(first.after(place));
        }
        all
    }

    pub(super) fn tallied(&mut self, store: &Store, tally: Tally) -> Packed {
        let words = store.words.iter().map(|word| word.0).collect();
        Packed { words, digits: self.digits_of(tally), most: store.room(), stores: Vec::new() }
    }

    /// Any word, list or pile as the piles that add up to it, if all its words have bits.
    pub fn parts(&mut self, value: &Value) -> Option<Vec<Packed>> {
        match value {
            _ if self.terms.chunks == 0 => None,
            _ if let Some(pile) = self.packed_store(value) => Some(vec![pile]),
            Value::Word(word) => {
                let mut words: Vec<u16> =
                    word.among.iter().copied().filter(|&it| it != self.ground.words.nobody).collect();
                words.sort_unstable();
                words.iter().try_for_each(|&word| self.bit_of(word).map(drop))?;
                let chunks = self.terms.chunks;
                let single = |chunk| {
                    let bit = self.terms.bit_in_chunk(word.id, self.terms.first_of_chunk(chunk));
                    self.terms.arithmetic(Arithmetic::Shift, Term::ONE, bit)
                };
                let digits = vec![(0..chunks).map(single).collect()];
                Some(vec![Packed { words: words.into(), digits, most: 1, stores: Vec::new() }])
            }
            Value::List(items) => {
                let is_whole = |item: &Case<Value>| {
                    self.is_packed(&item.0) || matches!(&item.0, Value::Word(it) if it.among.len() > 1)
                };
                let (whole, rest): (Vec<_>, Vec<_>) = items.iter().cloned().partition(is_whole);
                let mut parts = Vec::new();
                if !rest.is_empty() || whole.is_empty() {
                    let pile = self.counted(&Value::List(rest)).ok()?;
                    parts.push(self.packed_counts(pile)?);
                }
                for (item, is_there) in whole {
                    for part in self.parts(&item)? {
                        let digits =
                            self.zipped(&part.digits, &[], |this, bits, none| this.terms.select(is_there, bits, none));
                        parts.push(Packed { digits, ..part });
                    }
                }
                Some(parts)
            }
            _ => self.counted(value).ok().and_then(|pile| self.packed_counts(pile)).map(|pile| vec![pile]),
        }
    }

    /// The same, where a loop over bits is better than a copy for each word, and would go in the same order.
    pub fn parts_to_loop_over(&mut self, value: &Value) -> Option<Vec<Packed>> {
        let word_of = |item: &Case<Value>| {
            if let Value::Word(word) = &item.0
                && let [only] = *word.among
            {
                Some(only)
            } else {
                None
            }
        };
        let words: Option<Vec<u16>> = match value {
            _ if self.is_packed(value) => {
                return self.parts(value).filter(|parts| parts.iter().any(|it| !it.words.is_empty()));
            }
            Value::List(items) if self.terms.chunks > 0 && items.len() > FEW_WORDS => {
                items.iter().map(word_of).collect()
            }
            Value::Pile(pile) if pile.counts.len() > FEW_WORDS => {
                pile.counts.iter().map(|&(word, count)| self.terms.is_constant(count).then_some(word)).collect()
            }
            _ => None,
        };
        words.filter(|words| words.is_sorted()).and_then(|_| self.parts(value))
    }

    fn bit_of(&self, word: u16) -> Option<(usize, i64)> {
        let place = usize::from(word.checked_sub(self.terms.first_word)?);
        let has_bit = place / 64 < self.terms.chunks && self.ground.words.sort(word) == Sort::Token;
        has_bit.then_some((place / 64, place as i64 % 64))
    }

    fn packed_counts(&mut self, mut pile: Pile) -> Option<Packed> {
        pile.counts.retain(|&(word, _)| word != self.ground.words.nobody);
        pile.counts.sort_unstable();
        let most = pile.counts.iter().map(|&(_, count)| self.terms.interval(count).high).max().unwrap_or(1);
        let most = u64::try_from(most).ok().filter(|&most| most <= MAX_COUNT as u64)?;
        let mut fixed = vec![vec![0; self.terms.chunks]; digits_for(most)];
        let mut digits = vec![vec![Term::ZERO; self.terms.chunks]; digits_for(most)];
        for &(word, count) in &pile.counts {
            let (chunk, bit) = self.bit_of(word)?;
            for (place, (fixed, digit)) in (0..).zip(fixed.iter_mut().zip(&mut digits)) {
                if let Some(count) = self.terms.as_number(count) {
                    fixed[chunk] |= (count >> place & 1) << bit;
                    continue;
                }
                let [place, bit] = [place, bit].map(|number| self.terms.number(number));
                let is_set = self.terms.arithmetic(Arithmetic::Bit, count, place);
                let own = self.terms.arithmetic(Arithmetic::Shift, is_set, bit);
                digit[chunk] = self.terms.or_bits(digit[chunk], own);
            }
        }
        for (bits, fixed) in digits.iter_mut().flatten().zip(fixed.into_iter().flatten()) {
            let fixed = self.terms.number(fixed);
            *bits = self.terms.or_bits(*bits, fixed);
        }
        Some(Packed { words: pile.counts.iter().map(|&(word, _)| word).collect(), digits, most, stores: pile.stores })
    }

    pub(super) fn unpacked(&mut self, pile: &Packed) -> Pile {
        *self.steps += pile.words.len();
        let count = |&word: &u16| {
            let id = self.terms.number(word.into());
            (word, self.copies_in(&pile.digits, id))
        };
        Pile { counts: pile.words.iter().map(count).collect(), stores: pile.stores.clone() }
    }

    /// One that is the same all through the game, and comes from no store, is a list again.
    pub fn packed_value(&mut self, mut parts: Vec<Packed>) -> Value {
        if parts.len() > 1 {
            return Value::list(parts.into_iter().map(|part| self.packed_value(vec![part])));
        }
        let pile = parts.remove(0);
        let is_fixed = pile.stores.is_empty() && pile.digits.iter().flatten().all(|&bits| self.terms.is_constant(bits));
        if !is_fixed && !pile.words.is_empty() {
            return Value::Packed(pile);
        }
        let mut pile = self.unpacked(&pile);
        pile.counts.retain(|&(_, count)| count != Term::ZERO);
        match is_fixed && pile.counts.iter().all(|&(_, count)| count == Term::ONE) {
            true => self.cases_as_list(pile.counts),
            false => Value::Pile(pile),
        }
    }

    fn zipped(&mut self, a: &[Vec<Term>], b: &[Vec<Term>], join: impl Fn(&mut Self, Term, Term) -> Term) -> Digits {
        let at = |digits: &[Vec<Term>], place: usize, chunk: usize| {
            digits.get(place).map_or(Term::ZERO, |digit| digit[chunk])
        };
        let chunks = self.terms.chunks;
        let digit = |place| (0..chunks).map(|chunk| join(self, at(a, place, chunk), at(b, place, chunk))).collect();
        (0..a.len().max(b.len())).map(digit).collect()
    }

    /// The words of which it has any.
    pub fn occupied(&mut self, pile: &Packed) -> Vec<Term> {
        self.occupied_by(std::slice::from_ref(pile))
    }

    pub fn occupied_by(&mut self, parts: &[Packed]) -> Vec<Term> {
        parts.iter().fold(vec![Term::ZERO; self.terms.chunks], |all, part| {
            let more = self.occupied_in(&part.digits);
            all.into_iter().zip(more).map(|(all, more)| self.terms.or_bits(all, more)).collect()
        })
    }

    fn occupied_in(&mut self, digits: &[Vec<Term>]) -> Vec<Term> {
        let in_chunk = |chunk: usize| digits.iter().map(|digit| digit[chunk]).collect::<Vec<_>>();
        (0..self.terms.chunks).map(|chunk| self.any_digit(&in_chunk(chunk))).collect()
    }

    /// Where they are all the digits of one stretch of a list, one look through that will do.
    fn any_digit(&mut self, digits: &[Term]) -> Term {
        if let [lowest, _, ..] = *digits
            && let Node::Listed { question: (ListQuestion::Digit, side, 0), list, offset, about } =
                *self.terms.node(lowest)
        {
            let asking = |digit| Node::Listed { question: (ListQuestion::Digit, side, digit), list, offset, about };
            if (0..).zip(digits).all(|(place, &digit)| *self.terms.node(digit) == asking(place)) {
                return self.terms.intern(asking(ANY_DIGIT));
            }
        }
        // From the top, so that those from any digit up are a part of it.
        digits.iter().rfold(Term::ZERO, |all, &digit| self.terms.or_bits(all, digit))
    }

    pub fn has_word(&mut self, chunks: &[Term], word: Term) -> Term {
        chunks.iter().enumerate().filter(|(_, bits)| **bits != Term::ZERO).fold(Term::FALSE, |any, (chunk, &bits)| {
            let bit = self.terms.bit_in_chunk(word, self.terms.first_of_chunk(chunk));
            let is_here = self.terms.arithmetic(Arithmetic::Bit, bits, bit);
            self.terms.either(any, is_here)
        })
    }

    pub fn copies_in(&mut self, digits: &[Vec<Term>], word: Term) -> Term {
        let each: Vec<Term> = digits.iter().map(|digit| self.has_word(digit, word)).collect();
        self.in_binary(each, digits, |this, large| this.has_word(large, word))
    }

    pub fn size(&mut self, pile: &Packed) -> Term {
        let mut each = vec![Term::ZERO; pile.digits.len()];
        for chunk in 0..self.terms.chunks {
            for (sum, digit) in each.iter_mut().zip(&pile.digits) {
                let ones = self.terms.arithmetic(Arithmetic::Ones, digit[chunk], digit[chunk]);
                *sum = self.terms.plus(*sum, ones);
            }
        }
        self.in_binary(each, &pile.digits, |this, large| this.terms.any_bits(large))
    }

    /// Adds up a number for each of a pile's digits. It skips the high ones unless they `count`, given the words that
    /// have any.
    fn in_binary(
        &mut self,
        numbers: Vec<Term>,
        digits: &[Vec<Term>],
        count: impl FnOnce(&mut Self, &[Term]) -> Term,
    ) -> Term {
        let add_up = |this: &mut Self, places: Range<usize>| {
            places.filter(|&place| numbers[place] != Term::ZERO).fold(Term::ZERO, |sum, place| {
                let worth = this.terms.number(1 << place);
                let worth = this.terms.arithmetic(Arithmetic::Times, numbers[place], worth);
                this.terms.plus(sum, worth)
            })
        };
        if digits.len() <= 2 * USUAL_DIGITS {
            return add_up(self, 0..digits.len());
        }
        let (low, high) = (add_up(self, 0..USUAL_DIGITS), add_up(self, USUAL_DIGITS..digits.len()));
        let large = self.occupied_in(&digits[USUAL_DIGITS..]);
        let counts = count(self, &large);
        let high = self.terms.select(counts, high, Term::ZERO);
        self.terms.plus(low, high)
    }

    /// Its words, parted by how many copies they have, with that number. For more than three, it is `copies`.
    /// Each part comes with a quick test that fails if it is sure to be empty.
    pub fn by_copies(&mut self, pile: &Packed, copies: Term) -> Vec<Case<(Vec<Term>, Term)>> {
        let [several, many] = [1, 2].map(|digit| self.occupied_in(&pile.digits[digit..]));
        let (terms, odd) = (&mut *self.terms, &pile.digits[0]);
        let mut each = |a: &[Term], operation, b: &[Term]| -> Vec<Term> {
            a.iter().zip(b).map(|(&a, &b)| terms.arithmetic(operation, a, b)).collect()
        };
        let (ones, few) = (each(odd, Arithmetic::BitClear, &several), each(&several, Arithmetic::BitClear, &many));
        let (twos, threes) = (each(&few, Arithmetic::BitClear, odd), each(&few, Arithmetic::BitAnd, odd));
        let (is_any, [two, three]) = (terms.any_bits(&several), [2, 3].map(|number| terms.number(number)));
        let mut parts = vec![((ones, Term::ONE), Term::TRUE), ((twos, two), is_any), ((threes, three), is_any)];
        parts.extend((pile.digits.len() > 2).then_some(((many, copies), is_any)));
        parts
    }

    /// With all the copies of the words in a mask, and none of the others.
    pub fn masked(&mut self, pile: &Packed, mask: &[Term]) -> Packed {
        let digits =
            self.zipped(&pile.digits, &vec![mask.to_vec(); pile.digits.len()], |this, a, b| this.terms.and_bits(a, b));
        let may_stay = |&word: &u16| {
            self.bit_of(word)
                .is_some_and(|(chunk, bit)| self.terms.as_number(mask[chunk]).is_none_or(|bits| bits >> bit & 1 == 1))
        };
        Packed { words: pile.words.iter().copied().filter(may_stay).collect(), digits, ..pile.clone() }
    }

    /// All the parts as one pile.
    pub fn together(&mut self, parts: &[Packed]) -> Packed {
        let [_, _, ..] = parts else { return parts[0].clone() };
        let (a, b) = parts.split_at(parts.len() / 2);
        let (a, b) = (self.together(a), self.together(b));
        let (most, mut carries) = (a.most + b.most, vec![Term::ZERO; self.terms.chunks]);
        let mut digits =
            self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.arithmetic(Arithmetic::BitXor, a, b));
        let in_both = self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.and_bits(a, b));
        for (digit, in_both) in digits.iter_mut().zip(in_both) {
            for ((bits, in_both), carry) in digit.iter_mut().zip(in_both).zip(&mut carries) {
                let carried = self.terms.and_bits(*bits, *carry);
                *bits = self.terms.arithmetic(Arithmetic::BitXor, *bits, *carry);
                *carry = self.terms.or_bits(in_both, carried);
            }
        }
        digits.push(carries);
        digits.truncate(digits_for(most));
        let stores = a.stores.iter().chain(&b.stores).map(|&(store, _)| (store, Term::TRUE)).collect();
        Packed { words: Packed::all_words(&[a, b]), digits, most, stores }
    }

    /// `a` without as many copies as `b` has, as far as it has them.
    pub fn lessened(&mut self, a: &Packed, b: &Packed) -> Packed {
        let mut digits =
            self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.arithmetic(Arithmetic::BitXor, a, b));
        let lacks = self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.clear_bits(b, a));
        let mut borrows = vec![Term::ZERO; self.terms.chunks];
        for (digit, lacks) in digits.iter_mut().zip(lacks) {
            for ((bits, lacks), borrow) in digit.iter_mut().zip(lacks).zip(&mut borrows) {
                let passed_on = self.terms.clear_bits(*borrow, *bits);
                *bits = self.terms.arithmetic(Arithmetic::BitXor, *bits, *borrow);
                *borrow = self.terms.or_bits(lacks, passed_on);
            }
        }
        digits.truncate(a.digits.len());
        let enough: Vec<Term> = borrows.into_iter().map(|short| self.complement(short)).collect();
        self.masked(&Packed { digits, ..a.clone() }, &enough)
    }

    /// The words of which `a` has fewer copies than `b`.
    pub fn fewer(&mut self, a: &Packed, b: &Packed) -> Vec<Term> {
        let lacks = self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.clear_bits(b, a));
        let exceeds = self.zipped(&a.digits, &b.digits, |this, a, b| this.terms.clear_bits(a, b));
        let in_chunk = |chunk: usize| {
            lacks.iter().zip(&exceeds).fold(Term::ZERO, |below, (lacks, exceeds)| {
                let below = self.terms.clear_bits(below, exceeds[chunk]);
                self.terms.or_bits(below, lacks[chunk])
            })
        };
        (0..lacks[0].len()).map(in_chunk).collect()
    }

    /// The counts of `a` for the words in a mask, and those of `b` for the others.
    pub fn mixed(&mut self, mask: &[Term], a: &Packed, b: &Packed) -> Packed {
        let others: Vec<Term> = mask.iter().map(|&bits| self.complement(bits)).collect();
        let (ours, theirs) = (self.masked(a, mask), self.masked(b, &others));
        let digits = self.zipped(&ours.digits, &theirs.digits, |this, a, b| this.terms.or_bits(a, b));
        Packed { words: Packed::all_words(&[ours, theirs]), digits, most: a.most.max(b.most), stores: a.stores.clone() }
    }

    pub fn complement(&mut self, bits: Term) -> Term {
        let all = self.terms.all_bits();
        self.terms.clear_bits(all, bits)
    }
}
