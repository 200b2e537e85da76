//! Calls of actions, on one thing or on each of several.

use super::Weaver;
use super::routines::Part;
use crate::ir::{Label, Statement, Term};

use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::value::{Piece, Value};
use crate::lower::ground::Demand;
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::{Change, Loops, Writes};
use language::check::tree::{Act, Expr, ExprKind, NameId, StatementKind, Verb};
use language::check::{BuiltIn, Primitive};
use language::edition;
use machine::program::{Arithmetic, Facing, Spoken, Traced};
use model::source::Span;

impl Weaver<'_> {
    pub(super) fn act(&mut self, act: &Act, span: Span) -> Lowering<()> {
        if let Some(block) = self.book.spelling_out(act) {
            return self.block(block);
        } else if !self.book.sendings(act).is_empty() {
            return self.send_things(act);
        } else if self.writer.values.is_plain_write(act)? {
            self.plain_write(act)?;
            if act.args.iter().any(|place| matches!(place.kind, ExprKind::Of { .. })) {
                self.check_reach();
            }
            return Ok(());
        }
        let mut whole = self.writer.values.occurrence(act)?;
        whole.by = whole.by.map(|by| self.writer.keep(by));
        let piece_params = self.book.piece_params(act.verb).into_iter().chain([false]);
        for (arg, is_piece) in whole.args.iter_mut().zip(piece_params) {
            // A set that is looped over is copied by its loop.
            if !(is_piece && matches!(arg, Value::Pieces(_))) {
                *arg = self.writer.keep(arg.clone());
            }
        }
        let is_guarded = self.writer.context.guarded.has(span);
        self.writer.context.guarded = self.writer.context.guarded.inside(span);
        if self.book.names_a_result(act.verb) && matches!(whole.args[0], Value::List(_)) {
            return self.result_for_list(whole);
        }
        if self.stock_each(&whole, is_guarded)? {
            return Ok(());
        }
        let things = (whole.is(Primitive::Add) || whole.is(Primitive::Take)).then(|| whole.args[0].clone());
        let occurrences = self.writer.values.for_each_item(whole)?;
        let copies = match things.filter(|_| self.writer.values.keeps_copies()) {
            Some(things) => {
                let each: Vec<Value> = occurrences.iter().map(|(one, _)| one.args[0].clone()).collect();
                self.writer.values.copies_of_each(&each, &things)?
            }
            None => None,
        };
        for (place, (occurrence, happens)) in occurrences.into_iter().enumerate() {
            let once = |this: &mut Self| {
                this.count_attempts(&occurrence)?;
                this.act_on_each(&occurrence, is_guarded)
            };
            match &copies {
                None => self.when(happens, once)?,
                Some(copies) if self.moves_in_bulk(&occurrence) => {
                    self.move_in_bulk(&occurrence, &occurrence.args[0], copies[place])?
                }
                Some(copies) => self.times(copies[place], once)?,
            }
        }
        Ok(())
    }

    /// Whether all the copies of a token can go into a store or out of it at once, there being nobody to tell.
    pub(super) fn moves_in_bulk(&mut self, one: &Occurrence) -> bool {
        let is_demanded = self.ground.demands.iter().any(|demand| one.is_any_of(&demand.verbs));
        matches!(one.args[1], Value::Store(_)) && !is_demanded && !self.writer.values.is_watched(one.verb)
    }

    pub(super) fn move_in_bulk(&mut self, call: &Occurrence, thing: &Value, copies: Term) -> Lowering<()> {
        let Value::Store(stores) = &call.args[1] else { return ill_typed() };
        let operation = if call.is(Primitive::Add) { Arithmetic::Plus } else { Arithmetic::Minus };
        let amount = self.writer.values.terms.arithmetic(operation, Term::ZERO, copies);
        self.writer.change_store(stores, thing, amount)
    }

    /// Counts an action of a move's own body toward `must ... the most`, once for each thing that it acts on.
    pub(super) fn count_attempts(&mut self, whole: &Occurrence) -> Lowering<()> {
        let is_counted = self.writer.context.in_own_body;
        let wants_most = |demand: &Demand| is_counted && demand.obligation.most && whole.is_any_of(&demand.verbs);
        for (obligation, demand) in (0..).zip(&self.ground.demands).filter(|(_, demand)| wants_most(demand)) {
            let weight = demand.weight.and_then(|must| self.book.musts[must].weight.as_ref());
            let times = match (weight, self.writer.values.subject(whole.verb).map(|subject| &whole.args[subject])) {
                (Some(weight), _) => self.writer.values.weight_of(whole, weight)?,
                (_, Some(Value::Pieces(set) | Value::Cells(set) | Value::Piece(Piece { at: set, .. }))) => {
                    self.writer.values.terms.count(*set)
                }
                _ => Term::ONE,
            };
            self.writer.emit(Statement::Attempt { obligation, times });
        }
        Ok(())
    }

    fn plain_write(&mut self, act: &Act) -> Lowering<()> {
        match (act.verb, act.args.as_slice()) {
            (Verb::Primitive(Primitive::Set), [place, value]) => {
                let value = self.writer.values.evaluate(value)?;
                self.writer.write(place, Change::To(value))
            }
            (Verb::Primitive(Primitive::TurnUp), [things]) => self.turn_over(things, Facing::Up),
            (Verb::Primitive(Primitive::TurnDown), [things]) => self.turn_over(things, Facing::Down),
            (_, [things, viewers]) if self.book.shows_things(act) => self.show_things(things, viewers),
            (Verb::Primitive(Primitive::Show), [pieces, viewer]) => self.show(pieces, viewer),
            (verb, [amount, place]) => {
                let operation =
                    if verb == Verb::Primitive(Primitive::Add) { Arithmetic::Plus } else { Arithmetic::Minus };
                let amount = self.writer.values.evaluate_number(amount)?;
                let amount = self.writer.values.terms.arithmetic(operation, Term::ZERO, amount);
                self.writer.write(place, Change::By(amount))
            }
            (Verb::Primitive(Primitive::Clear), args) => self.writer.clear(&args[0]),
            (_, args) => self.remember(&args[0]),
        }
    }

    fn show(&mut self, pieces: &Expr, viewer: &Expr) -> Lowering<()> {
        let (shown, player) = (self.writer.values.evaluate(pieces)?, self.writer.values.evaluate(viewer)?);
        let shown = self.writer.values.pieces_on(&shown)?;
        self.writer.values.calculator().player_cases(&player)?;
        let (Value::Word(player), true) = (player, self.writer.values.is_plain) else { return Ok(()) };
        self.for_each_single(&shown, &mut |this, piece| {
            let (piece, _) = this.writer.values.set(&piece)?;
            this.writer.trace(Traced::Shown, piece, player.id);
            Ok(())
        })
    }

    fn act_on_each(&mut self, whole: &Occurrence, is_guarded: bool) -> Lowering<()> {
        let Some(subject) = self.writer.values.subject(whole.verb) else {
            let is_there =
                if whole.is(Primitive::Restore) { self.writer.has_remains(&whole.args[0]) } else { Term::TRUE };
            return self.when(is_there, |this| this.act_on_one(whole.clone(), is_guarded));
        };
        if self.can_act_on_all(whole)? {
            let done = self.writer.code.label();
            self.carry_out(whole, done)?;
            self.writer.emit(Statement::Label(done));
            return Ok(());
        }
        let is_worth_a_loop = self.writer.values.may_matter(whole)?;
        self.when(is_worth_a_loop, |this| this.act_on_each_in_turn(whole, subject, is_guarded))
    }

    fn act_on_each_in_turn(&mut self, whole: &Occurrence, subject: usize, is_guarded: bool) -> Lowering<()> {
        self.for_each_single(&whole.args[subject], &mut |this, single| {
            let is_there = match &single {
                Value::Piece(Piece { at, .. }) => this.writer.values.terms.any(*at),
                Value::Cell(cell) if whole.passes_a_cell() => this.writer.values.terms.any(*cell),
                _ => Term::TRUE,
            };
            let mut occurrence = whole.clone();
            occurrence.args[subject] = single;
            this.when(is_there, |this| this.act_on_one(occurrence, is_guarded))
        })
    }

    /// Whether the machine can do it to a whole set at once, there being nobody to tell.
    fn can_act_on_all(&mut self, whole: &Occurrence) -> Lowering<bool> {
        Ok(match whole.verb {
            verb if verb.is_notice() => !self.writer.values.is_heard(whole),
            verb if self.writer.values.is_watched(verb) => false,
            Verb::Action(_) | Verb::Primitive(Primitive::Remove | Primitive::Put)
                if self.ground.board.is_stacked() || self.writer.writes_on_remains() =>
            {
                false
            }
            Verb::Action(action) => self.only_passes_on(action),
            Verb::Primitive(Primitive::Go) => self.ground.board.is_stacked(),
            Verb::Primitive(Primitive::Remove | Primitive::Give | Primitive::Put | Primitive::Make) => true,
            Verb::Primitive(Primitive::Add | Primitive::Take) if matches!(whole.args[1], Value::Store(_)) => true,
            Verb::Primitive(Primitive::Add | Primitive::Take) => {
                let item = self.writer.values.item_of(whole)?;
                self.writer.values.counter(item).bound == 1
            }
            Verb::Primitive(_) | Verb::Move(_) => false,
        })
    }

    /// Whether an action is just another name for removing its one piece, or for giving it to me.
    fn only_passes_on(&self, name: NameId) -> bool {
        let action = &self.book.actions[&name];
        let effects: Vec<_> = action.body.iter().filter(|statement| !statement.only_speaks()).collect();
        let ([statement], [piece]) = (effects.as_slice(), action.params.as_slice()) else { return false };
        let StatementKind::Act(Act { verb, args, by: None, .. }) = &statement.kind else { return false };
        let is_plain = match verb {
            Verb::Primitive(Primitive::Remove) => true,
            Verb::Primitive(Primitive::Give) => matches!(args[1].kind, ExprKind::BuiltIn(BuiltIn::Me, _)),
            _ => false,
        };
        is_plain && args[0].is_local(piece.local) && !self.writer.values.is_watched(*verb)
    }

    pub(super) fn act_on_one(&mut self, mut occurrence: Occurrence, is_guarded: bool) -> Lowering<()> {
        self.writer.announce_ending(&occurrence);
        for extra in self.writer.values.extra_values(&occurrence)? {
            occurrence.args.push(self.writer.keep(extra));
        }
        self.perform(&occurrence, is_guarded, &mut |this, skipped| this.carry_out(&occurrence, skipped))?;
        if occurrence.is(Primitive::Eliminate) { self.end_if_one_side_is_left(true) } else { Ok(()) }
    }

    fn carry_out(&mut self, occurrence: &Occurrence, skipped: Label) -> Lowering<()> {
        match occurrence.verb {
            Verb::Primitive(primitive) => self.primitive(primitive, occurrence, skipped),
            verb if self.routines.inlining.calls_body(verb) => {
                self.call(Part::Body, occurrence);
                Ok(())
            }
            Verb::Action(name) => self.weave_action(name, occurrence),
            Verb::Move(_) => unreachable!("a move is played, and never called"),
        }
    }

    pub(super) fn weave_action(&mut self, name: NameId, occurrence: &Occurrence) -> Lowering<()> {
        let action = &self.book.actions[&name];
        let locals = action.params.iter().map(|param| param.local).zip(occurrence.args.iter().cloned());
        let in_own_body =
            self.writer.context.in_own_body && self.book.edition.has(edition::Change::CallsCountAsTheBody);
        self.in_clause(action.clause, locals, |this| {
            this.writer.context.in_own_body = in_own_body;
            this.writer.values.begin_call(action.clause)?;
            this.writer.values.scope.by.clone_from(&occurrence.by);
            this.writer.trace_fired(action.clause);
            this.block(&action.body)
        })
    }

    /// A call, whose reason stands for as long as it runs.
    pub(super) fn explained_act(&mut self, act: &Act, span: Span) -> Lowering<()> {
        if !self.writer.values.is_plain {
            return self.act(act, span);
        }
        if let Some(reason) = &act.reason {
            self.writer.quote(reason)?;
            self.writer.speak(Spoken::Reason(reason.parts.clone()), Term::ZERO);
        }
        self.act(act, span)?;
        if act.reason.is_some() {
            self.writer.speak(Spoken::ReasonLapsed, Term::ZERO);
        }
        Ok(())
    }
}
