//! Works out the interval of each new term.

use super::{Fold, Interval, Node, Terms};
use machine::program::{Arithmetic, ListQuestion};
use model::board::OUT_OF_REACH;

const BITS: Interval = Interval { low: 0, high: 64 };

impl Terms {
    pub(super) fn interval_of_new(&self, node: &Node) -> Interval {
        let cells = Interval { low: 0, high: self.board.spots.len() as i64 };
        match *node {
            Node::Number(number) => Interval { low: number, high: number },
            Node::Var(var) => self.intervals.get(&var).copied().unwrap_or(Interval::ANY),
            Node::Any(_) | Node::Not(_) | Node::Both(..) | Node::Either(..) | Node::Lines(..) => Interval::TRUTH,
            Node::IsLegal { .. } => Interval::TRUTH,
            Node::Distance(..) if self.board.parts.len() > 1 || self.board.graph.is_some() => {
                Interval { low: 0, high: OUT_OF_REACH.into() }
            }
            Node::Count(_) | Node::Distance(..) => cells,
            Node::Lookup(_, table) => {
                Interval::around(self.number_tables[usize::from(table)].iter().copied().chain([0]))
            }
            Node::If(_, a, b) => self.interval(a).cover(self.interval(b)),
            Node::Fold { fold: Fold::Sum, body, .. } => self.interval(body).combine(cells, i64::saturating_mul),
            Node::Each { fold: Fold::Sum, body, .. } => self.interval(body).combine(BITS, i64::saturating_mul),
            Node::Entry(place, table) => self.interval_of_entry(place, table),
            Node::Listed { question: (ListQuestion::Digit, ..), .. } => Interval::ANY,
            Node::Listed { question: (ListQuestion::Top, ..), .. } => Interval { low: 0, high: u16::MAX.into() },
            Node::Listed { .. } => Interval { low: 0, high: 4 * self.list_size as i64 },
            Node::Arithmetic(operation, a, b) => {
                let (a, b) = (self.interval(a), self.interval(b));
                match operation {
                    Arithmetic::Plus => a.combine(b, i64::saturating_add),
                    Arithmetic::Minus => a.combine(b, i64::saturating_sub),
                    Arithmetic::Times => a.combine(b, i64::saturating_mul),
                    Arithmetic::Min => a.combine(b, i64::min),
                    Arithmetic::Max => a.combine(b, i64::max),
                    Arithmetic::Divide if b.low >= 0 => a.combine(b, |a, b| a.div_euclid(b.max(1))),
                    Arithmetic::Modulo if b.low >= 0 => Interval { low: 0, high: b.high },
                    Arithmetic::Equal | Arithmetic::Less | Arithmetic::Bit => Interval::TRUTH,
                    Arithmetic::Ones => BITS,
                    _ => Interval::ANY,
                }
            }
            _ => Interval::ANY,
        }
    }
}
