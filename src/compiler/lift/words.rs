//! From a question about one word of a pile to the bits of all the words for which the answer is yes.

use super::conjuncts;
use crate::ir::{Candidate, Fold, GuardStep, Interval, Node, Term, Terms, Var};
use machine::program::Arithmetic;
use rustc_hash::FxHashMap;

/// The most terms that one condition is taken apart into.
const EFFORT: usize = 500;
/// The most values of the other side of a comparison that each get a mask.
const MOST_MASKS: i64 = 256;

/// For each chunk, which of the words that are `present` pass a condition on `var`. The other bits may be anything.
/// Unless it `may_lift`, only what is fixed at load time is answered with no loop.
pub fn passing(terms: &mut Terms, var: Var, present: &[Term], condition: Term, may_lift: bool) -> Vec<Term> {
    let (mut masks, mut rest) = (vec![terms.all_bits(); present.len()], Term::TRUE);
    for part in conjuncts(terms, condition) {
        if !((may_lift || terms.reads(part) == [var]) && narrow(terms, var, &mut masks, part)) {
            rest = terms.both(rest, part);
        }
    }
    for (chunk, (mask, &present)) in masks.iter_mut().zip(present).enumerate().filter(|_| rest != Term::TRUE) {
        let over = terms.and_bits(present, *mask);
        *mask = terms.each(Fold::Filter, var, terms.first_of_chunk(chunk), over, rest);
    }
    masks
}

/// Moves into each pile that a candidate goes through the conditions that follow it, as far as they can be lifted.
pub fn narrow_piles(terms: &mut Terms, candidate: &mut Candidate, is_last_pick: bool) {
    let mut pile = None;
    for step in std::mem::take(&mut candidate.steps) {
        match step {
            GuardStep::Need(condition) => {
                if let Some(GuardStep::Each { var, chunks }) = pile.map(|place: usize| &mut candidate.steps[place])
                    && narrow(terms, *var, chunks, condition)
                {
                    continue;
                }
            }
            GuardStep::Each { .. } => pile = Some(candidate.steps.len()),
            _ => pile = None,
        }
        candidate.steps.push(step);
    }
    let Some(place) = pile.filter(|&place| place + 1 < candidate.steps.len() && is_last_pick) else { return };
    // The words that pass the rest are gathered first, and then offered whole.
    let rest = candidate.steps.split_off(place + 1).into_iter().fold(Term::TRUE, |all, step| match step {
        GuardStep::Need(condition) => terms.both(all, condition),
        _ => unreachable!("any other step would have followed the pile"),
    });
    if let GuardStep::Each { var, chunks } = &mut candidate.steps[place] {
        for (chunk, bits) in chunks.iter_mut().enumerate() {
            *bits = terms.each(Fold::Filter, *var, terms.first_of_chunk(chunk), *bits, rest);
        }
    }
}

/// Says whether it could.
fn narrow(terms: &mut Terms, var: Var, chunks: &mut [Term], condition: Term) -> bool {
    let words = terms.word_lists[&var].clone();
    let mask_of = |chunk: usize| {
        let first = terms.first_of_chunk(chunk);
        let words: Vec<u16> = words.iter().copied().filter(|word| word.wrapping_sub(first) < 64).collect();
        WordLifter { terms, var, first, words, lifted: FxHashMap::default() }.condition(condition)
    };
    let Some(masks) = (0..chunks.len()).map(mask_of).collect::<Option<Vec<Term>>>() else { return false };
    chunks.iter_mut().zip(masks).for_each(|(chunk, mask)| *chunk = terms.and_bits(*chunk, mask));
    true
}

/// It works on one chunk.
struct WordLifter<'a> {
    terms: &'a mut Terms,
    var: Var,
    first: u16,
    /// Those of the chunk that the variable can be.
    words: Vec<u16>,
    lifted: FxHashMap<Term, Option<Term>>,
}

impl WordLifter<'_> {
    fn condition(&mut self, condition: Term) -> Option<Term> {
        if let Some(&known) = self.lifted.get(&condition) {
            return known;
        } else if self.lifted.len() > EFFORT {
            return None;
        }
        let lifted = match self.terms.for_words(condition, self.var, &self.words) {
            Some(answers) => Some(self.terms.number(self.mask(&answers, |answer| answer != 0))),
            None => model::with_room_to_recurse(|| self.by_structure(condition)),
        };
        self.lifted.insert(condition, lifted);
        lifted
    }

    fn by_structure(&mut self, condition: Term) -> Option<Term> {
        let all = self.terms.all_bits();
        if !self.terms.depends(condition, self.var) {
            return self.is_steady(condition).then(|| self.terms.select(condition, all, Term::ZERO));
        }
        match *self.terms.node(condition) {
            Node::Not(inner) => self.condition(inner).map(|bits| self.terms.clear_bits(all, bits)),
            Node::Both(a, b) => self.condition(a).zip(self.condition(b)).map(|(a, b)| self.terms.and_bits(a, b)),
            Node::Either(a, b) => self.condition(a).zip(self.condition(b)).map(|(a, b)| self.terms.or_bits(a, b)),
            Node::If(test, then, otherwise) => {
                let (test, then, otherwise) =
                    (self.condition(test)?, self.condition(then)?, self.condition(otherwise)?);
                let (then, otherwise) = (self.terms.and_bits(then, test), self.terms.clear_bits(otherwise, test));
                Some(self.terms.or_bits(then, otherwise))
            }
            Node::Arithmetic(Arithmetic::Bit, bits, place) if self.is_steady(bits) => {
                let places = self.terms.for_words(place, self.var, &self.words)?;
                let is_own = places.iter().all(|&(word, place)| place == i64::from(word - self.first));
                let is_outside = places.iter().all(|(_, place)| !(0..64).contains(place));
                is_outside.then_some(Term::ZERO).or(is_own.then_some(bits))
            }
            Node::Arithmetic(comparison @ (Arithmetic::Equal | Arithmetic::Less), a, b) => {
                self.comparison(comparison, a, b)
            }
            _ => None,
        }
    }

    /// Something of the word's own, against something that is the same for every word.
    fn comparison(&mut self, comparison: Arithmetic, a: Term, b: Term) -> Option<Term> {
        let (own, other) = if self.is_steady(b) { (a, b) } else { (b, a) };
        let answers = self.terms.for_words(own, self.var, &self.words).filter(|_| self.is_steady(other))?;
        if comparison == Arithmetic::Equal && *self.terms.node(own) == Node::Var(self.var) {
            let bit = self.terms.bit_in_chunk(other, self.first);
            return Some(self.terms.arithmetic(Arithmetic::Shift, Term::ONE, bit));
        }
        let Interval { low, high } =
            Some(self.terms.interval(other)).filter(|it| it.high.saturating_sub(it.low) < MOST_MASKS)?;
        let holds =
            |ours, theirs| if own == a { comparison.apply(ours, theirs) } else { comparison.apply(theirs, ours) };
        let masks = (low..=high).map(|theirs| self.mask(&answers, |ours| holds(ours, theirs) == Some(1))).collect();
        let (table, low) = (self.terms.table(masks), self.terms.number(low));
        let place = self.terms.arithmetic(Arithmetic::Minus, other, low);
        Some(self.terms.entry(place, table))
    }

    /// Whether it is the same for every word, and can be worked out before any condition has passed.
    fn is_steady(&self, term: Term) -> bool {
        !self.terms.depends(term, self.var) && !self.terms.can_fail(term)
    }

    fn mask(&self, answers: &[(u16, i64)], passes: impl Fn(i64) -> bool) -> i64 {
        let passing = answers.iter().filter(|&&(_, answer)| passes(answer));
        let mask = passing.fold(0i64, |mask, (word, _)| mask | 1 << (word - self.first));
        if mask.count_ones() as usize == answers.len() { -1 } else { mask }
    }
}
