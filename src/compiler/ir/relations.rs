//! Terms that lead from cell to cell in some way other than by one stride: along a graph's lines, a track or a stack.

use super::{Node, Term, Terms};
use model::Cell;

/// A relation that needs more rotations than this is looked up cell by cell.
const MOST_ROTATIONS: usize = 4;

impl Terms {
    /// The second cell of each pair whose first is in the set.
    pub fn related(&mut self, set: Term, pairs: &[(Cell, Cell)]) -> Term {
        let (board, bits) = (self.board.clone(), usize::from(self.bit_count()));
        let rotation = |&(from, to): &(Cell, Cell)| ((board.bit(to) + bits - board.bit(from)) % bits) as u16;
        let mut rotations = Vec::new();
        for amount in pairs.iter().map(rotation) {
            if !rotations.contains(&amount) {
                rotations.push(amount);
            }
            if rotations.len() > MOST_ROTATIONS {
                let table = self.relation_table(pairs);
                return self.map(set, table);
            }
        }
        rotations.into_iter().fold(Term::NO_CELLS, |all, amount| {
            let landings = self.cells(pairs.iter().filter(|pair| rotation(pair) == amount).map(|pair| pair.1));
            let shifted = self.shift(set, amount, landings);
            self.union(all, shifted)
        })
    }

    pub fn relation_table(&mut self, pairs: &[(Cell, Cell)]) -> u16 {
        let board = self.board.clone();
        let mut targets = vec![Vec::new(); board.spots.len()];
        pairs.iter().for_each(|&(from, to)| targets[from.index()].push(to));
        let table = self.set_table(|cell| board.set(targets[cell.index()].iter().copied()));
        self.single_tables.extend(targets.iter().all(|cells| cells.len() <= 1).then_some(table));
        table
    }

    pub fn spread(&mut self, from: Term, through: Term, table: u16) -> Term {
        let mut reached = self.intersection(from, through);
        if reached != Term::NO_CELLS && !(self.is_constant(from) && self.is_constant(through)) {
            return self.intern(Node::Spread { from, through, table });
        }
        loop {
            let next = self.map(reached, table);
            let next = self.intersection(next, through);
            let wider = self.union(reached, next);
            if std::mem::replace(&mut reached, wider) == wider {
                return reached;
            }
        }
    }
}
