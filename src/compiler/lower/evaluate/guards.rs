//! Unrolls a guard into candidates.

use super::Evaluator;
use super::expressions::Members;
use super::guarded::Guarded;
use super::outlines::by_outline;
use super::value::{Case, Packed, Value, WordValue};
use crate::ir::{Candidate, Chosen, GuardStep, Interval, Node, Term, Var, VarKind};
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed, refuse, refuse_with_hint};
use language::check::tree::{Binder, GuardItem};
use machine::program::Arithmetic;
use model::{ClauseId, MoveId, RefusalKind};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The most combinations of ways, words and the like in one guard.
const MAX_CANDIDATES: usize = 10_000;
/// A tile on a hex grid has 12 ways to lie.
const MOST_UNROLLED_BY_OUTLINE: usize = 16;

#[derive(Clone, Default)]
pub struct Guard {
    /// In the plain program, some end early at a need that can never be met.
    pub candidates: Vec<Candidate>,
    /// The calls in the move's body whose forbids have joined it.
    pub guarded: Guarded,
    /// The clauses that put a condition on its choice of several things. Only a search can tell if those can be met.
    pub searched: Vec<ClauseId>,
}

/// What one of a move's first choices is held to.
#[derive(Clone)]
pub enum Fixed {
    /// By `play` or `can`.
    To(Value),
    /// By `then`: to these cells, or else to this number or word.
    Carried { cells: Term, number: Term },
}

struct Unrolling<'a> {
    items: &'a [GuardItem],
    of_move: Option<MoveId>,
    /// Whether chance chooses.
    is_weighed: bool,
    /// Each binder has one variable in all candidates, so that they can share its loop. A set has no interval.
    vars: FxHashMap<(usize, Option<Interval>), Var>,
    words: FxHashMap<(usize, Rc<[u16]>), Var>,
    /// What stands for several things that are yet to be chosen, with the clause that chooses them.
    picks: Option<(Vec<Var>, ClauseId)>,
    guard: Guard,
}

/// A candidate that has just made a choice, if it is there to be made.
struct GuardFork {
    chosen: Case<Value>,
    candidate: Candidate,
}

impl Evaluator<'_> {
    pub fn move_guard(&mut self, id: MoveId) -> Lowering<Guard> {
        let declared = &self.book.moves[&id];
        if self.scope.calling.contains(&declared.clause) && !self.book.circles.contains(&declared.clause) {
            let message = format!("`{}` depends on itself", self.book.name(declared.name).written);
            return refuse_with_hint(None, message, "to let a move be made again, use `then`");
        }
        self.scoped(|this| {
            this.begin_call(declared.clause)?;
            this.enter_clause(declared.clause, []);
            (this.scope.own_move, this.scope.by, this.scope.is_regardless) = (Term::ZERO, None, false);
            this.guard(&declared.guard, Some(id), false)
        })
    }

    pub fn guard(&mut self, items: &[GuardItem], of_move: Option<MoveId>, is_weighed: bool) -> Lowering<Guard> {
        let (vars, words, guard) = Default::default();
        let mut unrolling = Unrolling { items, of_move, is_weighed, vars, words, picks: None, guard };
        let attempts = vec![Term::FALSE; self.ground.demands.len()];
        let start = Candidate { steps: Vec::new(), args: Vec::new(), weight: Term::ONE, attempts };
        self.scoped(|this| this.unroll(&mut unrolling, 0, start))?;
        let mut guard = unrolling.guard;
        if !self.is_plain && guard.candidates.len() <= MOST_UNROLLED_BY_OUTLINE {
            guard.candidates = guard.candidates.into_iter().flat_map(|it| by_outline(&mut self.terms, it)).collect();
        }
        Ok(guard)
    }

    fn unroll(&mut self, unrolling: &mut Unrolling, first: usize, mut candidate: Candidate) -> Lowering<()> {
        for (index, item) in unrolling.items.iter().enumerate().skip(first) {
            match item {
                _ if candidate.is_dead() => break,
                GuardItem::Let(local, expr) => {
                    let value = self.evaluate(expr)?;
                    self.locals.push((*local, value));
                }
                GuardItem::Need(condition, clause) => {
                    let condition = self.condition(condition)?;
                    self.require(&mut candidate, condition, *clause, RefusalKind::Need);
                }
                GuardItem::Several(several) => {
                    let supply = self.supply(several, unrolling.of_move)?;
                    let (is_enough, picks) = (self.is_enough(&supply), self.new_picks(&supply));
                    self.require(&mut candidate, is_enough, several.clause, RefusalKind::Choice);
                    let selection = self.selection(&supply, &picks);
                    self.locals.push((several.local, selection));
                    unrolling.picks = Some((picks, several.clause));
                }
                GuardItem::Choose(binder, clause) => {
                    let span = binder.domain.span;
                    let forks = self.step(span, |this| this.forks(unrolling, index, binder, *clause, &candidate))?;
                    let mut follow =
                        |fork| self.step(span, |this| this.follow(unrolling, index, binder, *clause, fork));
                    return forks.into_iter().try_for_each(&mut follow);
                }
            }
        }
        if let (Some(id), false) = (unrolling.of_move, candidate.is_dead()) {
            self.scoped(|this| this.join_body(id, &mut candidate, &mut unrolling.guard.guarded))?;
        } else if !candidate.is_dead() {
            self.join_question(unrolling.items.first().and_then(GuardItem::local), &mut candidate)?;
        }
        if let Some((picks, own)) = unrolling.picks.take() {
            for clause in self.put_off(&mut candidate, &picks, own) {
                if !unrolling.guard.searched.contains(&clause) {
                    unrolling.guard.searched.push(clause);
                }
            }
        }
        if unrolling.guard.candidates.len() == MAX_CANDIDATES {
            let message = format!("this chooses among more than {MAX_CANDIDATES} combinations of words");
            return refuse_with_hint(None, message, "split it into several decisions");
        }
        if self.is_plain || !candidate.is_dead() {
            unrolling.guard.candidates.push(candidate);
        }
        Ok(())
    }

    fn forks(
        &mut self,
        unrolling: &mut Unrolling,
        index: usize,
        binder: &Binder,
        clause: ClauseId,
        before: &Candidate,
    ) -> Lowering<Vec<GuardFork>> {
        let domain = self.evaluate(&binder.domain)?;
        if let Some(parts) = self.calculator().parts_to_loop_over(&domain) {
            let pile = self.calculator().together(&parts);
            return Ok(self.packed_forks(unrolling, index, &pile, clause, before));
        }
        let mut shared_var = |this: &mut Self, interval: Option<Interval>| {
            let var = *unrolling.vars.entry((index, interval)).or_insert_with(|| match interval {
                Some(interval) => this.terms.new_number(VarKind::Changing, interval),
                None => this.terms.new_var(true, VarKind::Changing),
            });
            (var, this.terms.var(var))
        };
        let mut candidate = before.clone();
        let chosen = match self.members(&domain)? {
            Members::Listed(items) => return self.listed_forks(&domain, items, before),
            Members::Cells { set, is_pieces } => {
                let (var, cell) = shared_var(self, None);
                let any = if self.is_plain || set == Term::NO_CELLS { self.terms.any(set) } else { Term::TRUE };
                self.require(&mut candidate, any, clause, RefusalKind::Choice);
                if !candidate.is_dead() {
                    candidate.steps.push(GuardStep::Pick { var, from: set });
                    candidate.args.push(if is_pieces { Chosen::Piece(cell) } else { Chosen::Cell(cell) });
                }
                Value::single(cell, is_pieces)
            }
            Members::Numbers(low, high) => {
                let (var, number) = shared_var(self, Some(self.terms.interval(low).cover(self.terms.interval(high))));
                candidate.steps.push(GuardStep::Count { var, low, high });
                candidate.args.push(Chosen::Number(number));
                Value::Number(number)
            }
        };
        Ok(vec![GuardFork { chosen: (chosen, Term::TRUE), candidate }])
    }

    /// Chance is offered whole the words that have one copy, two or three, and must weigh only the others one by one.
    fn packed_forks(
        &mut self,
        unrolling: &mut Unrolling,
        index: usize,
        pile: &Packed,
        clause: ClauseId,
        before: &Candidate,
    ) -> Vec<GuardFork> {
        let among = pile.words.clone();
        let var = *unrolling
            .words
            .entry((index, among.clone()))
            .or_insert_with(|| self.terms.new_word(VarKind::Changing, &among));
        let (id, present) = (self.terms.var(var), self.calculator().occupied(pile));
        let copies = if pile.most > 1 { self.calculator().copies_in(&pile.digits, id) } else { Term::ONE };
        let kinds = if !self.is_plain && unrolling.is_weighed && pile.most > 1 {
            self.calculator().by_copies(pile, copies)
        } else {
            let any = if self.is_plain { self.terms.any_bits(&present) } else { Term::TRUE };
            vec![((present, copies), any)]
        };
        let fork = |((chunks, copies), may_be_any): Case<(Vec<Term>, Term)>| {
            let mut candidate = before.clone();
            self.require(&mut candidate, may_be_any, clause, RefusalKind::Choice);
            if !candidate.is_dead() {
                candidate.weight = self.terms.arithmetic(Arithmetic::Times, candidate.weight, copies);
                candidate.steps.push(GuardStep::Each { var, chunks });
                candidate.args.push(Chosen::AnyWord(id));
            }
            GuardFork { chosen: (Value::Word(WordValue { id, among: among.clone() }), Term::TRUE), candidate }
        };
        kinds.into_iter().map(fork).collect()
    }

    fn listed_forks(
        &mut self,
        domain: &Value,
        items: Vec<Case<Value>>,
        before: &Candidate,
    ) -> Lowering<Vec<GuardFork>> {
        let mut forks: Vec<GuardFork> = Vec::new();
        let each: Vec<Value> = items.iter().map(|item| item.0.clone()).collect();
        let copies = self.copies_of_each(&each, domain)?.unwrap_or_default();
        let has_words = each.iter().any(|one| matches!(one, Value::Word(_)));
        for (place, (item, mut is_there)) in items.into_iter().enumerate() {
            let mut candidate = before.clone();
            if let Some(&copies) = copies.get(place) {
                candidate.weight = self.terms.arithmetic(Arithmetic::Times, candidate.weight, copies);
            }

            if let (true, Value::Word(word)) = (has_words, self.calculator().among_words(item.clone())) {
                candidate.args.push(Chosen::Word(word.among[0]));
            } else if let Value::Store(store) = &item {
                candidate.args.push(Chosen::Word(self.ground.words.from(Origin::Store(store[0].0))));
            } else {
                let number = self.number(&item)?;
                if self.terms.as_number(number).is_some_and(|number| i32::try_from(number).is_err()) {
                    return refuse(None, "a number here is too large to choose");
                }
                // Equal numbers are offered once.
                let earlier = Value::List(forks.iter().map(|fork| fork.chosen.clone()).collect());
                let is_repeat = self.is_among(&item, &earlier)?;
                is_there = self.terms.select_truth(is_repeat, Term::FALSE, is_there);
                candidate.args.push(Chosen::Number(number));
            }
            forks.push(GuardFork { chosen: (item, is_there), candidate });
        }
        Ok(forks)
    }

    fn follow(
        &mut self,
        unrolling: &mut Unrolling,
        index: usize,
        binder: &Binder,
        clause: ClauseId,
        GuardFork { chosen: (value, is_there), mut candidate }: GuardFork,
    ) -> Lowering<()> {
        let value = self.as_chosen(&binder.domain, value)?;
        self.with_local(binder.local, value, |this| {
            let passes = if candidate.is_dead() { Term::TRUE } else { this.optional_condition(&binder.filter)? };
            this.require(&mut candidate, is_there, clause, RefusalKind::Choice);
            this.require(&mut candidate, passes, clause, RefusalKind::Choice);
            this.unroll(unrolling, index + 1, candidate)
        })
    }

    pub fn require(&mut self, candidate: &mut Candidate, condition: Term, clause: ClauseId, kind: RefusalKind) {
        if condition != Term::TRUE && !candidate.is_dead() {
            candidate.steps.push(match self.is_plain {
                true => GuardStep::Explained {
                    condition,
                    clause,
                    source: self.book.span_of(clause),
                    kind,
                    chosen: candidate.args.clone(),
                },
                false => GuardStep::Need(condition),
            });
        }
    }

    /// Holds a candidate's first values to those that `play` or `then` gave.
    pub fn fix(&mut self, mut candidate: Candidate, fixed: &[Fixed]) -> Lowering<Candidate> {
        if fixed.len() > candidate.args.len() && !candidate.is_dead() {
            return ill_typed();
        }
        for (fixed, chosen) in fixed.iter().zip(candidate.args.clone()) {
            let (own, term) = match chosen {
                Chosen::Cell(cell) | Chosen::Piece(cell) => (Value::Cell(cell), cell),
                Chosen::Number(number) => (Value::Number(number), number),
                Chosen::Word(word) => (self.calculator().word(word), self.terms.number(word.into())),
                Chosen::AnyWord(id) => (Value::Word(WordValue { id, among: self.terms.words_of(id) }), id),
            };
            let agrees = match fixed {
                Fixed::To(Value::Piece(piece)) => self.is_among(&own, &Value::Cell(piece.at))?,
                Fixed::To(value) => self.is_among(&own, value)?,
                Fixed::Carried { cells, .. } if own.is_single() => self.terms.meets(term, *cells),
                Fixed::Carried { number, .. } => self.terms.equal(term, *number),
            };
            let binds = |step: &GuardStep| match *step {
                GuardStep::Pick { var, .. } | GuardStep::Count { var, .. } | GuardStep::Each { var, .. } => {
                    match self.terms.node(term) {
                        Node::Var(own) => *own == var,
                        _ => false,
                    }
                }
                _ => false,
            };
            let last = if self.terms.is_constant(term) { 0 } else { candidate.steps.len() };
            let place = candidate.steps.iter().position(binds).map_or(last, |place| place + 1);
            candidate
                .steps
                .insert(place.min(candidate.steps.len() - usize::from(candidate.is_dead())), GuardStep::Need(agrees));
        }
        Ok(candidate)
    }
}
