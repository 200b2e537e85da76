//! Works out expressions and guards as far as can be done at load time. It writes no code.

mod boards;
mod built_ins;
mod calculator;
mod can;
mod cards;
mod coerce;
mod collections;
pub mod counts;
mod definitions;
pub mod expressions;
mod futility;
mod geometry;
pub mod guarded;
pub mod guards;
mod histories;
mod joining;
pub mod listeners;
mod motifs;
pub mod occurrences;
mod operators;
mod outlines;
mod packed;
pub mod pieces;
pub mod piles;
mod rows;
mod seats;
pub mod selection;
pub mod sending;
pub mod sheets;
mod sides;
pub mod spots;
mod terrain;
mod tracks;
pub mod value;
mod walks;
mod withouts;

use super::ground::Ground;
use super::halt::{Lowering, ill_typed};
use crate::ir::{self, MAX_DEPTH, Term, Terms};
use calculator::Calculator;
use language::check::Rulebook;
use language::check::tree::Local;
use model::ClauseId;
use model::source::Span;
use std::collections::BTreeSet;
use std::rc::Rc;
use terrain::Terrain;
use value::Value;

/// The budget of one compilation.
const MAX_STEPS: usize = 3_000_000;

pub struct Evaluator<'a> {
    pub book: &'a Rulebook,
    pub ground: &'a Ground,
    pub is_plain: bool,
    pub checks_promises: bool,
    pub is_probed: bool,
    pub terms: Terms,
    /// What `highest` has compared, by expression.
    shared_scores: rustc_hash::FxHashMap<usize, Vec<Vec<Term>>>,
    pub scope: Scope,
    pub locals: Vec<(Local, Value)>,
    pub tracked: Vec<pieces::Tracked>,
    pub work: Work,
    pub remarks: Remarks,
    /// For each number of steps, the table of the cells that lie within so many.
    radius_tables: rustc_hash::FxHashMap<i64, u16>,
    withouts: withouts::Known,
    /// What the move that is being looked through has paid so far.
    payments: Vec<sending::Payment>,
}

/// What the text being lowered can see. It is put back when a scope ends.
#[derive(Clone)]
pub struct Scope {
    pub me: u16,
    /// The innermost text outside the prelude. A fault inside the prelude is its caller's.
    pub source: Span,
    usual: Option<Rc<definitions::Usual>>,
    /// The definitions, actions and moves under way since the innermost handler began.
    pub calling: Vec<ClauseId>,
    /// The id of the move in whose own body this is. It is 0 outside any.
    pub own_move: Term,
    /// The piece that acts.
    pub by: Option<Value>,
    pub masks: Vec<Mask>,
    /// Pieces that are set out before play do not arrive.
    pub is_setting_up: bool,
    /// Whether this is inside a call that no `forbid` or `instead of` has a say in.
    pub is_regardless: bool,
    /// Whether the `without` clauses hide nothing, as when their own pieces are worked out.
    ignores_withouts: bool,
}

/// Tags that some pieces seem not to have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mask {
    pub tags: Rc<[u16]>,
    pub pieces: Term,
}

/// A scope to come back to.
pub struct Outer {
    scope: Scope,
    locals: usize,
    tracked: usize,
}

#[derive(Default)]
pub struct Work {
    pub steps: usize,
    depth: usize,
}

/// What was noticed on the way.
#[derive(Default)]
pub struct Remarks {
    /// Redefinitions whose condition was settled as true.
    pub always_applied: BTreeSet<ClauseId>,
    pub uses_next_player: bool,
}

impl Scope {
    pub fn new(me: u16, source: Span) -> Self {
        Self {
            me,
            source,
            usual: None,
            calling: Vec::new(),
            own_move: Term::ZERO,
            by: None,
            masks: Vec::new(),
            is_setting_up: false,
            is_regardless: false,
            ignores_withouts: false,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(book: &'a Rulebook, ground: &'a Ground, is_plain: bool) -> Self {
        Self {
            book,
            ground,
            is_plain,
            checks_promises: false,
            shared_scores: Default::default(),
            is_probed: false,
            terms: ground.new_terms(),
            scope: Scope::new(0, book.header.name.span),
            locals: Vec::new(),
            tracked: Vec::new(),
            work: Work::default(),
            remarks: Remarks::default(),
            radius_tables: rustc_hash::FxHashMap::default(),
            withouts: Default::default(),
            payments: Vec::new(),
        }
    }

    pub fn calculator(&mut self) -> Calculator<'_> {
        Calculator { ground: self.ground, terms: &mut self.terms, steps: &mut self.work.steps }
    }

    pub fn terrain(&mut self) -> Terrain<'_> {
        let Self { ground, terms, work, .. } = self;
        Terrain { ground, terms, steps: &mut work.steps }
    }

    pub fn open_scope(&self) -> Outer {
        Outer { scope: self.scope.clone(), locals: self.locals.len(), tracked: self.tracked.len() }
    }

    pub fn close_scope(&mut self, outer: Outer) {
        self.scope = outer.scope;
        self.locals.truncate(outer.locals);
        self.tracked.truncate(outer.tracked);
    }

    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let outer = self.open_scope();
        let result = inside(self).map_err(|halt| halt.at(self.scope.source));
        self.close_scope(outer);
        result
    }

    /// Begins the text of a clause, in a scope that is already open.
    pub fn enter_clause(&mut self, clause: ClauseId, locals: impl IntoIterator<Item = (Local, Value)>) {
        self.scope.usual = None;
        self.locals.extend(locals);
        self.move_to(self.book.span_of(clause));
    }

    fn move_to(&mut self, span: Span) {
        if span.file != 0 {
            self.scope.source = span;
        }
    }

    /// Notes that a definition, action or move is under way. The checker has said so if it is already.
    pub fn begin_call(&mut self, clause: ClauseId) -> Lowering<()> {
        if self.scope.calling.contains(&clause) {
            return ill_typed();
        }
        self.scope.calling.push(clause);
        Ok(())
    }

    pub fn local(&self, local: Local) -> Lowering<Value> {
        self.locals.iter().rfind(|(known, _)| *known == local).map_or_else(ill_typed, |(_, value)| Ok(value.clone()))
    }

    pub fn with_local<T>(&mut self, local: Local, value: Value, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        self.locals.push((local, value));
        let result = inside(self);
        self.locals.truncate(outer);
        result
    }

    pub fn as_player<T>(&mut self, player: u16, inside: impl FnOnce(&mut Self) -> T) -> T {
        let me = std::mem::replace(&mut self.scope.me, player);
        let result = inside(self);
        self.scope.me = me;
        result
    }

    /// Runs one step of the work, if the budgets allow it.
    fn step<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        let outer = self.begin_step(span)?;
        let result = model::with_room_to_recurse(|| step(self));
        self.end_step(outer, result)
    }

    /// Gives the source to come back to.
    pub fn begin_step(&mut self, span: Span) -> Lowering<Span> {
        self.work.steps += 1;
        if self.work.steps > MAX_STEPS || self.work.depth > MAX_DEPTH || self.terms.is_too_large() {
            return too_large();
        }
        let outer = self.scope.source;
        self.move_to(span);
        self.work.depth += 1;
        Ok(outer)
    }

    pub fn end_step<T>(&mut self, outer: Span, result: Lowering<T>) -> Lowering<T> {
        self.work.depth -= 1;
        let inner = std::mem::replace(&mut self.scope.source, outer);
        result.map_err(|halt| halt.at(inner))
    }

    /// The largest share of a budget that has been used.
    pub fn effort(&self) -> f64 {
        f64::max(self.work.steps as f64 / MAX_STEPS as f64, self.terms.effort())
    }
}

pub fn too_large<T>() -> Lowering<T> {
    Err(ir::too_large(None).into())
}
