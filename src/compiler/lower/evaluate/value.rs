//! What an expression stands for: a shape known now, around terms that may be known only in play.

use crate::ir::Term;
use machine::program::Side;
use model::board::Shape;
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Term),
    Truth(Term),
    Cell(Term),
    Piece(Piece),
    Cells(Term),
    Pieces(Term),
    Word(WordValue),
    /// Each item is there only if its condition holds.
    List(Vec<Case<Value>>),
    Range(Term, Term),
    Store(Stores),
    /// A row of piles: each of the schema's stores whose condition holds.
    Row(Vec<Case<usize>>),
    /// What was picked out of stores, with its copies.
    Pile(Pile),
    Packed(Packed),
    Run(Run),
    /// One player's mark: whichever of the schema's has its condition hold.
    Mark(Vec<Case<usize>>),
    /// The cells that a tile would cover, with how it would lie on them.
    Spot(Rc<Spot>),
    History(usize),
    Gone,
    Text(Rc<str>),
    Shape(Rc<Shape>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pile {
    /// Each word once, with the number of its copies.
    pub counts: Vec<(u16, Term)>,
    /// The store that it comes from. If it comes from several at once, each has the condition true.
    pub stores: Stores,
}

/// So many words or fewer are gone through one by one, at load time.
pub const FEW_WORDS: usize = 16;

/// Whichever of the schema's stores has its condition hold, or else the box.
pub type Stores = Vec<Case<usize>>;

/// A pile of many words, with their counts in binary.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    /// Every word that it can hold, in the order in which a loop meets them.
    pub words: Rc<[u16]>,
    /// For each digit from the lowest, a number for each of the game's chunks of 64 words.
    pub digits: Vec<Vec<Term>>,
    /// The most copies of one word.
    pub most: u64,
    pub stores: Stores,
}

/// A stretch of a pile that is in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub stores: Stores,
    /// The state's lists and how far after them its own is, or else a copy that was kept.
    pub list: Term,
    pub offset: Term,
    /// Which things count, and the places among those, from 0, at which it begins and before which it ends.
    pub side: Side,
    pub low: Term,
    pub high: Term,
    /// Whether it is sure to have one thing at most.
    pub is_one: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub tile: WordValue,
    pub turn: Term,
    /// The cell of its first part.
    pub first: Term,
    pub cells: Term,
}

/// Something, and the condition under which it is so.
pub type Case<T> = (T, Term);

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// No cell once it is gone.
    pub at: Term,
    pub record: Record,
}

/// What is known of a piece besides its cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    None,
    /// It has been named among effects, and has this place among the tracked values.
    Tracked(usize),
    /// It is about to be put on the board.
    Coming(Rc<Likeness>),
    /// It is whatever a variable holds now.
    Held(Rc<Likeness>),
}

/// A piece that is off the board. While it is on the board, all of this is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Likeness {
    pub cell: Term,
    /// Its planes, 64 to a number.
    pub planes: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WordValue {
    pub id: Term,
    /// Every word that it can be.
    pub among: Rc<[u16]>,
}

impl Value {
    pub fn piece(at: Term) -> Self {
        Self::Piece(Piece { at, record: Record::None })
    }

    pub fn set(cells: Term, is_pieces: bool) -> Self {
        if is_pieces { Self::Pieces(cells) } else { Self::Cells(cells) }
    }

    pub fn single(cell: Term, is_piece: bool) -> Self {
        if is_piece { Self::piece(cell) } else { Self::Cell(cell) }
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(items.into_iter().map(|item| (item, Term::TRUE)).collect())
    }

    pub fn is_single(&self) -> bool {
        matches!(self, Self::Cell(_) | Self::Piece(_))
    }

    /// Whether it is a word, or a list of nothing but words.
    pub fn is_words(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(|item| item.0.is_words()),
            _ => matches!(self, Self::Word(_)),
        }
    }
}

impl Packed {
    /// Every word that any of them can hold, in order.
    pub fn all_words(parts: &[Self]) -> Rc<[u16]> {
        if parts.iter().all(|part| part.words == parts[0].words) {
            return parts[0].words.clone();
        }
        Self::merged(parts.iter().map(|part| part.words.iter().copied()))
    }

    /// Each word of some lists once: rising if each list does, and else as they come.
    pub fn merged<L: Iterator<Item = u16> + Clone>(lists: impl Iterator<Item = L> + Clone) -> Rc<[u16]> {
        let mut words: Vec<u16> = lists.clone().flatten().collect();
        if lists.into_iter().all(Iterator::is_sorted) {
            words.sort_unstable();
            words.dedup();
        } else {
            let mut seen = FxHashSet::default();
            words.retain(|&word| seen.insert(word));
        }
        words.into()
    }
}
