//! Looks through a move's body, to join its forbids to the guard and note what it attempts.

use super::Evaluator;
use super::expressions::Members;
use super::occurrences::Occurrence;
use super::value::Value;
use crate::ir::{Candidate, GuardStep, Term, VarKind};
use crate::lower::halt::Lowering;
use language::check::tree::{Act, Binder, Local, Statement, StatementKind};
use language::edition::Change;
use model::source::Span;
use model::{MoveId, RefusalKind};

/// A look through one candidate's effects.
struct Joining<'a> {
    candidate: &'a mut Candidate,
    /// The calls whose forbids have joined the guard. In a loop, none do.
    guarded: Option<&'a mut Vec<Span>>,
}

impl Evaluator<'_> {
    pub(super) fn join_body(&mut self, id: MoveId, candidate: &mut Candidate, guarded: &mut Vec<Span>) -> Lowering<()> {
        let made = self.move_occurrence(id)?;
        self.join_occurrence(&made, Term::TRUE, true, candidate)?;
        (self.scope.own_move, self.scope.by) = (self.terms.number(id.0.into()), made.by);
        let effects = &self.book.moves[&id].effects;
        self.join_block(effects, Term::TRUE, &mut Joining { candidate, guarded: Some(guarded) })?;
        if self.book.edition.has(Change::FutileMovesAreRefused)
            && self.book.may_forbid_an_action()
            && !candidate.is_dead()
        {
            self.refuse_if_futile(effects, guarded, candidate)?;
        }
        Ok(())
    }

    /// Leaves out of a `choose` among effects what it is forbidden to aim at, or to pass.
    pub(super) fn join_notices(&mut self, first: Option<Local>, candidate: &mut Candidate) -> Lowering<()> {
        let notices = first.and_then(|first| self.book.notices.get(&first)).map_or(&[][..], Vec::as_slice);
        let attempts = candidate.attempts.clone();
        self.join_block(notices, Term::TRUE, &mut Joining { candidate, guarded: Some(&mut Vec::new()) })?;
        candidate.attempts = attempts;
        Ok(())
    }

    /// Looks through effects without doing them. `reached` is the condition for getting this far.
    fn join_block(&mut self, block: &[Statement], mut reached: Term, joining: &mut Joining) -> Lowering<()> {
        let outer = self.locals.len();
        for statement in block {
            match &statement.kind {
                _ if reached == Term::FALSE => break,
                StatementKind::Choose(_) | StatementKind::Together(_) | StatementKind::Play { .. } => break,
                StatementKind::Let(local, value) => {
                    let value = self.evaluate(value)?;
                    self.locals.push((*local, value));
                }
                StatementKind::Need(condition) => {
                    let condition = self.condition(condition)?;
                    reached = self.terms.both(reached, condition);
                }
                StatementKind::If { condition, then, otherwise } => {
                    let condition = self.condition(condition)?;
                    for (side, block) in [(condition, then), (self.terms.not(condition), otherwise)] {
                        let reached = self.terms.both(reached, side);
                        self.join_block(block, reached, joining)?;
                    }
                }
                StatementKind::ForEach { binder, body, .. } if !self.ground.demands.is_empty() => {
                    self.join_loop(binder, body, reached, joining.candidate)?;
                }
                StatementKind::Act(act) => {
                    self.step(statement.span, |this| {
                        this.in_call(act, |this| this.join_act(act, statement.span, reached, joining))
                    })?;
                }
                _ => {}
            }
        }
        self.locals.truncate(outer);
        Ok(())
    }

    fn join_act(&mut self, act: &Act, span: Span, reached: Term, joining: &mut Joining) -> Lowering<()> {
        if self.is_plain_write(act)? {
            return Ok(());
        }
        let whole = self.occurrence(act)?;
        if self.book.names_a_result(act.verb) && matches!(whole.args[0], Value::List(_)) {
            return Ok(());
        }
        if let (true, Some(&Value::Cells(passed)), Some(_)) =
            (whole.passes_a_cell(), whole.args.first(), &joining.guarded)
        {
            self.join_passage(&whole, passed, reached, joining.candidate)?;
        }
        for (occurrence, happens) in self.for_each_item(whole)? {
            let subject = self.subject(act.verb).map(|subject| &occurrence.args[subject]);
            let is_single = subject.is_none_or(|value| value.is_single() || matches!(value, Value::Store(_)));
            let exists = match subject {
                Some(Value::Pieces(pieces)) => self.terms.any(*pieces),
                Some(Value::Cells(cells)) if occurrence.passes_a_cell() => self.terms.any(*cells),
                _ => Term::TRUE,
            };
            let happens = self.terms.both(happens, exists);
            let happens = self.terms.both(reached, happens);
            let guarded = joining.guarded.as_mut().filter(|_| is_single);
            self.join_occurrence(&occurrence, happens, guarded.is_some(), joining.candidate)?;
            if let Some(guarded) = guarded.filter(|guarded| !guarded.contains(&span)) {
                guarded.push(span);
            }
        }
        Ok(())
    }

    /// A move cannot leave out one of the cells that it passes, so a forbid on any of them refuses it.
    fn join_passage(
        &mut self,
        whole: &Occurrence,
        passed: Term,
        reached: Term,
        candidate: &mut Candidate,
    ) -> Lowering<()> {
        let (var, mut one) = (self.terms.new_var(true, VarKind::Changing), whole.clone());
        one.args[0] = Value::Cell(self.terms.var(var));
        one.args.extend(self.extra_values(whole)?);
        for (clause, applies) in self.prohibitions(&one)? {
            let barred = self.filter(var, passed, applies);
            let is_barred = self.terms.any(barred);
            let refused = self.terms.both(reached, is_barred);
            let allowed = self.terms.not(refused);
            self.require(candidate, allowed, clause, RefusalKind::Forbidden);
        }
        Ok(())
    }

    /// A loop attempts what its body attempts for any member.
    fn join_loop(&mut self, binder: &Binder, body: &[Statement], reached: Term, outer: &mut Candidate) -> Lowering<()> {
        match self.filtered(binder, false)? {
            Members::Cells { set, is_pieces } => {
                let mut inner = Candidate { attempts: vec![Term::FALSE; outer.attempts.len()], ..outer.clone() };
                let (var, ()) = self.for_one_cell(binder.local, is_pieces, |this| {
                    this.join_block(body, reached, &mut Joining { candidate: &mut inner, guarded: None })
                })?;
                for (attempts, for_one) in outer.attempts.iter_mut().zip(inner.attempts) {
                    let members = self.filter(var, set, for_one);
                    let any = self.terms.any(members);
                    *attempts = self.terms.either(*attempts, any);
                }
            }
            Members::Listed(items) => {
                for (item, is_there) in items {
                    let reached = self.terms.both(reached, is_there);
                    self.with_local(binder.local, item, |this| {
                        this.join_block(body, reached, &mut Joining { candidate: outer, guarded: None })
                    })?;
                }
            }
            Members::Numbers(..) => {}
        }
        Ok(())
    }

    fn join_occurrence(
        &mut self,
        occurrence: &Occurrence,
        happens: Term,
        joins_guard: bool,
        candidate: &mut Candidate,
    ) -> Lowering<()> {
        // An action on an empty cell is skipped, so it is neither attempted nor forbidden.
        let subject = self.subject(occurrence.verb).map(|subject| &occurrence.args[subject]);
        let exists = match subject.filter(|&value| Some(value) != occurrence.by.as_ref()) {
            Some(Value::Piece(piece)) => self.terms.any(piece.at),
            _ => Term::TRUE,
        };
        let happens = if self.is_implied(candidate, exists) { happens } else { self.terms.both(happens, exists) };
        for (demand, attempts) in self.ground.demands.iter().zip(&mut candidate.attempts) {
            if demand.verbs.contains(&occurrence.verb) {
                *attempts = self.terms.either(*attempts, happens);
            }
        }
        if !joins_guard {
            return Ok(());
        }
        let args = [occurrence.args.clone(), self.extra_values(occurrence)?].concat();
        for (clause, applies) in self.prohibitions(&Occurrence { args, ..occurrence.clone() })? {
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
}
