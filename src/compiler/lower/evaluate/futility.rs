//! Refuses a move that a `forbid` would leave with nothing to do.
//!
//! Until a move has done something, all its conditions are judged in the position as it stands. So whether it does
//! anything at all can be worked out before it is made, through loops and actions too.

use super::Evaluator;
use super::expressions::Members;
use super::guarded::Guarded;
use super::occurrences::Occurrence;
use super::value::{Case, Value};
use crate::ir::{Candidate, Term, VarKind};
use crate::lower::halt::Lowering;
use language::check::Primitive;
use language::check::rulebook::Timing;
use language::check::tree::{Act, Binder, NameId, Statement, StatementKind, Verb};
use model::source::Span;
use model::{ClauseId, RefusalKind};

/// An action inside more than this many others is taken to do something, so that the work does not multiply.
const MOST_NESTED: usize = 6;

/// What some effects would come to.
#[derive(Clone)]
struct Forecast {
    does_something: Term,
    /// The forbids that would skip one of its actions.
    hindrances: Vec<Case<ClauseId>>,
}

impl Forecast {
    const NOTHING: Self = Self::doing(Term::FALSE);
    const SOMETHING: Self = Self::doing(Term::TRUE);

    const fn doing(does_something: Term) -> Self {
        Self { does_something, hindrances: Vec::new() }
    }
}

impl Evaluator<'_> {
    /// The calls that are `guarded` are known to be allowed.
    pub(super) fn refuse_if_futile(
        &mut self,
        effects: &[Statement],
        guarded: &Guarded,
        candidate: &mut Candidate,
    ) -> Lowering<()> {
        let Forecast { does_something, hindrances } = self.forecast(effects, guarded)?;
        for (clause, hinders) in hindrances {
            let is_free = self.terms.not(hinders);
            let is_worth_making = self.terms.either(does_something, is_free);
            self.require(candidate, is_worth_making, clause, RefusalKind::Forbidden);
        }
        Ok(())
    }

    fn forecast(&mut self, block: &[Statement], guarded: &Guarded) -> Lowering<Forecast> {
        let (outer, mut whole, mut reached) = (self.locals.len(), Forecast::NOTHING, Term::TRUE);
        for statement in block {
            if whole.does_something == Term::TRUE || reached == Term::FALSE {
                break;
            }
            if let StatementKind::Need(condition) = &statement.kind {
                let condition = self.condition(condition)?;
                reached = self.terms.both(reached, condition);
            } else {
                // Once an action may have been skipped, a `go` that relied on it may find its cell taken.
                let guarded = if whole.hindrances.is_empty() { guarded } else { &Guarded::default() };
                let part = self.step(statement.span, |this| this.forecast_statement(statement, guarded))?;
                self.include(&mut whole, reached, part);
            }
        }
        self.locals.truncate(outer);
        Ok(whole)
    }

    fn include(&mut self, whole: &mut Forecast, condition: Term, part: Forecast) {
        let does_something = self.terms.both(condition, part.does_something);
        whole.does_something = self.terms.either(whole.does_something, does_something);
        for (clause, hinders) in part.hindrances {
            let hinders = self.terms.both(condition, hinders);
            match whole.hindrances.iter_mut().find(|(known, _)| *known == clause) {
                Some((_, earlier)) => *earlier = self.terms.either(*earlier, hinders),
                None if hinders != Term::FALSE => whole.hindrances.push((clause, hinders)),
                None => {}
            }
        }
    }

    fn by_cases<T>(
        &mut self,
        cases: Vec<Case<T>>,
        mut part: impl FnMut(&mut Self, T) -> Lowering<Forecast>,
    ) -> Lowering<Forecast> {
        let mut whole = Forecast::NOTHING;
        for (case, condition) in cases.into_iter().filter(|&(_, condition)| condition != Term::FALSE) {
            let part = part(self, case)?;
            self.include(&mut whole, condition, part);
        }
        Ok(whole)
    }

    fn forecast_statement(&mut self, statement: &Statement, guarded: &Guarded) -> Lowering<Forecast> {
        match &statement.kind {
            _ if statement.only_speaks() => Ok(Forecast::NOTHING),
            _ if !self.ends_to_draw(statement).is_empty() => Ok(Forecast::SOMETHING),
            StatementKind::Let(local, value) => {
                let value = self.evaluate(value)?;
                self.locals.push((*local, value));
                Ok(Forecast::NOTHING)
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                let sides = vec![(then, condition), (otherwise, self.terms.not(condition))];
                self.by_cases(sides, |this, block| this.forecast(block, guarded))
            }
            StatementKind::ForEach { binder, body, .. } => self.forecast_loop(binder, body),
            StatementKind::Repeat { times, condition, body } => {
                let (times, goes_on) = (self.evaluate_number(times)?, self.optional_condition(condition)?);
                let is_wanted = self.terms.less(Term::ZERO, times);
                let once = vec![((), self.terms.both(is_wanted, goes_on))];
                self.by_cases(once, |this, ()| this.forecast(body, &Guarded::default()))
            }
            StatementKind::ForEachPlayer(body) => {
                let players = (0..self.ground.player_count()).map(|player| (player, Term::TRUE)).collect();
                self.by_cases(players, |this, player| {
                    this.as_player(player, |this| this.forecast(body, &Guarded::default()))
                })
            }
            StatementKind::As { player, body } => {
                let player = self.evaluate(player)?;
                let players = self.calculator().player_cases(&player)?;
                self.by_cases(players, |this, player| {
                    this.as_player(player, |this| this.forecast(body, &Guarded::default()))
                })
            }
            StatementKind::Act(act) => self.in_call(act, |this| this.forecast_act(act, statement.span, guarded)),
            StatementKind::Then { .. } | StatementKind::NoMoreMoves => Ok(Forecast::NOTHING),
            _ => Ok(Forecast::SOMETHING),
        }
    }

    fn forecast_loop(&mut self, binder: &Binder, body: &[Statement]) -> Lowering<Forecast> {
        let round = |this: &mut Self, member| {
            this.with_local(binder.local, member, |this| this.forecast(body, &Guarded::default()))
        };
        match self.filtered(binder, false)? {
            Members::Cells { set, is_pieces } => self.for_any_of(set, is_pieces, round),
            Members::Listed(items) => self.by_cases(items, round),
            Members::Numbers(low, high)
                if self.terms.interval(high).high.saturating_sub(self.terms.interval(low).low) < 16 =>
            {
                let Members::Listed(items) = self.filtered(binder, true)? else { return Ok(Forecast::SOMETHING) };
                self.by_cases(items, round)
            }
            Members::Numbers(..) => Ok(Forecast::SOMETHING),
        }
    }

    fn for_any_of(
        &mut self,
        set: Term,
        is_pieces: bool,
        one: impl FnOnce(&mut Self, Value) -> Lowering<Forecast>,
    ) -> Lowering<Forecast> {
        let var = self.terms.new_var(true, VarKind::Changing);
        let member = Value::single(self.terms.var(var), is_pieces);
        let Forecast { does_something, hindrances } = one(self, member)?;
        let mut for_any = |condition| {
            let members = self.filter(var, set, condition);
            self.terms.any(members)
        };
        let hindrances = hindrances.into_iter().map(|(clause, hinders)| (clause, for_any(hinders))).collect();
        Ok(Forecast { does_something: for_any(does_something), hindrances })
    }

    fn forecast_act(&mut self, act: &Act, span: Span, guarded: &Guarded) -> Lowering<Forecast> {
        if let Some(block) = self.book.spelling_out(act) {
            return self.forecast(block, guarded);
        }
        let (is_guarded, inside) = (guarded.has(span), &guarded.inside(span));
        match act.verb {
            verb if verb.is_notice() => return Ok(Forecast::NOTHING),
            _ if let [sending, ..] = &self.book.sendings(act)[..] => {
                if self.is_of_numbers(sending) || !self.may_forbid_a_send() {
                    return Ok(Forecast::SOMETHING);
                }
                let sends = self.sends(act)?;
                return self.by_cases(sends, |this, send| this.forecast_one(send, false, inside));
            }
            verb if self.book.names_a_result(verb) && !self.book.type_of(&act.args[0]).is_player() => {
                return Ok(Forecast::SOMETHING);
            }
            Verb::Primitive(_) if is_guarded || self.is_plain_write(act)? => return Ok(Forecast::SOMETHING),
            _ => {}
        }
        let whole = self.occurrence(act)?;
        let occurrences = self.for_each_item(whole)?;
        self.by_cases(occurrences, |this, occurrence| {
            let subject = this.subject(act.verb).map(|place| (place, &occurrence.args[place]));
            let Some((place, &(Value::Cells(set) | Value::Pieces(set)))) = subject else {
                return this.forecast_one(occurrence, is_guarded, inside);
            };
            this.for_any_of(set, matches!(occurrence.args[place], Value::Pieces(_)), |this, single| {
                let mut occurrence = occurrence.clone();
                occurrence.args[place] = single;
                this.forecast_one(occurrence, false, inside)
            })
        })
    }

    fn forecast_one(&mut self, mut occurrence: Occurrence, is_guarded: bool, inside: &Guarded) -> Lowering<Forecast> {
        let exists = match self.subject(occurrence.verb).map(|place| &occurrence.args[place]) {
            Some(Value::Piece(piece)) => self.terms.any(piece.at),
            _ => Term::TRUE,
        };
        occurrence.args.extend(self.extra_values(&occurrence)?);
        let hindrances = if is_guarded { Vec::new() } else { self.prohibitions(&occurrence)? };
        let is_forbidden = hindrances.iter().fold(Term::FALSE, |any, &(_, applies)| self.terms.either(any, applies));
        let mut effect = match occurrence.verb {
            Verb::Action(name) => self.forecast_action(name, &occurrence, inside)?,
            Verb::Primitive(Primitive::Go | Primitive::Put | Primitive::Restore) if !self.ground.board.is_stacked() => {
                let (to, occupied) = (self.cell(&occurrence.args[1])?, self.terms.occupied());
                let free = self.terms.difference(to, occupied);
                Forecast::doing(self.terms.any(free))
            }
            _ => Forecast::SOMETHING,
        };
        let is_replaced = self.sets_off(&occurrence, Timing::Instead)?;
        effect.does_something = self.terms.either(effect.does_something, is_replaced);
        let is_allowed = self.terms.not(is_forbidden);
        let mut attempt = Forecast { does_something: Term::FALSE, hindrances };
        self.include(&mut attempt, is_allowed, effect);
        self.by_cases(vec![(attempt, exists)], |_, attempt| Ok(attempt))
    }

    fn forecast_action(&mut self, name: NameId, occurrence: &Occurrence, inside: &Guarded) -> Lowering<Forecast> {
        let action = &self.book.actions[&name];
        if self.scope.calling.len() > MOST_NESTED {
            return Ok(Forecast::SOMETHING);
        }
        let mut effect = self.scoped(|this| {
            this.begin_call(action.clause)?;
            this.enter_clause(
                action.clause,
                action.params.iter().map(|param| param.local).zip(occurrence.args.clone()),
            );
            this.scope.by.clone_from(&occurrence.by);
            this.forecast(&action.body, inside)
        })?;
        for timing in [Timing::Before, Timing::After] {
            let is_heard = self.sets_off(occurrence, timing)?;
            effect.does_something = self.terms.either(effect.does_something, is_heard);
        }
        Ok(effect)
    }

    /// False where several pieces are sent to no cell, and no handler would hear of that.
    pub fn may_matter(&mut self, whole: &Occurrence) -> Lowering<Term> {
        let ([Value::Pieces(_), Value::Cell(to)], true) = (&whole.args[..], whole.is(Primitive::Go) && !self.is_plain)
        else {
            return Ok(Term::TRUE);
        };
        let (piece, mut one) = (self.terms.new_var(true, VarKind::Changing), whole.clone());
        one.args = vec![Value::piece(self.terms.var(piece)), Value::Cell(Term::NO_CELLS)];
        one.args.extend(self.extra_values(&one)?);
        let heard = [self.sets_off(&one, Timing::Instead)?, self.sets_off(&one, Timing::Before)?];
        Ok(if heard == [Term::FALSE; 2] { self.terms.any(*to) } else { Term::TRUE })
    }

    pub(super) fn sets_off(&mut self, occurrence: &Occurrence, timing: Timing) -> Lowering<Term> {
        let fired = self.conditions_of(occurrence, Some(timing))?;
        Ok(fired.into_iter().fold(Term::FALSE, |any, (_, fires)| self.terms.either(any, fires)))
    }
}
