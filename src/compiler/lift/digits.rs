//! A number for every cell at once, held as one set for each binary digit, the lowest first.

use super::conditions::{Lifter, intersect_all};
use crate::ir::{Fold, Node, Term, Terms, Var};
use machine::program::{Arithmetic, Ray};
use model::board::Way;

type Digits = Vec<Term>;

const MOST_DIGITS: usize = 8;
/// The most cells that are counted around each one.
const MOST_COUNTED: usize = 24;
/// Shared parts are counted each time, so this also bounds the code where they cannot be kept.
const MOST_COST: u32 = 20_000;

/// The sum of a number for each cell of a set, by counting the cells that have each digit.
pub fn sum_over(terms: &mut Terms, var: Var, over: Term, body: Term) -> Term {
    let Some(digits) = Lifter::new(terms, var).affordable_digits(body, u64::MAX) else {
        return terms.fold(Fold::Sum, var, over, body);
    };
    (0..).zip(digits).fold(Term::ZERO, |sum, (place, digit)| {
        let having = terms.intersection(over, digit);
        let count = terms.count(having);
        let worth = (0..place).fold(count, |worth, _| terms.plus(worth, worth));
        terms.plus(sum, worth)
    })
}

impl Lifter<'_> {
    /// The cells for which `a` is less than `b`, or equals it.
    pub(super) fn compare_digits(&mut self, comparison: Arithmetic, a: Term, b: Term) -> Option<Term> {
        if let Some(cells) = self.having_every_member(comparison, a, b) {
            return Some(cells);
        }
        let enough = |other| u64::try_from(self.terms.interval(other).high).map_or(0, |high| high + 1);
        let (enough_for_a, enough_for_b) = (enough(b), enough(a));
        let (a, b) = (self.side(a, enough_for_a)?, self.side(b, enough_for_b)?);
        let terms = &mut *self.terms;
        let mut holds = if comparison == Arithmetic::Equal { Term::ALL_CELLS } else { Term::NO_CELLS };
        for place in 0..a.len().max(b.len()) {
            let (a, b) = (digit(&a, place), digit(&b, place));
            let differ = terms.exclusive_union(a, b);
            holds = match (comparison, b) {
                (Arithmetic::Equal, _) => terms.difference(holds, differ),
                (_, Term::ALL_CELLS) => terms.union(holds, differ),
                _ => {
                    let (as_before, lower) = (terms.difference(holds, differ), terms.difference(b, a));
                    terms.union(as_before, lower)
                }
            };
        }
        Some(holds)
    }

    /// Whether a count is as high as it can be takes no adding: it is so where a whole shape fits.
    fn having_every_member(&mut self, comparison: Arithmetic, a: Term, b: Term) -> Option<Term> {
        let (count, limit) = if self.terms.is_constant(a) { (b, a) } else { (a, b) };
        let (&Node::Count(set), Some(limit)) = (self.terms.node(count), self.terms.as_number(limit)) else {
            return None;
        };
        let (is_less, mut rotations) = (comparison == Arithmetic::Less, self.rotations(set)?);
        rotations.sort_unstable();
        rotations.dedup();
        (rotations.len() as i64 - i64::from(is_less && count == b) == limit).then_some(())?;
        let members = rotations.into_iter().map(|amount| self.holding(set, amount)).collect::<Option<_>>()?;
        let cells = intersect_all(self.terms, members);
        Some(if is_less && count == a { self.terms.complement(cells) } else { cells })
    }

    /// A side that is the same for every cell has digits that are all the cells or none.
    fn side(&mut self, number: Term, enough: u64) -> Option<Digits> {
        if self.varies(number) || self.terms.is_constant(number) {
            return self.affordable_digits(number, enough);
        }
        let interval = self.terms.interval(number);
        let is_usable = interval.low >= 0 && interval.high < 1 << MOST_DIGITS && !self.terms.can_fail(number);
        let places = 0..i64::from(i64::BITS - interval.high.leading_zeros());
        let everywhere = |place| {
            let place = self.terms.number(place);
            let is_set = self.terms.arithmetic(Arithmetic::Bit, number, place);
            self.terms.select(is_set, Term::ALL_CELLS, Term::NO_CELLS)
        };
        is_usable.then(|| places.map(everywhere).collect())
    }

    fn affordable_digits(&mut self, number: Term, enough: u64) -> Option<Digits> {
        let digits = self.digits(number, enough)?;
        digits.iter().all(|&digit| self.terms.cost(digit) <= MOST_COST).then_some(digits)
    }

    /// Where the number is `enough` or more, the digits need only show that it is.
    fn digits(&mut self, number: Term, enough: u64) -> Option<Digits> {
        self.effort = self.effort.checked_sub(2)?;
        let digits = match self.terms.node(number).clone() {
            Node::Number(constant) => self.digits_by_table(&vec![constant; self.terms.board.spots.len()]),
            _ if let Some(numbers) = self.for_every_cell(number) => self.digits_by_table(&numbers),
            Node::Any(_) | Node::Not(_) | Node::Both(..) | Node::Either(..) => Some(vec![self.condition(number)?]),
            Node::Arithmetic(Arithmetic::Plus, a, b) if a == b => {
                Some([vec![Term::NO_CELLS], self.digits(a, enough)?].concat())
            }
            Node::Arithmetic(Arithmetic::Plus, a, b) => {
                let (a, b) = (self.digits(a, enough)?, self.digits(b, enough)?);
                Some(add(self.terms, &a, &b))
            }
            Node::If(test, then, otherwise) => {
                let (test, then, otherwise) =
                    (self.condition(test)?, self.digits(then, enough)?, self.digits(otherwise, enough)?);
                let either = |place| {
                    let then = self.terms.intersection(digit(&then, place), test);
                    let otherwise = self.terms.difference(digit(&otherwise, place), test);
                    self.terms.union(then, otherwise)
                };
                Some((0..then.len().max(otherwise.len())).map(either).collect())
            }
            Node::Count(set) => {
                let ones = self.members(set, enough).filter(|ones| ones.len() <= MOST_COUNTED)?;
                Some(count(self.terms, ones))
            }
            _ => None,
        };
        digits.filter(|digits| digits.len() <= MOST_DIGITS)
    }

    fn digits_by_table(&mut self, numbers: &[i64]) -> Option<Digits> {
        let all = numbers.iter().fold(0, |all, number| all | number);
        let (board, places) = (self.terms.board.clone(), 0..i64::BITS - all.leading_zeros());
        let having = |place| self.terms.cells(board.cells().filter(|cell| numbers[cell.index()] >> place & 1 == 1));
        (0..1 << MOST_DIGITS).contains(&all).then(|| places.map(having).collect())
    }

    /// For each thing that may be in a cell's set, the cells whose set has it.
    fn members(&mut self, set: Term, enough: u64) -> Option<Vec<Term>> {
        let cell = self.terms.var(self.var);
        match *self.terms.node(set) {
            Node::Ray { kind: Ray::Run, from, through, ways } if from == cell && !self.varies(through) => {
                Some(Way::among(ways).flat_map(|way| self.runs_by_length(through, way, enough)).collect())
            }
            Node::Union(own, run) | Node::Union(run, own)
                if own == cell && matches!(self.terms.node(run), Node::Ray { .. }) =>
            {
                Some([vec![Term::ALL_CELLS], self.members(run, enough)?].concat())
            }
            _ => {
                let mut rotations = self.rotations(set)?;
                rotations.sort_unstable();
                rotations.dedup();
                rotations.into_iter().take(MOST_COUNTED + 1).map(|amount| self.holding(set, amount)).collect()
            }
        }
    }

    /// The cells from which a run is at least 1 long, at least 2 long, and so on.
    fn runs_by_length(&mut self, through: Term, way: Way, longest: u64) -> Vec<Term> {
        let longer = |further: &Term| {
            let open = self.terms.intersection(*further, through);
            Some(self.terms.step(open, way.opposite())).filter(|&cells| cells != Term::NO_CELLS)
        };
        std::iter::successors(Some(Term::ALL_CELLS), longer)
            .skip(1)
            .take(longest.min(MOST_COUNTED as u64 + 1) as usize)
            .collect()
    }

    /// The rotations of the cell among which all of a set is sure to be.
    fn rotations(&mut self, set: Term) -> Option<Vec<u16>> {
        self.effort = self.effort.checked_sub(1).filter(|_| self.varies(set))?;
        match *self.terms.node(set) {
            Node::Var(_) => Some(vec![0]),
            Node::Shift(inner, by, _) => {
                Some(self.rotations(inner)?.into_iter().map(|amount| (amount + by) % self.terms.bit_count()).collect())
            }
            Node::Union(a, b) => Some([self.rotations(a)?, self.rotations(b)?].concat()),
            Node::Intersection(a, b) => self.rotations(a).or_else(|| self.rotations(b)),
            Node::Difference(whole, _) => self.rotations(whole),
            _ => None,
        }
    }
}

fn digit(digits: &[Term], place: usize) -> Term {
    digits.get(place).copied().unwrap_or(Term::NO_CELLS)
}

/// How many of the sets each cell is in. Adding halves keeps the terms shallow.
fn count(terms: &mut Terms, mut sets: Vec<Term>) -> Digits {
    if sets.len() < 2 {
        return sets;
    }
    let (most, later) = (sets.len(), sets.split_off(sets.len() / 2));
    let (earlier, later) = (count(terms, sets), count(terms, later));
    add(terms, &earlier, &later).into_iter().take(most.ilog2() as usize + 1).collect()
}

fn add(terms: &mut Terms, a: &[Term], b: &[Term]) -> Digits {
    let (mut sum, mut carry) = (Vec::new(), Term::NO_CELLS);
    for place in 0..a.len().max(b.len()) {
        let (a, b) = (digit(a, place), digit(b, place));
        let (one, both) = (terms.exclusive_union(a, b), terms.intersection(a, b));
        sum.push(terms.exclusive_union(one, carry));
        let carried = terms.intersection(one, carry);
        carry = terms.union(both, carried);
    }
    sum.extend((carry != Term::NO_CELLS).then_some(carry));
    sum
}
