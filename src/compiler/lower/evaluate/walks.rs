//! Where repeated steps lead.

use super::Evaluator;
use super::value::Value;
use crate::ir::{Fold, Term, Var, VarKind};
use crate::lower::halt::{Lowering, ill_typed, refuse_with_hint};
use language::check::tree::{Expr, ExprKind};

/// Every path is tried for an exact number of steps, so that has a far lower limit than a range from 1.
const MOST_EXACT_STEPS: i64 = 12;
const MOST_STEPS: i64 = 100;

/// The cells that one step leads to from the cell in a variable.
#[derive(Clone, Copy)]
struct Step {
    from: Var,
    to: Term,
}

impl Evaluator<'_> {
    /// `walk(from, step)` or `walk(from, step, steps)`.
    pub(super) fn walk(&mut self, exprs: &[Expr]) -> Lowering<Value> {
        let ExprKind::Total(onward, binder) = &exprs[1].kind else { return ill_typed() };
        let start = self.evaluate(&exprs[0])?;
        let start = self.cells(&start)?;
        let start = self.terms.grounded(start);
        let (from, to) = self.for_one_cell(binder.local, false, |this| {
            let onward = this.evaluate(onward)?;
            this.cells(&onward)
        })?;
        let (low, high) = match exprs.get(2).map(|steps| self.evaluate(steps)).transpose()? {
            Some(Value::Range(low, high)) => (low, high),
            Some(exactly) => (self.number(&exactly)?, self.number(&exactly)?),
            None => {
                let reached = self.terms.fold(Fold::Closure, from, start, to);
                return Ok(Value::Cells(self.terms.difference(reached, start)));
            }
        };
        let (step, most) = (Step { from, to }, self.terms.interval(high).high);
        let is_exact = self.terms.interval(low).high > 1;
        let limit = if is_exact { MOST_EXACT_STEPS } else { MOST_STEPS };
        if most > limit {
            let message = format!("a walk like this can take at most {limit} steps");
            return refuse_with_hint(exprs[2].span, message, format!("if they vary, write `min(steps, {limit})`"));
        }
        let ends = match is_exact {
            true => {
                let (var, cell) = self.cell_variable();
                let ends = self.ends_of_paths(step, [cell; 2], 1, [low, high]);
                self.terms.fold(Fold::Union, var, start, ends)
            }
            false => self.within_steps(step, start, high),
        };
        let may_stay = self.calculator().is_between(Term::ZERO, low, high);
        let stays = self.terms.select(may_stay, start, Term::NO_CELLS);
        Ok(Value::Cells(self.terms.union(ends, stays)))
    }

    pub(super) fn cell_variable(&mut self) -> (Var, Term) {
        let var = self.terms.new_var(true, VarKind::Changing);
        self.terms.loop_sources.insert(var, self.scope.source);
        (var, self.terms.var(var))
    }

    /// The shortest way to a cell comes back to none, so no path need be remembered.
    fn within_steps(&mut self, step: Step, start: Term, most: Term) -> Term {
        let (cell, mut reached) = (self.terms.var(step.from), start);
        for taken in 0..self.terms.interval(most).high {
            let taken = self.terms.number(taken);
            let goes_on = self.terms.less(taken, most);
            let onward = self.terms.select(goes_on, step.to, Term::NO_CELLS);
            let either = self.terms.union(cell, onward);
            reached = self.terms.fold(Fold::Union, step.from, reached, either);
        }
        self.terms.difference(reached, start)
    }

    /// Where a path can end that has come to a cell, over some cells, and is about to take the step with this number.
    fn ends_of_paths(&mut self, step: Step, [at, passed]: [Term; 2], number: i64, [low, high]: [Term; 2]) -> Term {
        let (from, count) = (self.terms.var(step.from), self.terms.number(number));
        let onward = self.terms.replace(step.to, from, at);
        let onward = self.terms.difference(onward, passed);
        let may_end = self.calculator().is_between(count, low, high);
        if number >= self.terms.interval(high).high {
            return self.terms.select(may_end, onward, Term::NO_CELLS);
        }
        let (var, next) = self.cell_variable();
        let passed = self.terms.union(passed, next);
        let (goes_on, later) =
            (self.terms.less(count, high), self.ends_of_paths(step, [next, passed], number + 1, [low, high]));
        let (here, later) =
            (self.terms.select(may_end, next, Term::NO_CELLS), self.terms.select(goes_on, later, Term::NO_CELLS));
        let ends = self.terms.union(here, later);
        self.terms.fold(Fold::Union, var, onward, ends)
    }
}
