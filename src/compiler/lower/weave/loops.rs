//! `for each` and `repeat`.

use super::Weaver;
use crate::ir::{Fold, Label, Node, Statement as Ir, Term, Var, VarKind};
use crate::lower::evaluate::expressions::{Members, Passing};
use crate::lower::evaluate::value::{Case, Value};
use crate::lower::halt::Lowering;
use language::check::tree::{Binder, Expr, Local, PlayMode, Statement, StatementKind};
use language::edition::Change;
use machine::program::Arithmetic;
use model::Cell;

type Body<'a, 'b> = &'b mut dyn FnMut(&mut Weaver<'a>, Value) -> Lowering<()>;

/// `by NUMBER`, which is worked out afresh for each member that is left.
#[derive(Clone, Copy)]
struct Order<'a> {
    member: Local,
    key: &'a Expr,
}

impl<'a> Weaver<'a> {
    pub(super) fn for_each(&mut self, binder: &Binder, order: &Option<Expr>, body: &[Statement]) -> Lowering<()> {
        let run = &mut |this: &mut Self, member: Value| this.with_local(binder.local, member, |this| this.block(body));
        let order = order.as_ref().map(|key| Order { member: binder.local, key });
        let members = match self.values.filtered_with_copies(binder, order.is_some())? {
            Passing::Once(members) => members,
            Passing::Pile(pile) => {
                let kept = pile.counts.into_iter().map(|(word, count)| (self.values.word(word), self.keep_term(count)));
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
                let kept = items.into_iter().map(|(item, is_there)| (self.keep(item), self.keep_term(is_there)));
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
                let passes = |values: &mut super::Evaluator| values.optional_condition(&binder.filter);
                let passes = this.values.with_local(binder.local, number.clone(), passes)?;
                this.when(passes, |this| run(this, number))
            }),
        }
    }

    pub(super) fn repeat(&mut self, times: &Expr, condition: &Option<Expr>, body: &[Statement]) -> Lowering<()> {
        let times = self.values.evaluate_number(times)?;
        self.count_through(Term::ONE, times, |this, _, exit| {
            let goes_on = this.values.optional_condition(condition)?;
            this.jump_unless(goes_on, exit);
            let Some(question) = only_asks_again(body).filter(|_| this.book.edition.has(Change::StopLeavesRepeat))
            else {
                return this.block(body);
            };
            let has_stopped = this.temporary(VarKind::Changing, Term::FALSE);
            this.context.stop_flag = Some((question.span, has_stopped));
            this.block(body)?;
            let has_stopped = this.values.terms.var(has_stopped);
            let has_stopped = this.values.terms.less(Term::ZERO, has_stopped);
            this.emit(Ir::Branch(has_stopped, exit));
            Ok(())
        })
    }

    /// Runs `body` once for each of some copies.
    pub(super) fn times(&mut self, copies: Term, body: impl FnOnce(&mut Self) -> Lowering<()>) -> Lowering<()> {
        if self.values.terms.interval(copies).high > 1 {
            return self.count_through(Term::ONE, copies, |this, _, _| body(this));
        }
        let is_there = self.values.terms.less(Term::ZERO, copies);
        self.when(is_there, body)
    }

    /// Where `stop` has been said to the statement being written, notes that for its `repeat`.
    pub(super) fn note_stop(&mut self) {
        if let Some((_, flag)) = self.context.stop_flag.filter(|(span, _)| *span == self.values.scope.source) {
            self.assign(flag, Term::TRUE);
        }
    }

    fn count_through(
        &mut self,
        low: Term,
        high: Term,
        body: impl FnOnce(&mut Self, Term, Label) -> Lowering<()>,
    ) -> Lowering<()> {
        let terms = &mut self.values.terms;
        let counter = terms.new_number(VarKind::Changing, terms.interval(low).cover(terms.interval(high)));
        self.expect_removals();
        let (high, number) = (self.keep_term(high), self.values.terms.var(counter));
        self.assign(counter, low);
        self.looping(|this, exit| {
            let is_past = this.values.terms.less(high, number);
            this.emit(Ir::Branch(is_past, exit));
            this.emit(Ir::Tick);
            body(this, number, exit)?;
            let next = this.values.terms.plus(number, Term::ONE);
            this.assign(counter, next);
            Ok(())
        })
    }

    /// Runs `body` until it jumps to the label that it is given.
    pub(super) fn looping(&mut self, body: impl FnOnce(&mut Self, Label) -> Lowering<()>) -> Lowering<()> {
        let (top, exit) = (self.code.label(), self.code.label());
        self.emit(Ir::Loop { top, exit });
        self.scoped(|this| body(this, exit))?;
        self.emit(Ir::Goto(top));
        self.emit(Ir::Label(exit));
        Ok(())
    }

    /// Runs `body` on a lone value, or on each member of a set.
    pub(super) fn for_each_single(&mut self, value: &Value, body: Body<'a, '_>) -> Lowering<()> {
        if value.is_single() || matches!(value, Value::Store(_)) {
            let value = self.keep(value.clone());
            return body(self, value);
        }
        let (set, is_pieces) = self.values.set(value)?;
        self.scoped(|this| this.for_each_cell(set, is_pieces, None, body))
    }

    fn for_each_cell(&mut self, set: Term, is_pieces: bool, order: Option<Order>, body: Body<'a, '_>) -> Lowering<()> {
        if set == Term::NO_CELLS {
            return Ok(());
        }
        self.expect_removals();
        let rest_var = if is_pieces { self.track(set) } else { self.temporary(VarKind::Changing, set) };
        let rest = self.values.terms.var(rest_var);
        self.looping(|this, exit| {
            let any = this.values.terms.any(rest);
            this.jump_unless(any, exit);
            this.emit(Ir::Tick);
            let mut lowest = rest;
            if let Some(Order { member, key }) = order {
                let (var, key) = this.values.for_one_cell(member, is_pieces, |values| values.evaluate_number(key))?;
                let least = this.values.terms.fold(Fold::Least, var, rest, key);
                let least = this.keep_term(least);
                let is_least = this.values.terms.equal(key, least);
                lowest = this.values.filter(var, rest, is_least);
            }
            let reading_order = this.reading_order();
            let first = this.values.terms.intern(Node::First(lowest, reading_order));
            let first = this.keep_term(first);
            let others = this.values.terms.difference(rest, first);
            this.assign(rest_var, others);
            let member = this.keep(Value::single(first, is_pieces));
            body(this, member)
        })
    }

    /// The table of the order in which I go through cells: by rising rank, and from left to right.
    fn reading_order(&mut self) -> u16 {
        let (board, me) = (&self.ground.board, usize::from(self.me()));
        let (ranks, right) = (&self.ground.ranks[me], self.ground.facings[me].right_hand());
        let across = |cell| i64::from(right.advance(board.grid, (board.spot(cell).x, board.spot(cell).row)));
        self.values.work.steps += board.spots.len() / 64;
        // A stack goes from the bottom up, so that moving all of it keeps its order.
        let in_order =
            |place: Cell| (ranks[place.index()] << 32) + (across(board.cell_of(place)) << 12) - i64::from(place.0);
        self.values.terms.number_table(in_order)
    }

    /// Each item comes with how often it is there. Each round finds the place of the least item that is left, and runs that item's copy of the body.
    fn for_each_item_in_order(&mut self, items: &[Case<Value>], order: Order, body: Body<'a, '_>) -> Lowering<()> {
        self.expect_removals();
        let are_left: Vec<Var> =
            items.iter().map(|&(_, is_there)| self.temporary(VarKind::Changing, is_there)).collect();
        self.looping(|this, exit| {
            this.emit(Ir::Tick);
            let [best, least] = [(); 2].map(|()| this.temporary(VarKind::Changing, Term::ZERO));
            let [best_so_far, least_so_far] = [best, least].map(|var| this.values.terms.var(var));
            let is_none = this.values.terms.equal(best_so_far, Term::ZERO);
            for ((place, (item, _)), &is_left) in (1..).zip(items).zip(&are_left) {
                let key =
                    this.values.with_local(order.member, item.clone(), |values| values.evaluate_number(order.key))?;
                let terms = &mut this.values.terms;
                let (left, is_less, place) = (terms.var(is_left), terms.less(key, least_so_far), terms.number(place));
                let is_left = terms.less(Term::ZERO, left);
                let is_better = terms.either(is_none, is_less);
                let is_best = terms.both(is_left, is_better);
                this.when(is_best, |this| {
                    this.code.statements.extend([Ir::Assign(least, key), Ir::Assign(best, place)]);
                    Ok(())
                })?;
            }
            this.emit(Ir::Branch(is_none, exit));
            for ((place, (item, _)), &is_left) in (1..).zip(items).zip(&are_left) {
                let is_it = this.values.terms.equals(best_so_far, place);
                this.when(is_it, |this| {
                    let left = this.values.terms.var(is_left);
                    let fewer = this.values.terms.arithmetic(Arithmetic::Minus, left, Term::ONE);
                    this.assign(is_left, fewer);
                    body(this, item.clone())
                })?;
            }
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
