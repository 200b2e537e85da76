//! What the language does with piles that are kept as bits. Each answer is `None` where the words must go one by one.

use super::Evaluator;
use super::piles::{are_apart, joined_stores};
use super::value::{FEW_WORDS, Packed, Value, WordValue};
use crate::ir::{Fold, Node, Term, Var, VarKind};
use crate::lift::words::passing;
use crate::lower::halt::Lowering;
use language::check::tree::{Binder, Infix, Local};
use machine::program::Arithmetic;
use std::collections::BTreeSet;

/// A total of so many different fixed numbers, or fewer, counts the words of each and needs no loop.
const FEW_NUMBERS: usize = 3;

impl Evaluator<'_> {
    /// Evaluates something with a local standing for any one word of some piles.
    fn for_one_word<T>(
        &mut self,
        local: Local,
        parts: &[Packed],
        inside: impl FnOnce(&mut Self) -> Lowering<T>,
    ) -> Lowering<(Var, T)> {
        let among = Packed::all_words(parts);
        let var = self.terms.new_word(VarKind::Changing, &among);
        let word = Value::Word(WordValue { id: self.terms.var(var), among });
        Ok((var, self.with_local(local, word, inside)?))
    }

    /// The copies that pass a binder's `where`.
    pub(super) fn passing_packed(&mut self, parts: Vec<Packed>, binder: &Binder) -> Lowering<Vec<Packed>> {
        let Some(filter) = &binder.filter else { return Ok(parts) };
        let (var, passes) = self.for_one_word(binder.local, &parts, |this| this.condition(filter))?;
        let present = self.calculator().occupied_by(&parts);
        let mask = self.words_passing(var, &present, passes);
        Ok(parts.iter().map(|part| self.calculator().masked(part, &mask)).collect())
    }

    pub(super) fn words_passing(&mut self, var: Var, present: &[Term], passes: Term) -> Vec<Term> {
        passing(&mut self.terms, var, present, passes, !self.is_plain)
    }

    /// The sum of a number, or the union of a set, over each copy. It also says whether the set is of pieces.
    pub(super) fn total_packed(
        &mut self,
        parts: &[Packed],
        local: Local,
        value: impl FnOnce(&mut Self) -> Lowering<(Term, bool)>,
    ) -> Lowering<(Term, bool)> {
        let (var, (mut body, is_pieces)) = self.for_one_word(local, parts, value)?;
        if self.terms.is_set(body) {
            let present = self.calculator().occupied_by(parts).into_iter().enumerate();
            let union = present.fold(Term::NO_CELLS, |all, (chunk, bits)| {
                let here = self.terms.each(Fold::Union, var, self.terms.first_of_chunk(chunk), bits, body);
                self.terms.union(all, here)
            });
            return Ok((union, is_pieces));
        }
        let (word, mut sum) = (self.terms.var(var), Term::ZERO);
        if let Some(numbers) = self.terms.for_every_word(body, var) {
            let different: BTreeSet<i64> = numbers.iter().map(|&(_, number)| number).filter(|&it| it != 0).collect();
            body = self.terms.by_word(word, numbers.into_iter());
            if different.len() <= FEW_NUMBERS {
                for (number, part) in different.iter().flat_map(|&number| parts.iter().map(move |part| (number, part)))
                {
                    let (is_worth_it, present) = (self.terms.equals(body, number), self.calculator().occupied(part));
                    let mask = self.words_passing(var, &present, is_worth_it);
                    let those = self.calculator().masked(part, &mask);
                    let (size, number) = (self.calculator().size(&those), self.terms.number(number));
                    let worth = self.terms.arithmetic(Arithmetic::Times, size, number);
                    sum = self.terms.plus(sum, worth);
                }
                return Ok((sum, false));
            }
        }
        for part in parts {
            for (chunk, bits) in self.calculator().occupied(part).into_iter().enumerate() {
                let only_here = |digit: &Vec<Term>| {
                    (0..=chunk).map(|at| if at == chunk { digit[at] } else { Term::ZERO }).collect()
                };
                let digits: Vec<Vec<Term>> = part.digits.iter().map(only_here).collect();
                let copies = if part.most > 1 { self.calculator().copies_in(&digits, word) } else { Term::ONE };
                let worth = self.terms.arithmetic(Arithmetic::Times, copies, body);
                let here = self.terms.each(Fold::Sum, var, self.terms.first_of_chunk(chunk), bits, worth);
                sum = self.terms.plus(sum, here);
            }
        }
        Ok((sum, false))
    }

    /// The parts of a value that is kept as bits.
    pub(super) fn packed_parts(&mut self, value: &Value) -> Option<Vec<Packed>> {
        self.calculator().is_packed(value).then(|| self.calculator().parts(value)).flatten()
    }

    /// Those of two values, if either is kept as bits.
    fn both_packed(&mut self, a: &Value, b: &Value) -> Option<[Vec<Packed>; 2]> {
        let mut calculator = self.calculator();
        (calculator.is_packed(a) || calculator.is_packed(b))
            .then(|| Some([calculator.parts(a)?, calculator.parts(b)?]))?
    }

    /// Whether two words, lists or piles have a word in common.
    pub(super) fn share_a_bit(&mut self, a: &Value, b: &Value) -> Option<Term> {
        let is_many = |this: &Self, word: &WordValue| {
            word.among.len() > FEW_WORDS || matches!(this.terms.node(word.id), Node::Entry(..))
        };
        match (a, b) {
            (Value::Word(a), Value::Word(b)) if is_many(self, a) || is_many(self, b) => {
                let may_be = a.among.iter().any(|word| b.among.contains(word));
                Some(if may_be { self.terms.equal(a.id, b.id) } else { Term::FALSE })
            }
            (Value::Word(word), pile) | (pile, Value::Word(word)) => {
                (word.among.len() > FEW_WORDS || self.calculator().is_packed(pile)).then_some(())?;
                let parts = self.calculator().parts(pile)?;
                let present = self.calculator().occupied_by(&parts);
                Some(self.calculator().has_word(&present, word.id))
            }
            _ => {
                let [ours, theirs] = self.both_packed(a, b)?.map(|parts| self.calculator().occupied_by(&parts));
                let shared: Vec<Term> = ours.into_iter().zip(theirs).map(|(a, b)| self.terms.and_bits(a, b)).collect();
                Some(self.terms.any_bits(&shared))
            }
        }
    }

    /// Whether all of `a` is in `b`.
    pub(super) fn is_covered(&mut self, a: &Value, b: &Value, counts_copies: bool) -> Option<Term> {
        let ([ours, theirs], mut calculator) = (self.both_packed(a, b)?, self.calculator());
        let missing = if counts_copies {
            let (ours, theirs) = (calculator.together(&ours), calculator.together(&theirs));
            calculator.fewer(&theirs, &ours)
        } else {
            let (ours, theirs) = (calculator.occupied_by(&ours), calculator.occupied_by(&theirs));
            ours.into_iter().zip(theirs).map(|(a, b)| calculator.terms.clear_bits(a, b)).collect()
        };
        let is_any_missing = self.terms.any_bits(&missing);
        Some(self.terms.not(is_any_missing))
    }

    /// As [`Self::join_piles`].
    pub(super) fn join_packed(&mut self, infix: Infix, a: &Value, b: &Value) -> Option<Value> {
        let ([ours, theirs], mut calculator) = (self.both_packed(a, b)?, self.calculator());
        let [is_a_pile, is_b_pile] =
            [(a, &ours), (b, &theirs)].map(|(it, parts)| it.is_from_stores() || parts.iter().any(|part| part.most > 1));
        let [our_stores, their_stores] =
            [&ours, &theirs].map(|parts| parts.iter().flat_map(|it| it.stores.clone()).collect::<Vec<_>>());
        let parts = match infix {
            Infix::Or if are_apart(&our_stores, &their_stores) => [ours, theirs].concat(),
            Infix::Or | Infix::And if infix == Infix::Or || (is_a_pile && is_b_pile) => {
                let (ours, theirs) = (calculator.together(&ours), calculator.together(&theirs));
                let mask = if infix == Infix::Or {
                    calculator.fewer(&theirs, &ours)
                } else {
                    calculator.fewer(&ours, &theirs)
                };
                let stores = joined_stores(infix, &ours.stores, &theirs.stores);
                vec![Packed { stores, ..calculator.mixed(&mask, &ours, &theirs) }]
            }
            Infix::Except if b.is_part_of(&their_stores, &our_stores) => {
                let (whole, part) = (calculator.together(&ours), calculator.together(&theirs));
                vec![calculator.lessened(&whole, &part)]
            }
            _ => {
                let (parts, test) = if infix == Infix::And && !is_a_pile { (theirs, ours) } else { (ours, theirs) };
                let mut mask = calculator.occupied_by(&test);
                mask.iter_mut()
                    .filter(|_| infix == Infix::Except)
                    .for_each(|bits| *bits = calculator.complement(*bits));
                parts.iter().map(|part| calculator.masked(part, &mask)).collect()
            }
        };
        Some(calculator.packed_value(parts))
    }

    /// `if condition then a else b`.
    pub(super) fn merge_packed(&mut self, condition: Term, a: &Value, b: &Value) -> Option<Value> {
        let [a, b] = self.both_packed(a, b)?.map(|parts| self.calculator().together(&parts));
        let (all, stores) = (self.terms.all_bits(), self.either_store(condition, &a.stores, &b.stores));
        let mask = vec![self.terms.select(condition, all, Term::ZERO); self.terms.chunks];
        let pile = Packed { stores, ..self.calculator().mixed(&mask, &a, &b) };
        Some(self.calculator().packed_value(vec![pile]))
    }
}
