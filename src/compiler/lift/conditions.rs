//! From a question about one cell to the set of all the cells for which the answer is yes.

use super::at_cell::AtCell;
use super::shapes::{as_footprint, steps_from_one_shape, with_shifts};
use super::tables::{compare_cells, compare_distance};
use crate::ir::{Fold, Node, Term, Terms, Var};
use machine::program::{Arithmetic, Ray};
use rustc_hash::FxHashMap;

/// The most terms that one condition is taken apart into before it is left as it is.
const EFFORT: u32 = 2000;

/// The members of a set that pass a condition on `var`, with a loop only for what cannot be lifted.
pub fn filter(terms: &mut Terms, var: Var, set: Term, condition: Term) -> Term {
    let (mut factors, mut rest) = (vec![set], Term::TRUE);
    for part in conjuncts(terms, condition) {
        match lift(terms, var, part) {
            Some(cells) => factors.push(cells),
            None => rest = terms.both(rest, part),
        }
    }
    let set = intersect_all(terms, factors);
    let set = footprint(terms, set).unwrap_or(set);
    if rest == Term::TRUE {
        return set;
    }
    let cell = terms.var(var);
    let kept = terms.select(rest, cell, Term::NO_CELLS);
    terms.fold(Fold::Union, var, set, kept)
}

/// The union of a set for each cell of `over`. Shifts and rays take all the cells at once.
pub fn union_over(terms: &mut Terms, var: Var, over: Term, body: Term) -> Term {
    if !distributes(terms, var, body, &mut { EFFORT }) {
        return terms.fold(Fold::Union, var, over, body);
    }
    let cell = terms.var(var);
    terms.replace(body, cell, over)
}

fn distributes(terms: &Terms, var: Var, set: Term, effort: &mut u32) -> bool {
    let varies = |term| terms.depends(term, var);
    let Some(rest) = effort.checked_sub(1).filter(|_| varies(set)) else { return set == Term::NO_CELLS };
    *effort = rest;
    match *terms.node(set) {
        Node::Var(_) => true,
        Node::Shift(inner, ..) | Node::Map(inner, _) => distributes(terms, var, inner, effort),
        Node::Union(a, b) => distributes(terms, var, a, effort) && distributes(terms, var, b, effort),
        Node::Intersection(fixed, inner) if !varies(fixed) => distributes(terms, var, inner, effort),
        Node::Intersection(inner, fixed)
        | Node::Difference(inner, fixed)
        | Node::Ray { from: inner, through: fixed, .. } => !varies(fixed) && distributes(terms, var, inner, effort),
        _ => false,
    }
}

pub fn lift(terms: &mut Terms, var: Var, condition: Term) -> Option<Term> {
    Lifter::new(terms, var).condition(condition).or_else(|| {
        let plainer = with_shifts(terms, var, condition, &mut FxHashMap::default());
        if plainer == condition { None } else { Lifter::new(terms, var).condition(plainer) }
    })
}

/// The conditions that must all hold for this one to, in order.
pub fn conjuncts(terms: &mut Terms, condition: Term) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![condition]);
    for _ in 0..EFFORT {
        let Some(next) = waiting.pop() else { break };
        match *terms.node(next) {
            Node::Both(a, b) => waiting.extend([b, a]),
            Node::Not(inner) if let Node::Either(a, b) = *terms.node(inner) => {
                waiting.extend([terms.not(b), terms.not(a)]);
            }
            _ if next == Term::TRUE || found.contains(&next) => {}
            _ => found.push(next),
        }
    }
    found.extend(waiting.into_iter().rev());
    found
}

/// The sets whose intersection this is.
pub fn factors(terms: &mut Terms, set: Term) -> Vec<Term> {
    let (mut found, mut waiting) = (Vec::new(), vec![set]);
    for _ in 0..EFFORT {
        let Some(next) = waiting.pop() else { break };
        match *terms.node(next) {
            Node::Intersection(a, b) => waiting.extend([b, a]),
            Node::Difference(a, b) if a != Term::ALL_CELLS => waiting.extend([terms.complement(b), a]),
            _ => found.push(next),
        }
    }
    found.extend(waiting);
    found
}

/// Intersects in one order whatever the order written: what directions share first, then the shifts.
pub fn intersect_all(terms: &mut Terms, sets: Vec<Term>) -> Term {
    let (mut constant, mut plain, mut shifts) = (Term::ALL_CELLS, Vec::new(), Vec::<(u16, Term)>::new());
    for factor in sets.into_iter().flat_map(|set| factors(terms, set)).collect::<Vec<_>>() {
        match *terms.node(factor) {
            Node::Cells(_) => constant = terms.intersection(constant, factor),
            Node::Shift(_, amount, mask) => {
                constant = terms.intersection(constant, mask);
                match shifts.iter_mut().find(|shift| shift.0 == amount) {
                    Some(shift) => shift.1 = terms.intersection(shift.1, factor),
                    None => shifts.push((amount, factor)),
                }
            }
            _ => plain.push(factor),
        }
    }
    plain.sort_by_key(|&set| (!matches!(terms.node(set), Node::Var(_)), set));
    match shifts.last_mut() {
        Some(shift) => shift.1 = terms.intersection(shift.1, constant),
        None => plain.push(constant),
    }
    let ordered = plain.into_iter().chain(shifts.into_iter().map(|shift| shift.1));
    ordered.fold(Term::ALL_CELLS, |all, set| terms.intersection(all, set))
}

/// The same set in a better form, if it is where some shape fits.
pub fn footprint(terms: &mut Terms, set: Term) -> Option<Term> {
    let factors = factors(terms, set);
    as_footprint(terms, &factors)
}

/// The variable that a set is a masked rotation of, and by how much.
pub fn rotation_of(terms: &Terms, set: Term, is_picked: &impl Fn(Var) -> bool) -> Option<(Var, u16)> {
    match *terms.node(set) {
        Node::Var(var) => is_picked(var).then_some((var, 0)),
        Node::Shift(inner, amount, _) => {
            rotation_of(terms, inner, is_picked).map(|(var, first)| (var, (first + amount) % terms.bit_count()))
        }
        Node::Intersection(a, b) if terms.is_constant(a) => rotation_of(terms, b, is_picked),
        Node::Intersection(a, b) if terms.is_constant(b) => rotation_of(terms, a, is_picked),
        _ => None,
    }
}

pub(super) struct Lifter<'a> {
    pub terms: &'a mut Terms,
    pub var: Var,
    pub effort: u32,
    lifted: FxHashMap<Term, Option<Term>>,
}

impl<'a> Lifter<'a> {
    pub fn new(terms: &'a mut Terms, var: Var) -> Self {
        Self { terms, var, effort: EFFORT, lifted: FxHashMap::default() }
    }

    pub fn condition(&mut self, condition: Term) -> Option<Term> {
        if let Some(&known) = self.lifted.get(&condition) {
            return known;
        }
        let lifted = self.by_structure(condition).or_else(|| self.by_table(condition));
        self.lifted.insert(condition, lifted);
        lifted
    }

    fn by_structure(&mut self, condition: Term) -> Option<Term> {
        self.effort = self.effort.checked_sub(1)?;
        if !self.varies(condition) {
            // What can fail must wait until the conditions before it have passed.
            let is_safe = !self.terms.can_fail(condition);
            return is_safe.then(|| self.terms.select(condition, Term::ALL_CELLS, Term::NO_CELLS));
        }
        match *self.terms.node(condition) {
            Node::Not(inner) => self.condition(inner).map(|set| self.terms.complement(set)),
            Node::Both(a, b) => {
                let sets = vec![self.condition(a)?, self.condition(b)?];
                Some(intersect_all(self.terms, sets))
            }
            Node::Either(a, b) => {
                let (a, b) = (self.condition(a)?, self.condition(b)?);
                Some(self.terms.union(a, b))
            }
            Node::If(test, then, otherwise) => self.branches(test, [then, otherwise], Self::condition),
            Node::Any(set) => self.reaching(set, Term::ALL_CELLS),
            // One that depends on the cell alone is better answered by a table.
            Node::Arithmetic(..) if self.terms.reads(condition) == [self.var] => None,
            Node::Arithmetic(comparison @ (Arithmetic::Less | Arithmetic::Equal), a, b) => {
                self.comparison(comparison, a, b)
            }
            _ => None,
        }
    }

    fn comparison(&mut self, comparison: Arithmetic, a: Term, b: Term) -> Option<Term> {
        let (var, holds) = (self.var, |a, b| comparison.apply(a, b) == Some(1));
        if let Some(cells) =
            compare_cells(self.terms, var, [a, b], holds).or_else(|| compare_distance(self.terms, var, [a, b], holds))
        {
            return Some(cells);
        }
        for side in [a, b] {
            if let Node::If(test, then, otherwise) = *self.terms.node(side)
                && self.terms.is_constant(then)
                && self.terms.is_constant(otherwise)
            {
                return self.branches(test, [then, otherwise], |lifter, case| {
                    let [a, b] = [a, b].map(|term| if term == side { case } else { term });
                    let compared = lifter.terms.arithmetic(comparison, a, b);
                    lifter.condition(compared)
                });
            }
        }
        self.compare_digits(comparison, a, b)
    }

    /// A condition on the cell alone is answered for every cell now.
    fn by_table(&mut self, condition: Term) -> Option<Term> {
        let (answers, cells) = (self.for_every_cell(condition)?, self.terms.board.cells());
        Some(self.terms.cells(cells.filter(|cell| answers[cell.index()] != 0)))
    }

    /// The value at each cell of a number that depends on nothing else.
    pub fn for_every_cell(&mut self, number: Term) -> Option<Vec<i64>> {
        self.effort = self.effort.checked_sub(50).filter(|_| self.terms.reads(number) == [self.var])?;
        let (var, cells) = (self.var, self.terms.board.cells());
        cells.map(|cell| AtCell { terms: self.terms, var, cell }.number(number)).collect()
    }

    /// The cells for which `set` meets `goal`, which does not vary.
    fn reaching(&mut self, set: Term, goal: Term) -> Option<Term> {
        self.effort = self.effort.checked_sub(1)?;
        if !self.varies(set) {
            let meets = self.terms.meets(set, goal);
            return self.condition(meets);
        }
        match *self.terms.node(set) {
            Node::Var(_) => Some(goal),
            Node::Shift(inner, amount, mask) => {
                let goal = self.terms.shift_back(goal, amount, mask);
                self.reaching(inner, goal)
            }
            // What lies around a shape meets the goal where the shape meets what lies around the goal.
            Node::Union(..) if let Some((shape, steps)) = steps_from_one_shape(self.terms, set) => {
                let around = steps.into_iter().fold(Term::NO_CELLS, |all, (amount, mask)| {
                    let before = self.terms.shift_back(goal, amount, mask);
                    self.terms.union(all, before)
                });
                self.reaching(shape, around)
            }
            Node::Union(a, b) => {
                let (a, b) = (self.reaching(a, goal)?, self.reaching(b, goal)?);
                Some(self.terms.union(a, b))
            }
            Node::Intersection(a, b) => self.narrowed(a, b, goal).or_else(|| self.narrowed(b, a, goal)),
            Node::Difference(Term::ALL_CELLS, _) => None,
            Node::Difference(a, b) => {
                let rest = self.terms.complement(b);
                self.narrowed(a, rest, goal)
            }
            Node::If(test, then, otherwise) => {
                self.branches(test, [then, otherwise], |lifter, set| lifter.reaching(set, goal))
            }
            Node::Ray { kind, from, through, ways } if !self.varies(through) => {
                let (kind, goal) =
                    if kind == Ray::Run { (Ray::Sight, self.terms.intersection(goal, through)) } else { (kind, goal) };
                let goal = self.terms.ray(kind, goal, through, ways.rotate_left(4));
                self.reaching(from, goal)
            }
            _ => None,
        }
    }

    /// The cells for which `set` meets both `limit` and `goal`.
    fn narrowed(&mut self, set: Term, limit: Term, goal: Term) -> Option<Term> {
        if !self.varies(limit) {
            let goal = self.terms.intersection(goal, limit);
            return self.reaching(set, goal);
        }
        let (_, amount) = rotation_of(self.terms, set, &|var| var == self.var)?;
        let (reaching, holding) = (self.reaching(set, goal)?, self.holding(limit, amount)?);
        Some(self.terms.intersection(reaching, holding))
    }

    /// The cells that, rotated by `amount`, are in `set`.
    pub fn holding(&mut self, set: Term, amount: u16) -> Option<Term> {
        self.effort = self.effort.checked_sub(1)?;
        let back = self.terms.reverse(amount);
        if !self.varies(set) {
            return Some(self.terms.shift(set, back, Term::ALL_CELLS));
        }
        let (a, b, join): (_, _, fn(&mut Terms, Term, Term) -> Term) = match *self.terms.node(set) {
            Node::Var(_) => return Some(if amount == 0 { Term::ALL_CELLS } else { Term::NO_CELLS }),
            Node::Shift(inner, by, mask) => {
                let inner = self.holding(inner, (amount + self.terms.reverse(by)) % self.terms.bit_count())?;
                let mask = self.terms.rotated(mask, back);
                return Some(self.terms.intersection(inner, mask));
            }
            Node::Intersection(a, b) => (a, b, Terms::intersection),
            Node::Union(a, b) => (a, b, Terms::union),
            Node::Difference(a, b) => (a, b, Terms::difference),
            _ => return None,
        };
        let (a, b) = (self.holding(a, amount)?, self.holding(b, amount)?);
        Some(join(self.terms, a, b))
    }

    fn branches(
        &mut self,
        test: Term,
        [then, otherwise]: [Term; 2],
        lift: impl Fn(&mut Self, Term) -> Option<Term>,
    ) -> Option<Term> {
        let (test, then, otherwise) = (self.condition(test)?, lift(self, then)?, lift(self, otherwise)?);
        let (then, otherwise) = (self.terms.intersection(then, test), self.terms.difference(otherwise, test));
        Some(self.terms.union(then, otherwise))
    }

    pub fn varies(&self, term: Term) -> bool {
        self.terms.depends(term, self.var)
    }
}
