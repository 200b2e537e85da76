//! Which cells make which board, where a game has several.

use super::{Cell, Player};
use std::ops::Range;

/// One of a game's boards. Most games have just one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoardInfo {
    /// Empty if its `board` line gives none.
    pub name: String,
    pub owner: Option<Player>,
    /// The numbers of its own cells.
    pub cells: Range<u16>,
    /// What its cells' names begin with, such as `blue_`.
    pub prefix: String,
    /// Whether it is an open table, of which only the part in use is drawn.
    pub is_open: bool,
    /// Whether the pieces on it are a secret.
    pub is_hidden: bool,
}

impl BoardInfo {
    pub fn own_cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone + use<> {
        self.cells.clone().map(Cell)
    }

    /// Where play begins on an open table.
    pub fn middle(&self) -> Cell {
        Cell(self.cells.start.midpoint(self.cells.end - 1))
    }
}
