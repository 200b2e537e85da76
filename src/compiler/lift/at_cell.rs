//! Works out, for one cell, a term that depends on nothing but that cell.

use crate::ir::{Node, Term, Terms, Var};
use machine::program::Ray;
use model::Cell;
use model::board::{Bits, Way};

/// A dearer term may share its parts many times over, so it is rewritten and not walked.
const MOST_WALKED: u32 = 200;

/// It makes no terms on the way, where it can help that: they would be many, and each used once.
pub struct AtCell<'a> {
    pub terms: &'a mut Terms,
    pub var: Var,
    pub cell: Cell,
}

impl AtCell<'_> {
    pub fn set(&mut self, set: Term) -> Option<Bits> {
        Some(match *self.terms.node(set) {
            _ if self.terms.cost(set) > MOST_WALKED => return self.rewritten_set(set),
            Node::Cells(ref bits) => bits.clone(),
            Node::Var(_) => self.terms.board.set([self.cell]),
            Node::Intersection(a, b) => self.set(a)?.zip(&self.set(b)?, |a, b| a & b),
            Node::Union(a, b) => self.set(a)?.zip(&self.set(b)?, |a, b| a | b),
            Node::Difference(a, b) => self.set(a)?.zip(&self.set(b)?, |a, b| a & !b),
            Node::Shift(inner, amount, mask) => self.set(inner)?.rotate(amount).zip(&self.set(mask)?, |a, b| a & b),
            Node::Map(inner, table) => {
                let cells = self.set(inner)?;
                self.terms.mapped(&cells, table)
            }
            Node::Ray { kind: Ray::Run, from, through, ways } => {
                let (from, through, board) = (self.set(from)?, self.set(through)?, &self.terms.board);
                let is_open = |&cell: &Cell| through.words()[board.bit(cell) / 64] >> (board.bit(cell) % 64) & 1 == 1;
                let run = |cell, way| {
                    std::iter::successors(board.neighbour(cell, way), move |&cell| board.neighbour(cell, way))
                        .take_while(is_open)
                };
                board.set(
                    board.cells_in(from.words()).flat_map(|cell| Way::among(ways).flat_map(move |way| run(cell, way))),
                )
            }
            _ => return self.rewritten_set(set),
        })
    }

    pub fn number(&mut self, number: Term) -> Option<i64> {
        Some(match *self.terms.node(number) {
            _ if self.terms.cost(number) > MOST_WALKED => return self.rewritten_number(number),
            Node::Number(number) => number,
            Node::Any(set) => self.set(set)?.iter().next().is_some().into(),
            Node::Count(set) => self.set(set)?.iter().count() as i64,
            Node::Not(truth) => (self.number(truth)? == 0).into(),
            Node::Arithmetic(operation, a, b) => operation.apply(self.number(a)?, self.number(b)?)?,
            _ => return self.rewritten_number(number),
        })
    }

    fn rewritten_set(&mut self, set: Term) -> Option<Bits> {
        let answer = self.rewritten(set);
        self.terms.as_bits(answer).cloned()
    }

    fn rewritten_number(&mut self, number: Term) -> Option<i64> {
        let answer = self.rewritten(number);
        self.terms.as_number(answer)
    }

    fn rewritten(&mut self, term: Term) -> Term {
        let (var, cell) = (self.terms.var(self.var), self.terms.cells([self.cell]));
        self.terms.replace(term, var, cell)
    }
}
