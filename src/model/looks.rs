//! What a rule file says about how its game is drawn.

use super::{Cell, Player};

/// What `look` calls the board, and what `layout` does.
pub const BOARD: &str = "board";
/// In a `layout`, the room of one card.
pub const GAP: &str = "gap";

#[derive(Clone, Debug, Default)]
pub struct Look {
    pub symbol: Option<String>,
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// What players call it.
    pub name: Option<String>,
    /// Whether it is a rule's bookkeeping, which players are not shown.
    pub is_hidden: bool,
    /// Whether a region has a line round it, in place of a tint.
    #[doc(hidden)]
    pub is_outlined: bool,
    #[doc(hidden)]
    pub arrangement: Option<Arrangement>,
    /// The pile that is clicked to make a move.
    #[doc(hidden)]
    pub pile: Option<String>,
}

impl Look {
    /// Takes on all that a later look says.
    #[doc(hidden)]
    pub fn amend(&mut self, later: &Self) {
        self.symbol = later.symbol.clone().or(self.symbol.take());
        self.color = later.color.or(self.color);
        self.name = later.name.clone().or(self.name.take());
        self.is_hidden |= later.is_hidden;
        self.is_outlined |= later.is_outlined;
        self.pile = later.pile.clone().or(self.pile.take());
        self.arrangement = later.arrangement.or(self.arrangement);
    }
}

/// How the things of a store lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// In its owner's hand.
    Held,
    /// Overlapping from left to right.
    Fanned,
    /// Overlapping from top to bottom.
    FannedDown,
    /// Side by side, with those that are alike on one heap.
    Spread,
    /// Squared up, so that only the top one shows.
    Stacked,
    /// As a number alone.
    Counted,
}

/// A `highlight` clause.
#[derive(Clone, Debug)]
pub struct HighlightInfo {
    pub name: String,
    pub color: Option<[u8; 3]>,
    pub is_at_the_end: bool,
}

/// The cells that one `highlight` clause picks out for one player.
#[derive(Clone, Debug)]
pub struct Highlight {
    /// An index into [`Staging::highlights`].
    pub index: usize,
    pub player: Player,
    pub cells: Vec<Cell>,
}

/// What is declared about the picture as a whole.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    /// The rows of the last `layout`, by name.
    pub rows: Vec<Vec<String>>,
    pub highlights: Vec<HighlightInfo>,
}

impl Staging {
    /// Whether the layout gives something a place.
    pub fn lays(&self, name: &str) -> bool {
        self.rows.iter().flatten().any(|laid| laid == name)
    }
}
