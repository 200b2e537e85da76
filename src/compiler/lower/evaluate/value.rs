//! What an expression stands for: a shape known now, around terms that may be known only in play.

use crate::ir::Term;
use model::board::Shape;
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
    /// Whichever of the schema's stores has its condition hold.
    Store(Vec<Case<usize>>),
    /// What was picked out of stores, with its copies.
    Pile(Pile),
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
    /// The stores that it comes from.
    pub stores: Vec<usize>,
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
