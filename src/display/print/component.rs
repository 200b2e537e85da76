//! One kind of thing to print.

use crate::picture::Scene;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Card,
    Board,
    Piece,
    Tile,
    Marker,
    ScoreSheet,
    Reference,
}

pub struct Component {
    pub sort: Sort,
    pub name: String,
    pub count: u64,
    /// Whether the count comes from a sample of games.
    pub is_estimate: bool,
    pub face: Scene,
}

impl Sort {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Card => "Cards",
            Self::Board => "Board",
            Self::Piece => "Pieces",
            Self::Tile => "Tiles",
            Self::Marker => "Tokens",
            Self::ScoreSheet => "Score sheet",
            Self::Reference => "Reference cards",
        }
    }
}

impl Component {
    pub fn single(sort: Sort, name: &str, face: Scene) -> Self {
        Self { sort, name: name.to_owned(), count: 1, is_estimate: false, face }
    }

    pub fn copies(&self) -> impl Iterator<Item = &Scene> {
        std::iter::repeat_n(&self.face, self.count as usize)
    }
}
