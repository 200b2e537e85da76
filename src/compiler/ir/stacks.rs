//! Terms about the places in stacks.

use super::{Fold, Node, StackTables, Term, Terms, Var};
use model::Cell;
use model::board::{Bits, Board};

/// The cells and the links: every place that is not beneath another.
pub fn tops(board: &Board) -> Bits {
    board.set(board.cells().filter(|&place| board.ground_of(place) == place))
}

impl Terms {
    fn make_stack_tables(&mut self) -> Option<StackTables> {
        if self.stack_tables.is_none() && self.board.is_stacked() {
            let board = self.board.clone();
            let cells: Vec<_> = board.cells().map(|place| (place, board.ground_of(place))).collect();
            let mut columns: Vec<Vec<Cell>> = vec![Vec::new(); cells.len()];
            cells.iter().for_each(|&(place, ground)| columns[ground.index()].push(place));
            let columns: Vec<Bits> = columns.into_iter().map(|column| board.set(column)).collect();
            self.stack_tables = Some(StackTables {
                cells: self.relation_table(&cells),
                columns: self.set_table(|place| columns[board.ground_of(place).index()].clone()),
            });
        }
        self.stack_tables
    }

    /// The cells that some places in stacks are on.
    pub fn grounded(&mut self, places: Term) -> Term {
        self.make_stack_tables().map_or(places, |tables| self.map(places, tables.cells))
    }

    /// Every place on the cells that some places are on.
    pub fn columns(&mut self, places: Term) -> Term {
        self.make_stack_tables().map_or(places, |tables| self.map(places, tables.columns))
    }

    /// The places and the table, of a set that is the pieces to which a table leads from some places.
    pub fn pieces_by_table(&self, pieces: Term) -> Option<(Term, u16)> {
        let Node::Intersection(a, b) = *self.node(pieces) else { return None };
        match (self.node(a), self.node(b)) {
            (Node::Var(Var(0)), &Node::Map(places, table)) | (&Node::Map(places, table), Node::Var(Var(0))) => {
                Some((places, table))
            }
            _ => None,
        }
    }

    /// Whether a short look shows that a set lies within `tops`.
    pub fn is_on_top(&self, set: Term, tops: &Bits, depth: u8) -> bool {
        let is_on_top = |part| depth > 0 && self.is_on_top(part, tops, depth - 1);
        match *self.node(set) {
            Node::Cells(ref bits) => bits.is_subset(tops),
            Node::Ray { .. } => true,
            Node::Map(_, table) => self.set_tables[usize::from(table)].iter().all(|row| row.is_subset(tops)),
            Node::Shift(_, _, whole) | Node::Difference(whole, _) | Node::Flood { through: whole, .. } => {
                is_on_top(whole)
            }
            Node::Fold { fold: Fold::Filter, over, .. } => is_on_top(over),
            Node::Intersection(a, b) => is_on_top(a) || is_on_top(b),
            Node::Union(a, b) | Node::If(_, a, b) => is_on_top(a) && is_on_top(b),
            _ => false,
        }
    }
}
