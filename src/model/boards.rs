//! Which cells make which board, where a game has several, and which of them are worth drawing.

use super::board::{Grid, Place};
use super::{Cell, Info, Player};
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

impl Info {
    /// The board that a cell, a link or a place in a stack belongs to.
    pub fn board_of(&self, place: Cell) -> &BoardInfo {
        let cell = self.cell_of(place);
        &self.boards[self.boards.partition_point(|board| board.cells.end <= cell.0)]
    }

    fn cell_of(&self, place: Cell) -> Cell {
        match self.cells[place.index()].place {
            Place::Cell => place,
            Place::Link { cell, .. } | Place::Beneath { cell, .. } => cell,
        }
    }

    /// A cell's name on its own board: `b4` for `blue_b4`.
    pub fn label(&self, cell: Cell) -> &str {
        &self.cells[cell.index()].name[self.board_of(cell).prefix.len()..]
    }

    /// Whether a name, with no board in front, is this cell's.
    #[doc(hidden)]
    pub fn has_label(&self, cell: Cell, label: &str) -> bool {
        let alias = self.cells[cell.index()].alias.as_ref();
        self.label(cell) == label || alias.is_some_and(|alias| alias[self.board_of(cell).prefix.len()..] == *label)
    }

    /// The cells, on whichever board, that have a label.
    #[doc(hidden)]
    pub fn cells_labelled(&self, label: &str) -> impl Iterator<Item = Cell> {
        (0..self.cells.len() as u16).map(Cell).filter(move |&cell| self.has_label(cell, label))
    }

    /// Why a name is no cell's.
    #[doc(hidden)]
    pub fn no_such_cell(&self, name: &str) -> String {
        match self.cells_labelled(&name.to_lowercase()).next() {
            Some(cell) => format!("`{name}` does not say which board it is on; write as in `{}`", self.cell(cell)),
            None => format!("the board has no cell `{name}`"),
        }
    }

    /// The cells to draw, given the places that hold something. Of an open table, those are the box around what lies
    /// on it, and one cell more each way.
    pub fn cells_in_use(&self, used: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let used: Vec<Cell> = used.into_iter().map(|place| self.cell_of(place)).collect();
        let at = |cell: Cell| (self.cells[cell.index()].x, self.cells[cell.index()].y);
        let across = if self.grid == Grid::Hex { 2 } else { 1 };
        let of_board = |board: &BoardInfo| {
            let mut spots: Vec<_> = used.iter().filter(|it| board.cells.contains(&it.0)).map(|&it| at(it)).collect();
            if spots.is_empty() {
                spots.push(at(board.middle()));
            }
            let low = spots.iter().fold(spots[0], |low, spot| (low.0.min(spot.0), low.1.min(spot.1)));
            let high = spots.iter().fold(spots[0], |high, spot| (high.0.max(spot.0), high.1.max(spot.1)));
            let is_near =
                move |(x, y)| (low.0 - across..=high.0 + across).contains(&x) && (low.1 - 1..=high.1 + 1).contains(&y);
            let is_open = board.is_open;
            board.own_cells().filter(move |&cell| !is_open || is_near(at(cell)))
        };
        self.boards.iter().flat_map(of_board).collect()
    }
}
