//! Finds the handlers and forbids that an occurrence sets off.

use super::Evaluator;
use super::occurrences::Occurrence;
use super::value::{Case, Value};
use crate::ir::Term;
use crate::lower::halt::Lowering;
use language::check::Primitive;
use language::check::only_promises;
use language::check::rulebook::{Given, Hook, Timing};
use language::check::tree::{GroupId, Local, Verb};
use language::edition::Change;
use model::ClauseId;

/// A hook, with the values that it is given.
pub struct Listener<'a> {
    pub hook: &'a Hook,
    pub locals: Vec<(Local, Value)>,
    /// Whether the move under way is one that it asks for.
    pub is_within: Term,
}

struct Journey {
    piece: Value,
    from: Value,
    to: Value,
}

impl<'a> Evaluator<'a> {
    /// The handlers with this timing, or with none the forbids, in the order in which they go.
    pub fn listeners(&mut self, occurrence: &Occurrence, timing: Option<Timing>) -> Vec<Listener<'a>> {
        let mut listeners = Vec::new();
        if self.scope.is_regardless && matches!(timing, None | Some(Timing::Instead)) {
            return listeners;
        }
        let by = occurrence.given(Given::By);
        for (verb, values) in self.aspects(occurrence, timing == Some(Timing::After)) {
            let is_doubtful =
                verb != occurrence.verb && verb == Verb::Primitive(Primitive::Send) && timing != Some(Timing::After);
            let happens = match &values[..] {
                // A `take` is attempted even where there is nothing to take, but then nothing is sent.
                [thing, Value::Store(from), Value::Store(to)]
                    if is_doubtful && self.hooks_on(verb).next().is_some() =>
                {
                    self.can_send(thing, from, to).unwrap_or(Term::FALSE)
                }
                _ => Term::TRUE,
            };
            for hook in self.hooks_on(verb).filter(|hook| hook.timing == timing) {
                self.work.steps += 1;
                let value = |given| if let Given::Value(place) = given { values[place].clone() } else { by.clone() };
                let locals = hook.bindings.iter().map(|&(local, given)| (local, value(given))).collect();
                let is_within = self.is_within(&hook.within);
                listeners.push(Listener { hook, locals, is_within: self.terms.both(is_within, happens) });
            }
        }
        listeners.retain(|listener| listener.is_within != Term::FALSE);
        if timing == Some(Timing::Instead) {
            listeners.reverse();
            listeners.sort_by_key(|listener| self.book.order.of_replacements[listener.hook.clause.index()]);
        } else {
            listeners.sort_by_key(|listener| self.book.order.of_effects[listener.hook.clause.index()]);
        }
        listeners
    }

    /// The hooks on a verb that this program has.
    pub fn hooks_on(&self, verb: Verb) -> impl Iterator<Item = &'a Hook> + use<'a> {
        let announcers = if self.is_plain { self.book.announcers_on(verb) } else { &[] };
        let checks_promises = self.checks_promises;
        let is_wanted = move |hook: &&Hook| checks_promises || !only_promises(&hook.text.body);
        self.book.hooks_on(verb).iter().chain(announcers.iter().filter(is_wanted))
    }

    /// Each event that an occurrence is, with the values that it gives.
    fn aspects(&mut self, occurrence: &Occurrence, has_happened: bool) -> Vec<(Verb, Vec<Value>)> {
        let mut aspects = vec![(occurrence.verb, occurrence.args.clone())];
        aspects.extend(occurrence.as_sending().map(|sending| (sending.verb, sending.args)));
        if occurrence.passes_a_cell() {
            let (by, cell) = (occurrence.given(Given::By), &occurrence.args[0]);
            aspects.extend(
                occurrence.is(Primitive::JumpOver).then(|| (Verb::Primitive(Primitive::Cross), vec![cell.clone()])),
            );
            aspects.push((Verb::Primitive(Primitive::Enter), vec![by, cell.clone()]));
        }
        if occurrence.verb.is_notice() || matches!(occurrence.verb, Verb::Move(_)) {
            return aspects;
        }
        // A piece that an action is only told of is not acted on.
        let is_declared =
            matches!(occurrence.verb, Verb::Action(_)) && self.book.edition.has(Change::AnythingGoesByPieceParameters);
        let acts_on = if is_declared { self.book.piece_params(occurrence.verb) } else { Vec::new() };
        let args = occurrence.args.iter().enumerate().filter(|&(place, _)| acts_on.get(place) != Some(&false));
        let is_target = |arg: &&Value| matches!(arg, Value::Piece(_)) && Some(*arg) != occurrence.by.as_ref();
        let targets = args.map(|(_, arg)| arg).filter(is_target);
        aspects.extend(targets.map(|target| (Verb::Primitive(Primitive::Anything), vec![target.clone()])));
        let journeys = if self.scope.is_setting_up { Vec::new() } else { self.journeys(occurrence, has_happened) };
        for Journey { piece, from, to } in journeys {
            if !occurrence.is(Primitive::Put) && !occurrence.is(Primitive::Restore) {
                aspects.push((Verb::Primitive(Primitive::Leave), vec![piece.clone(), from.clone(), to.clone()]));
            }
            aspects.push((Verb::Primitive(Primitive::Enter), vec![piece.clone(), to.clone()]));
            aspects.push((Verb::Primitive(Primitive::Arrive), vec![piece, to, from]));
        }
        aspects
    }

    fn journeys(&mut self, occurrence: &Occurrence, has_happened: bool) -> Vec<Journey> {
        let journey = |piece: &Value, from: &Value, to: &Value| Journey {
            piece: piece.clone(),
            from: from.clone(),
            to: to.clone(),
        };
        match (occurrence.verb, occurrence.args.as_slice()) {
            (Verb::Primitive(Primitive::Go | Primitive::Tuck), [piece, to, from]) => vec![journey(piece, from, to)],
            (Verb::Primitive(Primitive::Restore), [piece, to]) => {
                vec![journey(piece, &Value::Cell(Term::NO_CELLS), to)]
            }
            (Verb::Primitive(Primitive::Swap), [one, other, here, there]) => {
                vec![journey(one, here, there), journey(other, there, here)]
            }
            (Verb::Primitive(Primitive::Put), [kind, to @ Value::Cell(cell), piece]) => {
                let piece = if has_happened { piece.clone() } else { self.coming_piece(kind, *cell) };
                vec![journey(&piece, &Value::Cell(Term::NO_CELLS), to)]
            }
            _ => Vec::new(),
        }
    }

    fn is_within(&mut self, groups: &[GroupId]) -> Term {
        let mut is_within = if groups.is_empty() { Term::TRUE } else { Term::FALSE };
        for id in groups.iter().flat_map(|&group| self.book.members(group)) {
            let is_it = self.terms.equals(self.scope.own_move, id.0.into());
            is_within = self.terms.either(is_within, is_it);
        }
        is_within
    }

    /// Each `forbid` on an occurrence, with the condition under which it applies.
    pub fn prohibitions(&mut self, occurrence: &Occurrence) -> Lowering<Vec<Case<ClauseId>>> {
        let mut prohibitions = self.conditions_of(occurrence, None)?;
        for half in [Primitive::Take, Primitive::Add].into_iter().filter_map(|half| occurrence.half(half)) {
            prohibitions.extend(self.conditions_of(&half, None)?);
        }
        if occurrence.is(Primitive::Lay) {
            prohibitions.extend(self.prohibitions_on_parts(occurrence)?);
        }
        Ok(prohibitions)
    }

    pub(super) fn conditions_of(
        &mut self,
        occurrence: &Occurrence,
        timing: Option<Timing>,
    ) -> Lowering<Vec<Case<ClauseId>>> {
        let mut listeners = self.listeners(occurrence, timing);
        // Words must make no move legal that the optimised program refuses.
        listeners.retain(|listener| !self.book.is_announcer(listener.hook));
        let judge = |Listener { hook, locals, is_within }| {
            self.scoped(|this| {
                this.enter_clause(hook.clause, locals);
                let applies = this.optional_condition(&hook.text.when)?;
                Ok((hook.clause, this.terms.both(is_within, applies)))
            })
        };
        listeners.into_iter().map(judge).collect()
    }

    /// Whether this program has a hook on any event that an occurrence is.
    pub fn is_heard(&mut self, occurrence: &Occurrence) -> bool {
        self.aspects(occurrence, true).into_iter().any(|(verb, _)| self.hooks_on(verb).next().is_some())
    }

    /// Whether a trace or a handler needs to know of each single action.
    pub fn is_watched(&self, verb: Verb) -> bool {
        self.is_plain || self.book.hooks_set_off_by(verb).next().is_some()
    }
}
