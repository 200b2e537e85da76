//! Unrolls a guard into candidates, joins the forbids to it, and notes what each candidate attempts.

use super::expressions::Members;
use super::handlers::Deed;
use super::value::Value;
use super::{Lowerer, Lowering, error, error_with_hint};
use crate::ir::{Candidate, Chosen, GuardStep, Term, Var, VarKind};
use crate::model::{ClauseId, RefusalKind};
use crate::optimise::vectorise;
use crate::program::Arithmetic;
use crate::source::Span;
use crate::stack::{Primitive, Verb, split_guard};
use crate::syntax::ast::{Binder, Call, Expr, Move, Name, Statement, StatementKind};
use rustc_hash::FxHashMap;

/// The most combinations of ways, words and the like in one guard.
const MAX_CANDIDATES: usize = 10_000;

#[derive(Clone, Copy)]
pub enum GuardItem<'a> {
    Bind(&'a Binder),
    Let(&'a Name, &'a Expr),
    Need(&'a Expr, Span),
}

#[derive(Clone, Default)]
pub struct Guard {
    /// In the plain program, some end early at a need that can never be met.
    pub candidates: Vec<Candidate>,
    /// The calls in the move's body whose forbids have joined it.
    pub guarded: Vec<Span>,
}

struct Unrolling<'a> {
    items: Vec<GuardItem<'a>>,
    declared: Option<(ClauseId, &'a Move)>,
    /// Each binder has one variable in all candidates, so that they can share its loop.
    vars: FxHashMap<(usize, bool), Var>,
    guard: Guard,
}

pub fn guard_items(declared: &Move) -> Vec<GuardItem<'_>> {
    let mut items: Vec<_> = declared.params.iter().map(GuardItem::Bind).collect();
    for statement in split_guard(declared).0 {
        match &statement.kind {
            StatementKind::Choose { binders, .. } => items.extend(binders.iter().map(GuardItem::Bind)),
            StatementKind::Let { name, value } => items.push(GuardItem::Let(name, value)),
            StatementKind::Need { condition, .. } => items.push(GuardItem::Need(condition, statement.span)),
            _ => {}
        }
    }
    items
}

impl Candidate {
    pub fn is_dead(&self) -> bool {
        matches!(
            self.steps.last(),
            Some(GuardStep::Need(Term::FALSE) | GuardStep::Explained { condition: Term::FALSE, .. })
        )
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn move_guard(&mut self, id: ClauseId, declared: &'a Move) -> Lowering<Guard> {
        if self.context.calling.contains(&id) {
            let message = format!("`{}` depends on itself", declared.name.text);
            return error_with_hint(self.context.source, message, "to let a move be made again, use `then`");
        }
        self.in_clause(id, [], |this| {
            this.context.calling.push(id);
            (this.context.own_move, this.context.by) = (None, None);
            this.guard(guard_items(declared), Some((id, declared)))
        })
    }

    pub(super) fn guard(
        &mut self,
        items: Vec<GuardItem<'a>>,
        declared: Option<(ClauseId, &'a Move)>,
    ) -> Lowering<Guard> {
        let mut unrolling = Unrolling { items, declared, vars: FxHashMap::default(), guard: Guard::default() };
        let start = Candidate {
            steps: Vec::new(),
            args: Vec::new(),
            weight: Term::ONE,
            attempts: vec![Term::FALSE; self.demands.len()],
        };
        self.scoped(|this| this.unroll(&mut unrolling, 0, start))?;
        Ok(unrolling.guard)
    }

    fn unroll(&mut self, unrolling: &mut Unrolling<'a>, first: usize, mut candidate: Candidate) -> Lowering<()> {
        for index in first..unrolling.items.len() {
            match unrolling.items[index] {
                _ if candidate.is_dead() => break,
                GuardItem::Let(name, expr) => {
                    let value = self.evaluate(expr)?;
                    self.locals.push((&name.text, value));
                }
                GuardItem::Need(condition, span) => {
                    let condition = self.condition(condition)?;
                    self.require(&mut candidate, condition, self.book.guard_at(span), RefusalKind::Need);
                }
                GuardItem::Bind(binder) => return self.unroll_binder(unrolling, index, binder, &candidate),
            }
        }
        if let (Some((id, declared)), false) = (unrolling.declared, candidate.is_dead()) {
            self.scoped(|this| this.join_body(id, declared, &mut candidate, &mut unrolling.guard.guarded))?;
        }
        if unrolling.guard.candidates.len() == MAX_CANDIDATES {
            let message = format!("this chooses among more than {MAX_CANDIDATES} combinations of words");
            return error_with_hint(self.context.source, message, "split it into several decisions");
        }
        if self.is_plain || !candidate.is_dead() {
            unrolling.guard.candidates.push(candidate);
        }
        Ok(())
    }

    fn unroll_binder(
        &mut self,
        unrolling: &mut Unrolling<'a>,
        index: usize,
        binder: &'a Binder,
        before: &Candidate,
    ) -> Lowering<()> {
        let (clause, span) = (self.book.guard_at(binder.name.span), binder.domain.span);
        let domain = self.evaluate(&binder.domain)?;
        let mut var = |this: &mut Self, is_set| {
            let var =
                *unrolling.vars.entry((index, is_set)).or_insert_with(|| this.terms.new_var(is_set, VarKind::Changing));
            (var, this.terms.var(var))
        };
        let mut branches = Vec::new();
        match self.members(&domain, span)? {
            Members::Cells { set, is_pieces } => {
                let ((var, cell), mut candidate) = (var(self, true), before.clone());
                let any = if self.is_plain || set == Term::NO_CELLS { self.terms.any(set) } else { Term::TRUE };
                self.require(&mut candidate, any, clause, RefusalKind::Choice);
                if !candidate.is_dead() {
                    candidate.steps.push(GuardStep::Pick { var, from: set });
                    candidate.args.push(if is_pieces { Chosen::Piece(cell) } else { Chosen::Cell(cell) });
                }
                branches.push((Value::single(cell, is_pieces), Term::TRUE, candidate));
            }
            Members::Numbers(low, high) => {
                let ((var, number), mut candidate) = (var(self, false), before.clone());
                candidate.steps.push(GuardStep::Count { var, low, high });
                candidate.args.push(Chosen::Number(number));
                branches.push((Value::Number(number), Term::TRUE, candidate));
            }
            Members::Listed(items) => {
                for (item, is_there) in items {
                    let (mut candidate, chosen) = (before.clone(), self.chosen(&item, span)?);
                    if branches.iter().any(|branch| branch.0 == item) {
                        return error(span, "this list holds the same number twice");
                    }
                    if let (Value::Store(stores), Chosen::Word(token)) = (&domain, chosen) {
                        let count = self.stored(stores, token);
                        candidate.weight = self.terms.arithmetic(Arithmetic::Times, candidate.weight, count);
                    }
                    candidate.args.push(chosen);
                    branches.push((item, is_there, candidate));
                }
            }
        }
        for (value, is_there, mut candidate) in branches {
            self.budgeted(span, |this| {
                this.with_local(&binder.name.text, value, |this| {
                    let passes =
                        if candidate.is_dead() { Term::TRUE } else { this.optional_condition(&binder.filter)? };
                    this.require(&mut candidate, is_there, clause, RefusalKind::Choice);
                    this.require(&mut candidate, passes, clause, RefusalKind::Choice);
                    this.unroll(unrolling, index + 1, candidate)
                })
            })?;
        }
        Ok(())
    }

    fn chosen(&self, item: &Value, span: Span) -> Lowering<Chosen> {
        match item {
            Value::Word(word) => Ok(Chosen::Word(word.among[0])),
            _ if i32::try_from(self.fixed_number(item, span)?).is_err() => {
                error(span, "a number here is too large to choose")
            }
            _ => self.number(item, span).map(Chosen::Number),
        }
    }

    fn require(&mut self, candidate: &mut Candidate, condition: Term, clause: ClauseId, kind: RefusalKind) {
        if condition != Term::TRUE && !candidate.is_dead() {
            candidate.steps.push(match self.is_plain {
                true => GuardStep::Explained { condition, clause, kind, chosen: candidate.args.clone() },
                false => GuardStep::Need(condition),
            });
        }
    }

    /// The deed of making the move whose guard has just bound its names.
    pub(super) fn move_deed(&self, id: ClauseId, declared: &'a Move) -> Deed<'a> {
        let args = self.locals[self.context.floor..].to_vec();
        let first = args.first().filter(|_| !declared.params.is_empty());
        let by = first.map(|first| first.1.clone()).filter(|first| matches!(first, Value::Piece(_)));
        Deed { verb: Verb::Declared(id), args, by, span: declared.name.span }
    }

    fn join_body(
        &mut self,
        id: ClauseId,
        declared: &'a Move,
        candidate: &mut Candidate,
        guarded: &mut Vec<Span>,
    ) -> Lowering<()> {
        let deed = self.move_deed(id, declared);
        self.join_deed(&deed, Term::TRUE, true, candidate)?;
        (self.context.own_move, self.context.by) = (Some(id), deed.by);
        self.join_block(split_guard(declared).1, Term::TRUE, false, candidate, guarded)
    }

    /// Looks through effects without doing them. `reached` is the condition for getting this far.
    fn join_block(
        &mut self,
        block: &'a [Statement],
        mut reached: Term,
        in_loop: bool,
        candidate: &mut Candidate,
        guarded: &mut Vec<Span>,
    ) -> Lowering<()> {
        let outer = self.locals.len();
        for statement in block {
            match &statement.kind {
                _ if reached == Term::FALSE => break,
                StatementKind::Choose { .. } | StatementKind::Play { .. } => break,
                StatementKind::Let { name, value } => {
                    let value = self.evaluate(value)?;
                    self.locals.push((&name.text, value));
                }
                StatementKind::Need { condition, .. } => {
                    let condition = self.condition(condition)?;
                    reached = self.terms.both(reached, condition);
                }
                StatementKind::If { condition, then, otherwise } => {
                    let condition = self.condition(condition)?;
                    for (side, block) in [(condition, then), (self.terms.not(condition), otherwise)] {
                        let reached = self.terms.both(reached, side);
                        self.join_block(block, reached, in_loop, candidate, guarded)?;
                    }
                }
                StatementKind::ForEach { binder, body, .. } if !self.demands.is_empty() => {
                    self.join_loop(binder, body, reached, candidate)?;
                }
                StatementKind::Call(call) => {
                    for (deed, happens) in self.deeds(call, statement.span, false)? {
                        let subject = self.subject(&deed).map(|subject| &deed.args[subject].1);
                        let is_single =
                            subject.is_none_or(|value| value.is_single() || matches!(value, Value::Store(_)));
                        let exists = match subject {
                            Some(Value::Pieces(pieces)) => self.terms.any(*pieces),
                            _ => Term::TRUE,
                        };
                        let happens = self.terms.both(happens, exists);
                        let happens = self.terms.both(reached, happens);
                        self.join_deed(&deed, happens, is_single && !in_loop, candidate)?;
                        if is_single && !in_loop && !guarded.contains(&statement.span) {
                            guarded.push(statement.span);
                        }
                    }
                }
                _ => {}
            }
        }
        self.locals.truncate(outer);
        Ok(())
    }

    /// A loop attempts what its body attempts for any member.
    fn join_loop(
        &mut self,
        binder: &'a Binder,
        body: &'a [Statement],
        reached: Term,
        candidate: &mut Candidate,
    ) -> Lowering<()> {
        match self.filtered(binder, false)? {
            Members::Cells { set, is_pieces } => {
                let mut inner = Candidate { attempts: vec![Term::FALSE; self.demands.len()], ..candidate.clone() };
                let (var, ()) = self.for_one_cell(binder, is_pieces, |this| {
                    this.join_block(body, reached, true, &mut inner, &mut Vec::new())
                })?;
                for (attempts, for_one) in candidate.attempts.iter_mut().zip(inner.attempts) {
                    let members = self.filter(var, set, for_one);
                    let any = self.terms.any(members);
                    *attempts = self.terms.either(*attempts, any);
                }
            }
            Members::Listed(items) => {
                for (item, is_there) in items {
                    let reached = self.terms.both(reached, is_there);
                    self.with_local(&binder.name.text, item, |this| {
                        this.join_block(body, reached, true, candidate, &mut Vec::new())
                    })?;
                }
            }
            Members::Numbers(..) => {}
        }
        Ok(())
    }

    fn join_deed(
        &mut self,
        deed: &Deed<'a>,
        happens: Term,
        joins_guard: bool,
        candidate: &mut Candidate,
    ) -> Lowering<()> {
        // An action on an empty cell is skipped, so it is neither attempted nor forbidden.
        let subject =
            self.subject(deed).map(|subject| &deed.args[subject].1).filter(|&value| Some(value) != deed.by.as_ref());
        let exists = if let Some(Value::Piece(piece)) = subject { self.terms.any(piece.at) } else { Term::TRUE };
        let is_certain = self.is_implied(candidate, exists);
        let happens = if is_certain { happens } else { self.terms.both(happens, exists) };
        for (demand, attempts) in self.demands.iter().zip(&mut candidate.attempts) {
            if demand.verb == deed.verb {
                *attempts = self.terms.either(*attempts, happens);
            }
        }
        let mut deed = deed.clone();
        match deed.verb {
            Verb::Primitive(Primitive::Go) if joins_guard => {
                deed.args.push(("from", Value::Cell(self.cell(&deed.args[0].1, deed.span)?)));
            }
            Verb::Primitive(Primitive::Put) => deed.args.push(("piece", Value::piece(Term::NO_CELLS))),
            _ => {}
        }
        for (clause, applies) in if joins_guard { self.prohibitions(&deed)? } else { Vec::new() } {
            let refused = self.terms.both(happens, applies);
            let allowed = self.terms.not(refused);
            self.require(candidate, allowed, clause, RefusalKind::Forbidden);
        }
        Ok(())
    }

    fn is_implied(&mut self, candidate: &Candidate, condition: Term) -> bool {
        condition == Term::TRUE
            || candidate.steps.iter().any(|step| match *step {
                GuardStep::Need(need) | GuardStep::Explained { condition: need, .. } => {
                    self.terms.implies(need, condition)
                }
                GuardStep::Pick { var, from } => {
                    let cell = self.terms.var(var);
                    let is_member = self.terms.meets(cell, from);
                    self.terms.implies(is_member, condition)
                }
                GuardStep::Count { .. } => false,
            })
    }

    /// `PLAYER can MOVE`
    pub(super) fn can(&mut self, player: &'a Expr, call: &'a Call) -> Lowering<Value> {
        self.need_position(player.span)?;
        let who = self.evaluate(player)?;
        let fixed = self.fixed_args(call)?;
        let mut any = Term::FALSE;
        for (player, is_it) in self.player_cases(&who, player.span)? {
            for &id in &self.book.groups[call.name.text.as_str()] {
                let Some(declared) =
                    self.book.as_move(id).filter(|found| !found.is_free || found.name.text == call.name.text)
                else {
                    continue;
                };
                for candidate in self.as_player(player, |this| this.move_guard(id, declared))?.candidates {
                    let candidate = self.fix(candidate, &fixed, declared)?;
                    let exists = self.exists(candidate, call.name.span)?;
                    let exists = self.terms.both(is_it, exists);
                    any = self.terms.either(any, exists);
                }
            }
        }
        Ok(Value::Truth(any))
    }

    fn exists(&mut self, candidate: Candidate, span: Span) -> Lowering<Term> {
        if self.is_plain {
            return self.completes(&candidate.steps, Term::TRUE, span);
        }
        let mut any = Term::FALSE;
        for form in vectorise(&mut self.terms, candidate, &[]) {
            let last = form.offered.map_or(Term::TRUE, |offered| self.terms.any(offered.1));
            let exists = self.completes(&form.candidate.steps, last, span)?;
            any = self.terms.either(any, exists);
        }
        Ok(any)
    }

    fn completes(&mut self, steps: &[GuardStep], last: Term, span: Span) -> Lowering<Term> {
        steps.iter().try_rfold(last, |rest, step| match *step {
            GuardStep::Need(condition) | GuardStep::Explained { condition, .. } => Ok(self.terms.both(condition, rest)),
            GuardStep::Pick { var, from } => {
                let members = self.filter(var, from, rest);
                Ok(self.terms.any(members))
            }
            GuardStep::Count { var, low, high } => {
                self.unrolled(low, high, span)?.iter().try_fold(Term::FALSE, |any, (number, _)| {
                    let (var, number) = (self.terms.var(var), self.number(number, span)?);
                    let here = self.terms.replace(rest, var, number);
                    Ok(self.terms.either(any, here))
                })
            }
        })
    }
}
