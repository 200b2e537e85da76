//! One kind of thing to print.

use crate::picture::Scene;
use crate::picture::backs::Back;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Card,
    Board,
    Piece,
    /// A piece with two faces, side by side.
    Folded,
    Blank,
    Tile,
    Marker,
    ScoreSheet,
    Reference,
}

pub struct Component {
    pub sort: Sort,
    pub name: String,
    pub count: u64,
    /// Whether a game may use more.
    pub is_estimate: bool,
    pub face: Scene,
    /// That of a card.
    pub back: Back,
}

impl Sort {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Card => "Cards",
            Self::Board => "Board",
            Self::Piece => "Pieces",
            Self::Folded => "Pieces with two faces",
            Self::Blank => "Spares",
            Self::Tile => "Tiles",
            Self::Marker => "Tokens",
            Self::ScoreSheet => "Score sheet",
            Self::Reference => "Reference cards",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Folded => "Fold each along its dashed line, and glue it.",
            Self::Blank => "When a piece becomes one of which none is left, write on a blank.",
            _ => "",
        }
    }
}

impl Component {
    pub fn single(sort: Sort, name: &str, face: Scene) -> Self {
        Self { sort, name: name.to_owned(), count: 1, is_estimate: false, face, back: Back::default() }
    }

    pub fn copies(&self) -> impl Iterator<Item = &Self> {
        std::iter::repeat_n(self, self.count as usize)
    }
}
