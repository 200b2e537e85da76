//! Links and stacks: the places of a board that are not its cells.

use super::Terrain;
use crate::ir::Term;
use crate::lower::halt::{Lowering, refuse_with_hint};
use model::Cell;
use model::board::Place;

#[derive(Clone, Copy)]
pub struct StackTables {
    /// From each place to its cell, and to every place on that cell.
    cells: u16,
    columns: u16,
}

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

    fn stack_tables(&mut self) -> Option<StackTables> {
        let board = &self.ground.board;
        if self.stack_tables.is_none() && board.is_stacked() {
            let cells: Vec<_> = board.cells().map(|place| (place, board.ground_of(place))).collect();
            let mut columns = vec![Vec::new(); cells.len()];
            cells.iter().for_each(|&(place, ground)| columns[ground.index()].push(place));
            *self.stack_tables = Some(StackTables {
                cells: self.terms.relation_table(&cells),
                columns: self
                    .terms
                    .set_table(|place| board.set(columns[board.ground_of(place).index()].iter().copied())),
            });
        }
        *self.stack_tables
    }

    /// The cells that some places in stacks are on.
    pub fn grounded(&mut self, places: Term) -> Term {
        self.stack_tables().map_or(places, |tables| self.terms.map(places, tables.cells))
    }

    pub fn columns(&mut self, places: Term) -> Term {
        self.stack_tables().map_or(places, |tables| self.terms.map(places, tables.columns))
    }

    /// The place under each of some.
    pub fn under(&mut self, places: Term) -> Term {
        self.terms.related(places, &self.ground.board.stackings().collect::<Vec<_>>())
    }

    pub fn over(&mut self, places: Term) -> Term {
        self.terms
            .related(places, &self.ground.board.stackings().map(|(over, under)| (under, over)).collect::<Vec<_>>())
    }

    /// The place under the last piece on a cell, or the cell itself if it is empty. A full stack has none.
    pub fn room_on(&mut self, cell: Term) -> Term {
        let (column, occupied) = (self.columns(cell), self.terms.occupied());
        let stack = self.terms.intersection(column, occupied);
        let under = self.under(stack);
        let reached = self.terms.union(under, cell);
        self.terms.difference(reached, occupied)
    }
}
