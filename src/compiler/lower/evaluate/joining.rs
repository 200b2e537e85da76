//! Looks through a move's body and the actions that it calls, to join its forbids to the guard and note what it attempts.

use super::Evaluator;
use super::expressions::Members;
use super::guarded::Guarded;
use super::occurrences::Occurrence;
use super::value::Value;
use crate::ir::{Candidate, GuardStep, Term, VarKind};
use crate::lower::halt::Lowering;
use language::check::Primitive;
use language::check::rulebook::Timing;
use language::check::tree::{Act, Binder, Local, MOST_CALLS_DEEP, NameId, Statement, StatementKind, Verb};
use language::edition::Change;
use model::source::Span;
use model::{MoveId, RefusalKind};

/// A look through one candidate's effects.
struct Joining<'a> {
    candidate: &'a mut Candidate,
    /// The calls whose forbids have joined the guard. In a loop, none do.
    guarded: Option<&'a mut Guarded>,
    /// The calls that have been looked into, to get here.
    path: &'a [Span],
    /// The first name of the `choose` among effects that it follows, if it does.
    sequel_of: Option<Local>,
}

impl Joining<'_> {
    fn unguarded(&mut self) -> Joining<'_> {
        Joining { candidate: self.candidate, guarded: None, path: self.path, sequel_of: self.sequel_of }
    }
}

impl Evaluator<'_> {
    pub(super) fn join_body(&mut self, id: MoveId, candidate: &mut Candidate, guarded: &mut Guarded) -> Lowering<()> {
        let made = self.move_occurrence(id)?;
        let joining = &mut Joining { candidate, guarded: Some(guarded), path: &[], sequel_of: None };
        self.join_occurrence(&made, Term::TRUE, true, joining)?;
        (self.scope.own_move, self.scope.by) = (self.terms.number(id.0.into()), made.by);
        let effects = &self.book.moves[&id].effects;
        let outer = std::mem::take(&mut self.payments);
        self.join_block(effects, Term::TRUE, joining)?;
        self.payments = outer;
        if self.book.edition.has(Change::FutileMovesAreRefused)
            && self.book.may_forbid_an_action()
            && !candidate.is_dead()
        {
            self.refuse_if_futile(effects, guarded, candidate)?;
        }
        Ok(())
    }

    /// Leaves out of a `choose` among effects what it is forbidden to aim at, to pass, or to go on to use.
    pub(super) fn join_question(&mut self, first: Option<Local>, candidate: &mut Candidate) -> Lowering<()> {
        let (book, attempts) = (self.book, candidate.attempts.clone());
        for (blocks, sequel_of) in [(&book.notices, None), (&book.sequels, first)] {
            let block = first.and_then(|first| blocks.get(&first)).map_or(&[][..], Vec::as_slice);
            let guarded = Some(&mut Guarded::default());
            self.join_block(block, Term::TRUE, &mut Joining { candidate, guarded, path: &[], sequel_of })?;
        }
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
                // What chance has yet to draw cannot be foreseen.
                StatementKind::Act(_) if !self.ends_to_draw(statement).is_empty() => {}
                _ if !self.ends_to_draw(statement).is_empty() => break,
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
                    self.join_loop(binder, body, reached, joining)?;
                }
                StatementKind::Repeat { .. }
                | StatementKind::ForEachPlayer(_)
                | StatementKind::As { .. }
                | StatementKind::Without { .. }
                    if !self.ground.demands.is_empty() && self.book.edition.has(Change::CallsCountAsTheBody) =>
                {
                    self.join_inner_block(statement, reached, joining)?;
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
        if self.ground.demands.is_empty() && !self.book.may_forbid_an_action() && !self.book.has_payments() {
            return Ok(());
        } else if !self.book.sendings(act).is_empty() {
            return self.join_sending(act, reached, joining);
        } else if let Some(block) = self.book.spelling_out(act) {
            return self.join_block(block, reached, joining);
        } else if self.is_plain_write(act)? {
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
            let happens = self.join_occurrence(&occurrence, happens, is_single, joining)?;
            let (mut guarded, path) =
                (joining.guarded.as_deref_mut().filter(|_| is_single), [joining.path, &[span]].concat());
            guarded.iter_mut().for_each(|guarded| guarded.add(path.clone()));
            if let Verb::Action(name) = act.verb {
                // To a `forbid`, each of the prelude's actions is one step, as a built-in one is.
                let guarded = guarded.filter(|_| self.book.name(name).span.file != 0);
                self.join_call(
                    name,
                    occurrence,
                    happens,
                    &mut Joining { candidate: joining.candidate, guarded, path: &path, sequel_of: joining.sequel_of },
                )?;
            }
        }
        Ok(())
    }

    /// Its forbids are judged again as each thing goes, since what the move does first may bring others.
    fn join_sending(&mut self, act: &Act, reached: Term, joining: &mut Joining) -> Lowering<()> {
        let joins_guard = joining.guarded.is_some();
        for sending in self.book.sendings(act) {
            if let Some(clause) =
                sending.manner.payment.filter(|&it| joins_guard && !self.ground.would_tell(joining.sequel_of, it))
            {
                let can_pay = self.can_pay(&sending, Some(reached))?;
                let allowed = self.terms.select_truth(reached, can_pay, Term::TRUE);
                self.require(joining.candidate, allowed, clause, RefusalKind::Need);
            }
        }
        if self.ground.demands.is_empty() && !self.may_forbid_a_send() {
            return Ok(());
        }
        self.sends(act)?.into_iter().try_for_each(|(send, happens)| {
            let happens = self.terms.both(reached, happens);
            self.join_occurrence(&send, happens, true, joining).map(drop)
        })
    }

    pub(super) fn may_forbid_a_send(&self) -> bool {
        self.book.hooks_set_off_by(Verb::Primitive(Primitive::Send)).any(|hook| hook.timing.is_none())
    }

    /// Looks into an action, if it can do something that is demanded or forbidden.
    fn join_call(&mut self, name: NameId, whole: Occurrence, reached: Term, joining: &mut Joining) -> Lowering<()> {
        let (book, action) = (self.book, &self.book.actions[&name]);
        let matters = |verb: &Verb| {
            self.ground.demands.iter().any(|demand| demand.verbs.contains(verb))
                || (joining.guarded.is_some() && *verb == Verb::Primitive(Primitive::Send) && book.has_payments())
                || (joining.guarded.is_some() && book.hooks_set_off_by(*verb).any(|hook| hook.timing.is_none()))
        };
        let is_looked_into = book.edition.has(Change::CallsCountAsTheBody) && joining.path.len() <= MOST_CALLS_DEEP;
        if !is_looked_into || !book.effects(action.clause).raises.iter().any(matters) {
            return Ok(());
        }
        let look_in = |this: &mut Self, one: Occurrence, joining: &mut Joining| {
            let is_replaced = this.sets_off(&one, Timing::Instead)?;
            let reached = this.terms.select_truth(is_replaced, Term::FALSE, reached);
            this.scoped(|this| {
                this.begin_call(action.clause)?;
                this.enter_clause(action.clause, action.params.iter().map(|param| param.local).zip(one.args));
                this.scope.by = one.by;
                this.join_block(&action.body, reached, joining)
            })
        };
        match self.subject(whole.verb).map(|place| (place, &whole.args[place])) {
            Some((place, &Value::Pieces(set))) => self.join_for_any(set, true, joining, |this, piece, joining| {
                let mut one = whole.clone();
                one.args[place] = piece;
                look_in(this, one, joining)
            }),
            _ => look_in(self, whole, joining),
        }
    }

    /// What is attempted in `repeat`, `for each player`, `as` or `without`. No forbid in there joins the guard.
    fn join_inner_block(&mut self, statement: &Statement, reached: Term, outer: &mut Joining) -> Lowering<()> {
        let players = match &statement.kind {
            StatementKind::Repeat { times, condition, .. } => {
                let (times, goes_on) = (self.evaluate_number(times)?, self.optional_condition(condition)?);
                let is_wanted = self.terms.less(Term::ZERO, times);
                vec![(self.scope.me, self.terms.both(is_wanted, goes_on))]
            }
            StatementKind::ForEachPlayer(_) => (0..self.ground.player_count()).map(|it| (it, Term::TRUE)).collect(),
            StatementKind::As { player, .. } => {
                self.evaluate(player).and_then(|player| self.calculator().player_cases(&player))?
            }
            _ => vec![(self.scope.me, Term::TRUE)],
        };
        for (player, runs) in players {
            let reached = self.terms.both(reached, runs);
            self.as_player(player, |this| this.join_block(statement.blocks()[0], reached, &mut outer.unguarded()))?;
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
    fn join_loop(&mut self, binder: &Binder, body: &[Statement], reached: Term, outer: &mut Joining) -> Lowering<()> {
        let round = |this: &mut Self, member, reached, joining: &mut Joining| {
            this.with_local(binder.local, member, |this| this.join_block(body, reached, joining))
        };
        match self.filtered(binder, false)? {
            Members::Cells { set, is_pieces } => {
                self.join_for_any(set, is_pieces, outer, |this, member, joining| round(this, member, reached, joining))
            }
            Members::Listed(items) => items.into_iter().try_for_each(|(item, is_there)| {
                let reached = self.terms.both(reached, is_there);
                round(self, item, reached, &mut outer.unguarded())
            }),
            Members::Numbers(..) => Ok(()),
        }
    }

    fn join_for_any(
        &mut self,
        set: Term,
        is_pieces: bool,
        outer: &mut Joining,
        one: impl FnOnce(&mut Self, Value, &mut Joining) -> Lowering<()>,
    ) -> Lowering<()> {
        let attempts = vec![Term::FALSE; outer.candidate.attempts.len()];
        let (mut inner, var) =
            (Candidate { attempts, ..outer.candidate.clone() }, self.terms.new_var(true, VarKind::Changing));
        self.terms.loop_sources.insert(var, self.scope.source);
        let member = Value::single(self.terms.var(var), is_pieces);
        one(self, member, &mut Joining { candidate: &mut inner, ..outer.unguarded() })?;
        for (attempts, for_one) in outer.candidate.attempts.iter_mut().zip(inner.attempts) {
            let members = self.filter(var, set, for_one);
            let any = self.terms.any(members);
            *attempts = self.terms.either(*attempts, any);
        }
        Ok(())
    }

    /// Gives the condition under which it is attempted.
    fn join_occurrence(
        &mut self,
        occurrence: &Occurrence,
        happens: Term,
        is_single: bool,
        joining: &mut Joining,
    ) -> Lowering<Term> {
        let candidate = &mut *joining.candidate;
        // An action on an empty cell is skipped, so it is neither attempted nor forbidden.
        let subject = self.subject(occurrence.verb).map(|subject| &occurrence.args[subject]);
        let exists = match subject.filter(|&value| Some(value) != occurrence.by.as_ref()) {
            Some(Value::Piece(piece)) => self.terms.any(piece.at),
            _ => Term::TRUE,
        };
        let happens = if self.is_implied(candidate, exists) { happens } else { self.terms.both(happens, exists) };
        for (demand, attempts) in self.ground.demands.iter().zip(&mut candidate.attempts) {
            if occurrence.is_any_of(&demand.verbs) {
                *attempts = self.terms.either(*attempts, happens);
            }
        }
        if !is_single || joining.guarded.is_none() {
            return Ok(happens);
        }
        let args = [occurrence.args.clone(), self.extra_values(occurrence)?].concat();
        for (clause, applies) in self.prohibitions(&Occurrence { args, ..occurrence.clone() })? {
            if self.ground.would_tell(joining.sequel_of, clause) {
                continue;
            }
            let refused = self.terms.both(happens, applies);
            let allowed = self.terms.not(refused);
            self.require(candidate, allowed, clause, RefusalKind::Forbidden);
        }
        Ok(happens)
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
                GuardStep::Count { .. } | GuardStep::Each { .. } => false,
            })
    }
}
