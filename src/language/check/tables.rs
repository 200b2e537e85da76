//! Tables of cards, once they are checked. A card is a token with a row of data, however its table was given.

use super::tree::NameId;
use model::board::Way;
use model::source::{Diagnostic, Picture, Span};
use std::collections::BTreeMap;

/// The most cards in one table, each copy counted.
pub const MAX_COPIES: i64 = 10_000;

/// The rows of all the clauses that have one name.
pub struct Table {
    /// The definition that lists every copy, such as `cards`.
    pub list: NameId,
    pub cards: Vec<NameId>,
    /// The names of the cards that were written out, as they were typed.
    pub titles: BTreeMap<NameId, String>,
    pub pictures: BTreeMap<NameId, Picture>,
}

/// It serves every table that has its heading.
pub struct Column {
    /// Such as `suit`, which gives a card's, and `suits`, which lists them.
    pub getter: NameId,
    pub list: Option<NameId>,
    /// Its heading, as it was first typed.
    pub title: String,
    pub holds: Holds,
    /// By card. A blank cell has none.
    pub entries: BTreeMap<NameId, Entry>,
    /// Why it is only text, if it seems meant for more. That is an error once a rule reads it.
    pub flaw: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Number,
    /// A number, which is 1 where it is blank.
    Copies,
    Truth,
    Word,
    Words,
    Numbers,
    Text,
}

/// One cell.
pub struct Entry {
    /// As it was typed.
    pub text: String,
    pub span: Span,
    /// In the order written. A truth is 0 or 1, and a text has none.
    pub values: Vec<Face>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Word(NameId),
    Way(Way),
    Number(i64),
}

impl Column {
    /// Each value once, in the order of the cards.
    pub fn values(&self) -> Vec<Face> {
        let mut all = Vec::new();
        for &face in self.entries.values().flat_map(|entry| &entry.values) {
            if !all.contains(&face) {
                all.push(face);
            }
        }
        all
    }
}
