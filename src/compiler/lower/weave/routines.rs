//! Real calls, for where copying would multiply.
//!
//! A routine is all the handlers on one side of an event, or an action's body. It is written once for each set of
//! things that it must know at load time. Any routine can be under way several times over, but each handler in it first
//! asks the machine how often it is already running.

use super::Weaver;
use super::continuing::Continuation;
use super::inlining::{Inlining, chain_statements};
use super::passing::{Handover, Skeleton};
use crate::ir::{CallSite, Followed, Label, Statement, Term, VarKind};
use crate::lower::evaluate::guarded::Guarded;
use crate::lower::evaluate::occurrences::Occurrence;
use crate::lower::evaluate::pieces::Tracked;
use crate::lower::evaluate::value::Value;
use crate::lower::evaluate::{Mask, Scope};
use crate::lower::halt::Lowering;
use crate::lower::write::{Context, Leg, Situation, Writes};
use language::check::tree::{StatementKind, Verb};
use language::check::{Primitive, Rulebook};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// After this many routines for one part of one verb, the next ones take any numbers.
const MOST_EXACT_ROUTINES: usize = 16;

pub struct Routines {
    pub inlining: Inlining,
    pub handover: Handover,
    labels: FxHashMap<Signature, Label>,
    unwritten: Vec<(Signature, Label)>,
    counts: FxHashMap<(Part, Verb), usize>,
    /// For each verb that can change what its chain does next, the continuations that it can ask for.
    continuations: FxHashMap<Verb, Option<Rc<[Continuation]>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The forbids, unless they are guarded; `instead of`; and `before`.
    LeadUp {
        is_guarded: bool,
    },
    FollowUp,
    Body,
}

/// All that a routine's code depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    part: Part,
    verb: Verb,
    me: u16,
    /// The arguments, and then the piece that acts, if there is one.
    values: Vec<Skeleton>,
    has_by: bool,
    masks: Vec<Rc<[u16]>>,
    has_leg: bool,
    /// For an action that a move calls.
    guarded: Guarded,
    in_own_body: bool,
    is_setting_up: bool,
    is_regardless: bool,
    situation: Situation,
}

impl Routines {
    pub fn new(book: &Rulebook, calls_everything: bool) -> Self {
        let (handover, labels, unwritten, counts, continuations) = Default::default();
        Self { inlining: Inlining::new(book, calls_everything), handover, labels, unwritten, counts, continuations }
    }
}

impl Weaver<'_> {
    /// Gives the condition under which a lead-up stopped the thing from happening.
    pub(super) fn call(&mut self, part: Part, occurrence: &Occurrence) -> Term {
        self.begin_handover();
        let (values, masks) = (self.send_values(part, occurrence), self.send_masks());
        self.send(self.writer.values.scope.own_move);
        let leg = self.leg_for(occurrence.verb);
        let leg_vars = leg.as_ref().map_or(Vec::new(), Leg::vars);
        self.send_vars(&leg_vars);
        let routine = self.routine(Signature {
            part,
            verb: occurrence.verb,
            me: self.writer.me(),
            values,
            has_by: occurrence.by.is_some(),
            masks,
            has_leg: leg.is_some(),
            guarded: if part == Part::Body { self.writer.context.guarded.clone() } else { Guarded::default() },
            in_own_body: part == Part::Body && self.writer.context.in_own_body && !self.ground.demands.is_empty(),
            is_setting_up: self.writer.values.scope.is_setting_up,
            is_regardless: self.writer.values.scope.is_regardless,
            situation: Situation { in_routine: true, ..self.writer.context.situation },
        });
        // A routine keeps the piece variables up to date itself.
        let is_temporary =
            |piece: &&Tracked| !matches!(self.writer.values.terms.var_kind(piece.at), VarKind::Global(_));
        let followed = self
            .writer
            .values
            .tracked
            .iter()
            .filter(is_temporary)
            .map(|piece| Followed { at: piece.at, remains: piece.remains_vars() });
        let site =
            CallSite { routine, running: self.writer.context.running_handlers.clone(), followed: followed.collect() };
        self.writer.emit(Statement::Call(self.writer.code.calls.len() as u32));
        self.writer.code.calls.push(site);
        self.writer.expect_removals();
        self.begin_handover();
        self.take_into(&leg_vars);
        self.take(false)
    }

    fn send_values(&mut self, part: Part, occurrence: &Occurrence) -> Vec<Skeleton> {
        let count = self.routines.counts.get(&(part, occurrence.verb)).copied().unwrap_or(0);
        // Only a hook on the verb itself can ask which tag or kind it is about.
        let ignores_words = part != Part::Body
            && !occurrence.is(Primitive::Put)
            && occurrence.as_sending().is_none()
            && self.writer.values.hooks_on(occurrence.verb).next().is_none();
        let values: Vec<&Value> = occurrence.args.iter().chain(&occurrence.by).collect();
        let skeleton = |(place, &value): (usize, &&Value)| match value {
            Value::Word(_) if ignores_words => Skeleton::Nothing,
            Value::Piece(_) if let Some(first) = values[..place].iter().position(|&other| other == value) => {
                Skeleton::SameAs(first)
            }
            _ => self.send_value(value, count < MOST_EXACT_ROUTINES),
        };
        values.iter().enumerate().map(skeleton).collect()
    }

    /// Masks of the same tags go as one, so that one inside another needs no routines of its own.
    fn send_masks(&mut self) -> Vec<Rc<[u16]>> {
        let mut masks = self.writer.values.scope.masks.clone();
        masks.sort_by(|a, b| a.tags.cmp(&b.tags));
        let send = |alike: &[Mask]| {
            let pieces =
                alike.iter().fold(Term::NO_CELLS, |all, mask| self.writer.values.terms.union(all, mask.pieces));
            self.send(pieces);
            alike[0].tags.clone()
        };
        masks.chunk_by(|a, b| a.tags == b.tags).map(send).collect()
    }

    /// The move under way, if the verb can change what it goes on to.
    fn leg_for(&mut self, verb: Verb) -> Option<Leg> {
        let (book, leg) = (self.book, self.writer.context.leg.clone()?);
        let continuations = self.routines.continuations.entry(verb).or_insert_with(|| {
            let statements = chain_statements(book, verb);
            let continuations = statements.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Then { offers, mode } => Some(Continuation::new(book, offers, *mode)),
                _ => None,
            });
            (!statements.is_empty()).then(|| continuations.collect())
        });
        for continuation in continuations.clone()?.iter().filter(|_| leg.chain.is_some()) {
            self.allow_continuation(&leg, continuation.clone());
        }
        Some(leg)
    }

    fn routine(&mut self, signature: Signature) -> Label {
        if let Some(&label) = self.routines.labels.get(&signature) {
            return label;
        }
        let label = self.writer.code.label();
        *self.routines.counts.entry((signature.part, signature.verb)).or_default() += 1;
        self.routines.labels.insert(signature.clone(), label);
        self.routines.unwritten.push((signature, label));
        label
    }

    /// Writes those that have been called, and those that they call.
    pub(super) fn write_routines(&mut self) -> Lowering<()> {
        while let Some((signature, label)) = self.routines.unwritten.pop() {
            self.scoped(|this| {
                this.writer.values.scope = Scope::new(signature.me, this.writer.values.scope.source);
                this.writer.values.scope.is_setting_up = signature.is_setting_up;
                this.writer.values.scope.is_regardless = signature.is_regardless;
                this.writer.context = Context {
                    clause: this.writer.context.clause,
                    situation: signature.situation,
                    ..Context::default()
                };
                (this.writer.context.guarded, this.writer.context.in_own_body) =
                    (signature.guarded.clone(), signature.in_own_body);
                this.writer.emit(Statement::Entry(label));
                this.write_routine(&signature)
            })?;
        }
        Ok(())
    }

    fn write_routine(&mut self, signature: &Signature) -> Lowering<()> {
        let occurrence = self.take_arguments(signature);
        let leg_vars = self.writer.context.leg.as_ref().map_or(Vec::new(), Leg::vars);
        let give_back = |this: &mut Self, is_stopped: Term| {
            this.begin_handover();
            this.send_vars(&leg_vars);
            this.send(is_stopped);
            this.writer.emit(Statement::Return);
        };
        let stopped = self.writer.code.label();
        match (signature.part, occurrence.verb) {
            (Part::LeadUp { is_guarded }, _) => self.weave_lead_up(&occurrence, is_guarded, stopped)?,
            (Part::Body, Verb::Action(name)) => self.weave_action(name, &occurrence)?,
            (Part::FollowUp | Part::Body, _) => self.weave_follow_up(&occurrence)?,
        }
        give_back(self, Term::FALSE);
        self.writer.emit(Statement::Label(stopped));
        give_back(self, Term::TRUE);
        Ok(())
    }

    fn take_arguments(&mut self, signature: &Signature) -> Occurrence {
        self.begin_handover();
        let mut args = Vec::new();
        for skeleton in &signature.values {
            args.push(self.take_value(skeleton, &args));
        }
        for tags in signature.masks.iter().cloned() {
            let pieces = self.take(true);
            let pieces = self.writer.track(pieces);
            self.writer.values.scope.masks.push(Mask { tags, pieces: self.writer.values.terms.var(pieces) });
        }
        self.writer.values.scope.own_move = self.take_and_keep(false);
        if signature.has_leg {
            let carriers = self.new_carriers();
            let leg = self.begin_leg(None, carriers);
            self.take_into(&leg.vars());
            self.writer.context.leg = Some(leg);
        }
        let by = if signature.has_by { args.pop() } else { None };
        Occurrence { verb: signature.verb, args, by }
    }
}
