//! `for each` and `repeat`.

use super::Weaver;
use crate::ir::{Statement as Ir, Term, VarKind};
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::expressions::{Members, Passing};
use crate::lower::evaluate::value::{Case, Run, Value};
use crate::lower::halt::Lowering;
use crate::lower::write::{Loops, Order, PileLoops, Placed, Writes};
use language::check::tree::{Binder, Expr, PlayMode, Statement, StatementKind};
use language::edition::Change;

impl Weaver<'_> {
    pub(super) fn for_each(&mut self, binder: &Binder, order: &Option<Expr>, body: &[Statement]) -> Lowering<()> {
        let run = &mut |this: &mut Self, member: Value| this.with_local(binder.local, member, |this| this.block(body));
        let order = order.as_ref().map(|key| Order { member: binder.local, key });
        let domain = self.writer.values.evaluate(&binder.domain)?;
        // Words for the players must not make chance draw anything.
        let may_draw = body.iter().any(|statement| {
            !statement.only_speaks() && !matches!(statement.kind, StatementKind::Let(..) | StatementKind::Need(_))
        });
        let in_order = match &domain {
            _ if order.is_some() => None,
            Value::Run(stretch) => Some(stretch.clone()),
            Value::Store(stores) if self.ground.is_ordered(stores) && (may_draw || !self.ground.is_lazy(stores)) => {
                Some(self.drawn_whole(stores)?)
            }
            _ => None,
        };
        if let Some(stretch) = in_order {
            return self.for_each_in_order(binder, stretch, run);
        }
        let passing = match self.writer.values.passing_from(&domain, binder, order.is_some())? {
            Passing::Packed(parts) if order.is_some() => {
                let pile = Value::Packed(self.writer.values.calculator().together(&parts));
                Passing::Pile(self.writer.values.calculator().counted(&pile)?)
            }
            passing => passing,
        };
        let members = match passing {
            Passing::Once(members) => members,
            Passing::Packed(parts) => {
                let pile = self.writer.values.calculator().together(&parts);
                return self.for_each_word(pile, |this, word, copies| this.times(copies, |this| run(this, word)));
            }
            Passing::Pile(pile) => {
                let kept = pile
                    .counts
                    .into_iter()
                    .map(|(word, count)| (self.writer.values.calculator().word(word), self.writer.keep_term(count)));
                let items: Vec<(Value, Term)> = kept.collect();
                return match order {
                    Some(order) => self.for_each_item_in_order(&items, order, run),
                    None => items.into_iter().try_for_each(|(item, count)| self.times(count, |this| run(this, item))),
                };
            }
        };
        match members {
            Members::Cells { set, is_pieces } => self.for_each_cell(set, is_pieces, order, run),
            Members::Listed(items) => {
                let kept =
                    items.into_iter().map(|(item, is_there)| (self.writer.keep(item), self.writer.keep_term(is_there)));
                let items: Vec<Case<Value>> = kept.collect();
                match order {
                    Some(order) => self.for_each_item_in_order(&items, order, run),
                    None => {
                        items.into_iter().try_for_each(|(item, is_there)| self.when(is_there, |this| run(this, item)))
                    }
                }
            }
            Members::Numbers(low, high) => self.count_through(low, high, |this, number, _| {
                let number = Value::Number(number);
                let passes = |values: &mut Evaluator| values.optional_condition(&binder.filter);
                let passes = this.writer.values.with_local(binder.local, number.clone(), passes)?;
                this.when(passes, |this| run(this, number))
            }),
        }
    }

    /// The `where` is judged for every thing before the first round.
    fn for_each_in_order(
        &mut self,
        binder: &Binder,
        stretch: Run,
        body: &mut dyn FnMut(&mut Self, Value) -> Lowering<()>,
    ) -> Lowering<()> {
        let passing = match binder.filter {
            Some(_) => {
                let passing = self.writer.values.filter_value(&Value::Run(stretch.clone()), binder)?;
                Some(self.writer.keep(passing))
            }
            None => None,
        };
        self.for_each_in_run(stretch, |this, Placed { thing, .. }| {
            let passes = passing.map_or(Ok(Term::TRUE), |passing| this.writer.values.is_among(&thing, &passing))?;
            this.when(passes, |this| body(this, thing))
        })
    }

    pub(super) fn repeat(&mut self, times: &Expr, condition: &Option<Expr>, body: &[Statement]) -> Lowering<()> {
        let times = self.writer.values.evaluate_number(times)?;
        self.count_through(Term::ONE, times, |this, _, exit| {
            let goes_on = this.writer.values.optional_condition(condition)?;
            this.writer.jump_unless(goes_on, exit);
            let Some(question) = only_asks_again(body).filter(|_| this.book.edition.has(Change::StopLeavesRepeat))
            else {
                return this.block(body);
            };
            let has_stopped = this.writer.temporary(VarKind::Changing, Term::FALSE);
            this.writer.context.stop_flag = Some((question.span, has_stopped));
            this.block(body)?;
            let has_stopped = this.writer.values.terms.var(has_stopped);
            let has_stopped = this.writer.values.terms.less(Term::ZERO, has_stopped);
            this.writer.emit(Ir::Branch(has_stopped, exit));
            Ok(())
        })
    }
}

/// The `may` that a loop's body begins with, if nothing else of the body runs when that is declined.
fn only_asks_again(body: &[Statement]) -> Option<&Statement> {
    body.first().filter(|first| match &first.kind {
        StatementKind::Choose(question) => question.is_optional,
        StatementKind::Play { mode, .. } => *mode != PlayMode::Must && body.len() == 1,
        _ => false,
    })
}
