//! What happens in a game: its definitions, actions, moves, hooks, obligations and scripts.

use super::Timing;
use crate::check::tree::{Block, Expr, GroupId, GuardItem, Local, NameId, Question, Verb};
use model::source::Span;
use model::{ClauseId, MoveId};
use std::sync::Arc;

pub struct MoveGroup {
    pub name: String,
    /// Without the moves that were dropped.
    pub members: Vec<MoveId>,
    /// The move that it is named for.
    pub own_move: Option<MoveId>,
}

/// A `let` or `region` with all that later rules did to it.
#[derive(Default)]
pub struct Definition {
    /// The first is its own text.
    pub layers: Vec<Layer>,
}

pub struct Layer {
    pub clause: ClauseId,
    pub change: LayerChange,
}

pub enum LayerChange {
    Meaning { params: Vec<Local>, when: Option<Expr>, value: Expr },
    Addition { items: Vec<Expr>, list: Span },
}

pub struct Action {
    pub clause: ClauseId,
    pub params: Vec<ActionParam>,
    pub body: Block,
}

#[derive(Clone, Copy)]
pub struct ActionParam {
    pub local: Local,
    pub is_piece: bool,
}

pub struct Move {
    pub clause: ClauseId,
    pub name: NameId,
    pub is_free: bool,
    /// Whether `overrides` or `--without` took it out of every group.
    pub is_dropped: bool,
    /// Whether its first choice is a parameter, which makes that the piece that acts.
    pub has_params: bool,
    pub guard: Vec<GuardItem>,
    pub effects: Block,
}

/// A handler or a forbid, on one verb.
#[derive(Clone)]
pub struct Hook {
    pub clause: ClauseId,
    /// `None` for a forbid.
    pub timing: Option<Timing>,
    /// Whether that name was the verb's own, and not a group's or `move`.
    pub is_direct: bool,
    /// The groups after `in`; none for anywhere.
    pub within: Vec<GroupId>,
    /// For one that fires while it is running: how many times over it may be.
    pub repeats: Option<i64>,
    pub bindings: Vec<(Local, Given)>,
    pub text: Arc<HookText>,
}

pub struct HookText {
    pub when: Option<Expr>,
    pub body: Block,
}

/// One of the values that an event gives its hooks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Given {
    Value(usize),
    By,
}

pub struct Must {
    pub clause: ClauseId,
    pub span: Span,
    /// Any of these meets it.
    pub verbs: Vec<Verb>,
    pub through: Vec<GroupId>,
    pub most: bool,
    /// For `must use up`, in place of verbs.
    pub amount: Option<Expr>,
    pub weight: Option<Weight>,
}

/// What one attempt counts for, in `must ... the most by`.
pub struct Weight {
    pub bindings: Vec<(Local, Given)>,
    pub value: Expr,
}

/// A `without` that stands as a clause.
pub struct Without {
    pub clause: ClauseId,
    pub tags: Expr,
    pub pieces: Expr,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Whether it leaves out `from`, so that the things must say where they lie.
    pub has_no_source: bool,
    pub is_to_bottom: bool,
    pub is_face_down: Option<bool>,
    /// For a `pay`, the clause that refuses a move which cannot.
    pub payment: Option<ClauseId>,
}

pub struct Draw {
    /// The name by which the question is given the things to choose among.
    pub undrawn: Local,
    pub question: Question,
}

pub struct Script {
    pub clause: ClauseId,
    pub body: Block,
}

pub struct SetupTurn {
    pub name: String,
    pub rounds: Option<Expr>,
    pub script: Script,
}

pub struct Ending {
    /// Whether it waits for every other ending, and for `when stuck`.
    pub is_last: bool,
    /// Whether it ends only the round. Its script begins by doing so.
    pub is_of_round: bool,
    pub condition: Expr,
    pub script: Script,
}

pub struct Afterwards {
    pub clause: ClauseId,
    pub condition: Expr,
    /// Whether it judges only the moves that go on with a chain.
    pub is_for_chains: bool,
}

impl Definition {
    pub fn params(&self) -> &[Local] {
        match self.layers.first().map(|layer| &layer.change) {
            Some(LayerChange::Meaning { params, .. }) => params,
            _ => &[],
        }
    }
}

impl LayerChange {
    pub fn values(&self) -> Vec<&Expr> {
        match self {
            Self::Meaning { when, value, .. } => when.iter().chain([value]).collect(),
            Self::Addition { items, .. } => items.iter().collect(),
        }
    }
}

impl Move {
    /// The names that its guard gives values to, which are the values that its hooks are given.
    pub fn locals(&self) -> impl Iterator<Item = Local> {
        self.guard.iter().filter_map(GuardItem::local)
    }
}
