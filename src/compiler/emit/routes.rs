//! Whether a flood meets a goal is first asked of the route that was found last time.

use super::emitter::Emitter;
use crate::ir::{Label, Node, Term};
use crate::lift::{factors, intersect_all};
use machine::program::{Instruction, Op};
use model::board::Way;
use std::ops::RangeInclusive;

/// On narrower sets a whole flood is as quick, and for wider ones a table would be too large.
const WORTH_A_TABLE: RangeInclusive<usize> = 3..=16;

impl Emitter<'_> {
    /// If a set is where a slow flood meets a goal: that flood, and that goal.
    pub(super) fn flood_and_goal(&mut self, set: Term) -> Option<(Node, Term)> {
        if !matches!(self.pending(set), Some(Node::Intersection(..))) || !self.terms.is_costly(set) {
            return None;
        }
        let is_wide = WORTH_A_TABLE.contains(&self.terms.board.width);
        let is_slow =
            |node: &Node| matches!(node, Node::Spread { .. }) || (is_wide && matches!(node, Node::Flood { .. }));
        let mut parts = factors(self.terms, set);
        let place = parts.iter().position(|&part| self.pending(part).as_ref().is_some_and(is_slow))?;
        let flood = self.terms.node(parts.remove(place)).clone();
        Some((flood, intersect_all(self.terms, parts)))
    }

    /// Jumps if a route is found. Where none is, there may still be one.
    pub(super) fn jump_if_route(&mut self, flood: &Node, goal: Term, label: Label) {
        let (from, through, table) = match *flood {
            Node::Spread { from, through, table } => (from, through, table),
            Node::Flood { from, through, ways } => {
                let board = self.terms.board.clone();
                let around = |cell| board.set(Way::among(ways).filter_map(|way| board.neighbour(cell, way)));
                (from, through, self.terms.set_table(around))
            }
            _ => return,
        };
        let (leads, is_found) = (self.with_operands(Op::Leads, &[from, through, goal]), self.temporary(false));
        self.push(Instruction { to: is_found, ..leads.small(table).wide(self.floods as u32) });
        self.floods += 1;
        let is_found = self.terms.var(is_found);
        self.branch(is_found, true, label);
    }
}
