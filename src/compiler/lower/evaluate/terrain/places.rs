//! Links and stacks: the places of a board that are not its cells.

use super::Terrain;
use crate::ir::Term;
use crate::lower::halt::{Lowering, refuse_with_hint};
use model::Cell;
use model::board::Place;

impl Terrain<'_> {
    pub fn own_cells(&mut self) -> Term {
        let board = &self.ground.board;
        if board.places.last() == Some(&Place::Cell) { Term::ALL_CELLS } else { self.terms.cells(board.own_cells()) }
    }

    pub fn links(&mut self) -> Term {
        self.terms.cells(self.ground.board.link_ends().map(|(link, _)| link))
    }

    /// From each link to its cells, and from each cell to its links.
    pub fn touches(&mut self) -> Lowering<Vec<(Cell, Cell)>> {
        let pairs: Vec<_> = self.ground.board.link_ends().flat_map(|(link, end)| [(link, end), (end, link)]).collect();
        *self.steps += pairs.len() / 8;
        match pairs.is_empty() {
            true => {
                refuse_with_hint(None, "this board has no links", "end its `board` line `with links` or `with sides`")
            }
            false => Ok(pairs),
        }
    }

    /// The place under the last piece on a cell, or the cell itself if it is empty. A full stack has none.
    pub fn room_on(&mut self, cell: Term) -> Term {
        let (column, occupied) = (self.terms.columns(cell), self.terms.occupied());
        let stack = self.terms.intersection(column, occupied);
        let under = self.terms.related(stack, &self.ground.board.stackings().collect::<Vec<_>>());
        let reached = self.terms.union(under, cell);
        self.terms.difference(reached, occupied)
    }
}
