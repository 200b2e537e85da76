//! Bounds and ranges.

use super::Calculator;
use crate::ir::Term;
use crate::lower::evaluate::value::{Case, Value};
use crate::lower::halt::{Lowering, refuse_with_hint};

/// The longest range that `where` and `total` go through.
const MAX_UNROLLED: i64 = 1000;

impl Calculator<'_> {
    /// Each number that a range can hold.
    pub fn unrolled(&mut self, low: Term, high: Term) -> Lowering<Vec<Case<Value>>> {
        let (least, most) = (self.terms.interval(low).low, self.terms.interval(high).high);
        if most.saturating_sub(least) >= MAX_UNROLLED {
            let hint = "if its ends vary, bound them, as in `1..min(n, 20)`";
            return refuse_with_hint(None, format!("a range here can hold at most {MAX_UNROLLED} numbers"), hint);
        }
        let case = |number| {
            let number = self.terms.number(number);
            (Value::Number(number), self.is_between(number, low, high))
        };
        Ok((least..=most).map(case).collect())
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let more = self.terms.less(b, a);
        self.terms.not(more)
    }

    pub fn is_between(&mut self, number: Term, low: Term, high: Term) -> Term {
        let (above, below) = (self.at_most(low, number), self.at_most(number, high));
        self.terms.both(above, below)
    }
}
