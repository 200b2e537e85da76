//! Reads from a pile's binary digits which words it has, and how many copies.

use super::Calculator;
use crate::ir::{Node, Term};
use crate::lower::evaluate::value::{Case, Packed};
use machine::program::list::ANY_DIGIT;
use machine::program::{Arithmetic, ListQuestion};
use std::ops::Range;

/// Where the rules set no limit to the copies of a card there is room for a million, but so many digits are seldom passed.
const USUAL_DIGITS: usize = 6;
/// Words with no more copies than so many digits count are parted by that number.
const PARTED_DIGITS: usize = 3;

impl Calculator<'_> {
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

    /// Its words, parted by how many copies they have, with that number. For the last part, it is `copies`.
    /// Each part comes with a quick test that fails if it is sure to be empty.
    pub fn by_copies(&mut self, pile: &Packed, copies: Term) -> Vec<Case<(Vec<Term>, Term)>> {
        let (parted, mut parts) = (pile.digits.len().min(PARTED_DIGITS), Vec::new());
        for top in 0..parted {
            let (from_here, above) = (self.occupied_in(&pile.digits[top..]), self.occupied_in(&pile.digits[top + 1..]));
            let terms = &mut *self.terms;
            let may_be_any = if top == 0 { Term::TRUE } else { terms.any_bits(&from_here) };
            for count in 1 << top..2 << top {
                let in_chunk = |(chunk, &above): (usize, &Term)| {
                    let highest = terms.clear_bits(pile.digits[top][chunk], above);
                    (0..top).rfold(highest, |words, place| {
                        let operation = if count >> place & 1 == 1 { Arithmetic::BitAnd } else { Arithmetic::BitClear };
                        terms.arithmetic(operation, words, pile.digits[place][chunk])
                    })
                };
                let words = above.iter().enumerate().map(in_chunk).collect();
                parts.push(((words, terms.number(count)), may_be_any));
            }
        }
        if parted < pile.digits.len() {
            parts.push(((self.occupied_in(&pile.digits[parted..]), copies), parts[parts.len() - 1].1));
        }
        parts
    }
}
