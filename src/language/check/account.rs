//! The form of an account of effects. `effects` works them out.

use super::tree::{GroupId, NameId, Verb};
use model::ClauseId;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Something that a rule can read or change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Anything that is declared: a kind, tag, mark, token, store, variable, history, option or definition.
    Named(NameId),
    /// Where the pieces stand, and their owners and kinds.
    Pieces,
    /// Who plays next, who is still in play, and who has which seat.
    Turns,
    /// Which player the text runs as.
    Me,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GameEnd {
    /// Somebody wins, loses or is put out.
    Decisive,
    Drawn,
}

#[derive(Clone, Default)]
pub struct Effects {
    /// To add to a count is to read it. To set or clear it is not.
    pub reads: BTreeSet<Part>,
    pub writes: BTreeSet<Part>,
    /// The cells that it names.
    pub cells: BTreeSet<String>,
    /// The actions that it calls. A change to a count is an `add` or a `take`, however it is spelt.
    pub raises: BTreeSet<Verb>,
    /// The groups that it offers with `play`.
    pub plays: BTreeSet<GroupId>,
    /// The groups that it offers with `then`.
    pub goes_on_to: BTreeSet<GroupId>,
    /// The groups that it asks about with `can`.
    pub asks_about: BTreeSet<GroupId>,
    /// Whether it has a `choose` that is a decision of its own, for a player or for chance.
    pub chooses: bool,
    /// What a `say`, a reason or a `show` may make known. A `show` reveals the pieces.
    pub reveals: BTreeSet<Part>,
    /// Whether it has a `say`.
    pub speaks: bool,
    pub ends_chain: bool,
    /// The ways in which it ends the game.
    pub ends: BTreeSet<GameEnd>,
}

/// By clause.
#[derive(Default)]
pub struct Accounts {
    pub(super) own: Vec<Effects>,
    pub(super) whole: Vec<OnceLock<Effects>>,
}

impl Accounts {
    /// For a statement that the checker adds.
    pub(super) fn add_raise(&mut self, clause: ClauseId, verb: Verb) {
        if self.own[clause.index()].raises.insert(verb) {
            self.whole.fill_with(OnceLock::new);
        }
    }
}

impl Effects {
    pub fn reads_name(&self, name: NameId) -> bool {
        self.reads.contains(&Part::Named(name))
    }

    pub fn names_read(&self) -> impl Iterator<Item = NameId> {
        self.reads.iter().filter_map(|part| part.name())
    }

    pub fn names_written(&self) -> impl Iterator<Item = NameId> {
        self.writes.iter().filter_map(|part| part.name())
    }

    /// The declared actions among those that it calls.
    pub fn actions(&self) -> impl Iterator<Item = NameId> {
        self.raises.iter().filter_map(|verb| if let Verb::Action(name) = verb { Some(*name) } else { None })
    }

    /// Whether it has a say in which decision comes next.
    pub fn steers_play(&self) -> bool {
        self.ends_chain || !self.plays.is_empty() || !self.goes_on_to.is_empty()
    }

    pub(super) fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.cells.extend(other.cells.iter().cloned());
        self.raises.extend(&other.raises);
        self.plays.extend(&other.plays);
        self.goes_on_to.extend(&other.goes_on_to);
        self.asks_about.extend(&other.asks_about);
        self.chooses |= other.chooses;
        self.reveals.extend(&other.reveals);
        self.speaks |= other.speaks;
        self.ends_chain |= other.ends_chain;
        self.ends.extend(&other.ends);
    }
}

impl Part {
    pub fn name(self) -> Option<NameId> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}
