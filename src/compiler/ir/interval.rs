//! The least and the most that a number can be, so that a range whose ends vary can still be gone through.

use super::{Fold, Node, Terms};
use machine::program::Arithmetic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self { low: i64::MIN, high: i64::MAX };
    const TRUTH: Self = Self { low: 0, high: 1 };

    pub fn cover(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// For an operation that is at its extremes where its operands are at theirs.
    fn combine(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| operation(a, b)));
        Self::around(corners.into_iter().flatten())
    }

    fn around(numbers: impl Iterator<Item = i64>) -> Self {
        numbers.map(|number| Self { low: number, high: number }).reduce(Self::cover).unwrap_or(Self::ANY)
    }
}

impl Terms {
    pub(super) fn interval_of_new(&self, node: &Node) -> Interval {
        let cells = Interval { low: 0, high: self.board.spots.len() as i64 };
        match *node {
            Node::Number(number) => Interval { low: number, high: number },
            Node::Var(var) => self.intervals.get(&var).copied().unwrap_or(Interval::ANY),
            Node::Any(_) | Node::Not(_) | Node::Both(..) | Node::Either(..) | Node::Lines(..) => Interval::TRUTH,
            Node::IsLegal { .. } => Interval::TRUTH,
            Node::Count(_) | Node::Distance(..) => cells,
            Node::Lookup(_, table) => {
                Interval::around(self.number_tables[usize::from(table)].iter().copied().chain([0]))
            }
            Node::If(_, a, b) => self.interval(a).cover(self.interval(b)),
            Node::Fold { fold: Fold::Sum, body, .. } => self.interval(body).combine(cells, i64::saturating_mul),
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
                    _ => Interval::ANY,
                }
            }
            _ => Interval::ANY,
        }
    }
}
