//! What is hidden, and the label that says which of it a value depends on.

use crate::check::rulebook::Rulebook;
use crate::check::tree::{Local, NameId};
use std::collections::{BTreeMap, BTreeSet};

/// What the rules hide.
#[derive(Default)]
pub struct Hidden {
    pub names: BTreeMap<NameId, Hiddenness>,
    pub has_fog: bool,
    /// The stores in which a thing can lie face down.
    pub with_faces: BTreeSet<NameId>,
}

impl Hidden {
    /// One of the boards whose pieces are a secret.
    pub(super) fn board(&self, book: &Rulebook) -> Option<NameId> {
        book.boards.iter().filter_map(|board| board.name).find(|name| self.names.contains_key(name))
    }
}

#[derive(Clone, Copy)]
pub struct Hiddenness {
    pub from_owner_too: bool,
    /// Whether the size of a store stays in view.
    pub only_contents: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SecretSource {
    Fog,
    /// The pieces on a hidden board.
    Board(NameId),
    Named(NameId),
    Choice(Local),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Secret {
    /// Whether it is sure to be hidden from `me` too.
    pub is_anothers: bool,
    pub source: SecretSource,
}

/// How some cells or pieces stand to the boards that `me` cannot see.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extent {
    #[default]
    InSight,
    /// They may lie on one.
    OutOfSight,
    /// Which they are goes by what stands there.
    Unseen,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SecrecyLabel {
    pub secret: Option<Secret>,
    /// What would be read by looking into it. A hidden tag's name is no secret, nor is the size of a hand.
    pub inside: Option<Secret>,
    /// Whether it is another player's pieces.
    pub is_foreign: bool,
    pub extent: Extent,
    /// The store, kind, tag or mark that it is, if it can only be that one.
    pub name: Option<NameId>,
    /// Its place among the choices of the decision that is being traced, if it is one of them.
    pub choice: Option<usize>,
}

impl SecrecyLabel {
    pub fn of_choice(place: usize, secret: Option<Secret>) -> Self {
        Self { secret, choice: Some(place), ..Self::default() }
    }

    pub fn foreign(self) -> Self {
        Self { is_foreign: true, ..self }
    }

    pub fn of(secret: Option<Secret>) -> Self {
        Self { secret, ..Self::default() }
    }

    pub fn with(self, other: Self) -> Self {
        let (secret, inside) = (self.secret.max(other.secret), self.inside.max(other.inside));
        let (is_foreign, extent) = (self.is_foreign || other.is_foreign, self.extent.max(other.extent));
        Self { secret, inside, is_foreign, extent, ..Self::default() }
    }

    /// That of one thing out of it.
    pub fn member(self) -> Self {
        Self { secret: self.read(), choice: self.choice, ..Self::default() }
    }

    /// The secret that it depends on, once it is looked into.
    pub fn read(self) -> Option<Secret> {
        self.secret.max(self.inside)
    }
}
