//! Compares whole sets, lists and stores, and joins lists of numbers.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::Term;
use crate::lower::halt::Lowering;
use language::check::Type;
use language::check::tree::{Expr, Infix};

/// A range, or a list of numbers that is not empty.
pub fn are_numbers(value: &Value) -> bool {
    matches!(value, Value::Range(..))
        || matches!(value, Value::List(items) if items.first().is_some_and(|first| matches!(first.0, Value::Number(_))))
}

/// Whether `is` or `in` asks about several things at once. A kind, tag or mark is several beside a set.
pub fn are_compared_whole(a: &Value, b: &Value) -> bool {
    is_places(a)
        || matches!(a, Value::List(_) | Value::Range(..))
        || a.is_from_stores()
        || (a.is_words() && is_places(b))
}

fn is_places(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(|item| item.0.is_single() || is_places(&item.0)),
        _ => matches!(value, Value::Cells(_) | Value::Pieces(_) | Value::Mark(_) | Value::Spot(_)),
    }
}

impl Evaluator<'_> {
    /// The answer, where the question is which store or mark something is, and not what it holds. A hook on `add` or `take`
    /// is given items and holders of every sort, and asks that.
    pub(super) fn is_that_one(&mut self, [left, right]: [&Expr; 2], a: &Value, b: &Value) -> Lowering<Option<Term>> {
        let is_any_sort = self.book.type_of(left) == Type::Unknown;
        let is_item = |value: &Value| value.is_words() || matches!(value, Value::Mark(_));
        Ok(match (a, b) {
            (Value::Store(ours), Value::Store(theirs))
                if self.book.after_is.contains(&right.id) || theirs.is_empty() =>
            {
                Some(self.calculator().is_same_store(ours, theirs))
            }
            (Value::Store(store), Value::Row(piles)) => Some(self.calculator().is_one_of(store, piles)),
            _ if !is_any_sort => None,
            (Value::Store(_), other) | (other, Value::Store(_)) if other.is_single() || is_places(other) => {
                Some(Term::FALSE)
            }
            (Value::Store(_), Value::Word(_)) => Some(Term::FALSE),
            (Value::Word(_) | Value::Mark(_), _) if is_item(b) => Some(self.is_among(a, b)?),
            _ => None,
        })
    }

    /// Whether all of `a` is in `b` and, if it `must_equal`, all of `b` in `a`. Copies count where a store must have them.
    pub(super) fn compare_whole(&mut self, a: &Value, b: &Value, must_equal: bool) -> Lowering<Term> {
        if is_places(a) || is_places(b) || b.is_single() {
            let ((a, _), (b, _)) = (self.set(a)?, self.set(b)?);
            let missing = if must_equal { self.terms.difference(b, a) } else { Term::NO_CELLS };
            let extra = self.terms.difference(a, b);
            let odd = self.terms.union(extra, missing);
            let differ = self.terms.any(odd);
            return Ok(self.terms.not(differ));
        }
        if let (true, Some(ours), Some(theirs)) = (must_equal, row_of_numbers(a), row_of_numbers(b)) {
            // As with a score and its tie-breaks, the order counts.
            let is_as_long = if ours.len() == theirs.len() { Term::TRUE } else { Term::FALSE };
            return Ok(ours.into_iter().zip(theirs).fold(is_as_long, |all, (ours, theirs)| {
                let is_equal = self.terms.equal(ours, theirs);
                self.terms.both(all, is_equal)
            }));
        }
        let counts_copies = b.is_from_stores() || (must_equal && a.is_from_stores());
        if let Some(is_covered) = self.is_covered(a, b, counts_copies) {
            let covers = self.is_covered(b, a, counts_copies).filter(|_| must_equal).unwrap_or(Term::TRUE);
            return Ok(self.terms.both(is_covered, covers));
        }
        let (ours, theirs) = (self.tally(a)?, self.tally(b)?);
        let is_covered = self.all_among(&ours, &theirs, counts_copies)?;
        let covers = if must_equal { self.all_among(&theirs, &ours, counts_copies)? } else { Term::TRUE };
        Ok(self.terms.both(is_covered, covers))
    }

    fn all_among(&mut self, ours: &[Case<Value>], theirs: &[Case<Value>], counts_copies: bool) -> Lowering<Term> {
        let mut all = Term::TRUE;
        for (item, count) in ours {
            let is_there = self.terms.less(Term::ZERO, *count);
            let wanted = if counts_copies { self.copies(item, ours)? } else { Term::ONE };
            let held = self.copies(item, theirs)?;
            let is_held = self.calculator().at_most(wanted, held);
            let is_met = self.terms.select_truth(is_there, is_held, Term::TRUE);
            all = self.terms.both(all, is_met);
        }
        Ok(all)
    }

    fn copies(&mut self, item: &Value, among: &[Case<Value>]) -> Lowering<Term> {
        let mut sum = Term::ZERO;
        for (other, count) in among {
            let is_it = self.is_among(item, other)?;
            let these = self.terms.select(is_it, *count, Term::ZERO);
            sum = self.terms.plus(sum, these);
        }
        Ok(sum)
    }

    /// Each word or number that a value can hold, with how many times it does.
    pub fn tally(&mut self, value: &Value) -> Lowering<Vec<Case<Value>>> {
        let items = match value {
            Value::Store(_) | Value::Pile(_) | Value::Packed(_) | Value::Run(_) => {
                let counts = self.calculator().counted(value)?.counts.into_iter();
                return Ok(counts.map(|(word, count)| (self.calculator().word(word), count)).collect());
            }
            Value::Range(low, high) => self.calculator().unrolled(*low, *high)?,
            Value::List(items) => items.clone(),
            _ => return Ok(vec![(value.clone(), Term::ONE)]),
        };
        let mut all = Vec::new();
        for (item, is_there) in items {
            for (member, count) in self.tally(&item)? {
                all.push((member, self.terms.select(is_there, count, Term::ZERO)));
            }
        }
        Ok(all)
    }

    /// `and`, `or` or `except`, with numbers on the left.
    pub(super) fn join_numbers(&mut self, infix: Infix, a: &Value, b: &Value) -> Lowering<Value> {
        Ok(Value::List(match infix {
            Infix::Or => [self.sifted(a, &Value::List(Vec::new()), false)?, self.sifted(b, a, false)?].concat(),
            _ => self.sifted(a, b, infix == Infix::And)?,
        }))
    }

    /// The numbers that are among some others, or those that are not.
    fn sifted(&mut self, numbers: &Value, others: &Value, are_among: bool) -> Lowering<Vec<Case<Value>>> {
        let mut kept = Vec::new();
        for (number, count) in self.tally(numbers)? {
            let (is_there, is_among) = (self.terms.less(Term::ZERO, count), self.is_among(&number, others)?);
            let passes = if are_among { is_among } else { self.terms.not(is_among) };
            kept.push((number, self.terms.both(is_there, passes)));
        }
        kept.retain(|item| item.1 != Term::FALSE);
        Ok(kept)
    }
}

/// The numbers of a list that always has each.
fn row_of_numbers(value: &Value) -> Option<Vec<Term>> {
    let Value::List(items) = value else { return None };
    items
        .iter()
        .map(|item| if let (Value::Number(number), Term::TRUE) = item.clone() { Some(number) } else { None })
        .collect()
}
