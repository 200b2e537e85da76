//! What a game is played with, as declared: its sides, boards, options and state, and how they are hidden and drawn.

use super::Declared;
use crate::check::tree::{Expr, Local, NameId};
use model::board::{Links, Way};
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::HighlightInfo;
use model::source::Span;
use model::{ClauseId, Lifetime, Look};

pub struct Side {
    pub span: Span,
    pub facing: Option<Way>,
    pub when: Option<Expr>,
}

pub struct BoardPlan {
    pub clause: ClauseId,
    pub name: Option<NameId>,
    pub per_player: bool,
    pub shape: Expr,
    pub only: Option<Expr>,
    pub without: Option<Expr>,
    pub links: Links,
    /// Of its stacks.
    pub height: Option<Expr>,
    pub style: BoardStyle,
}

/// A `shape` clause.
pub struct ShapePlan {
    pub clause: ClauseId,
    pub tiles: Expr,
    /// Each of them in turn, in the parts below.
    pub tile: Local,
    pub drawing: Option<Expr>,
    pub motifs: Option<Expr>,
    pub edges: Option<Expr>,
    pub joins: Option<Expr>,
}

pub struct OptionDeclaration {
    pub name: NameId,
    pub values: Expr,
    pub default: Option<Expr>,
    /// The option whose `.5` makes this one true.
    pub half_of: Option<NameId>,
}

pub struct Declaration {
    pub what: Declared,
    pub values: Option<Expr>,
    pub initial: Option<Expr>,
    pub per_player: bool,
    pub lifetime: Lifetime,
    /// Whether histories are told to overlook it.
    pub is_bookkeeping: bool,
    /// Whether it is a variable that a house rule added to a game with a history.
    pub is_added_later: bool,
    pub style: Option<StoreStyle>,
    pub is_ordered: bool,
    /// For a row of piles, how many they are.
    pub row: Option<Expr>,
}

/// An `up to`. The highest for each name counts.
pub struct Bound {
    pub subject: Subject,
    pub most: Expr,
}

pub struct Hiding {
    pub subject: Subject,
    pub from_owner_too: bool,
    /// Whether the size of a store stays in view.
    pub only_contents: bool,
}

pub struct Appearance {
    pub subject: Subject,
    pub look: Look,
}

/// One thing in a `layout`.
#[derive(Clone, Copy)]
pub enum Laid {
    /// `board` or `gap`.
    Word(&'static str),
    Named(Subject),
}

impl Laid {
    pub fn subject(self) -> Option<Subject> {
        if let Self::Named(subject) = self { Some(subject) } else { None }
    }
}

pub struct HighlightClause {
    pub clause: ClauseId,
    pub cells: Expr,
    pub when: Option<Expr>,
    pub info: HighlightInfo,
}

/// A name that a clause speaks of. The name of a list stands for each of its members.
#[derive(Clone, Copy)]
pub struct Subject {
    pub name: NameId,
    pub span: Span,
}
