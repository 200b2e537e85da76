//! What each clause reads, raises and reveals.

use super::tree::{GroupId, Local, NameId, Verb};
use model::MoveId;
use model::source::Span;
use std::collections::BTreeSet;

/// It covers the clause's own text, and not what that calls or sets off.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Every declared value that it mentions.
    pub reads: BTreeSet<NameId>,
    /// The actions that it calls.
    pub raises: BTreeSet<Verb>,
    /// The groups that it offers with `play`.
    pub plays: BTreeSet<GroupId>,
    /// The groups that it offers with `then`.
    pub goes_on_to: BTreeSet<GroupId>,
    /// The groups that it asks about with `can`.
    pub asks_about: BTreeSet<GroupId>,
    pub ends_chain: bool,
    /// Where each value that it chooses goes, in a game that hides something.
    pub reveals: Vec<Flow>,
    /// Whether it is a definition, action or move that leads back to itself.
    pub is_recursive: bool,
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub decision: MoveId,
    pub choice: Local,
    /// Each with the statement that puts it there.
    pub sinks: Vec<(Sink, Span)>,
}

/// Where a value leaves a trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Sink {
    /// In a kind, tag, mark, store or variable, which may be hidden.
    Named(NameId),
    /// In the kind, tag or mark that the decision chose at this place.
    ChosenWord(usize),
    TakenFrom(Box<Sink>),
    /// Where all can see it, as on the board.
    Open,
    Unknown,
}
