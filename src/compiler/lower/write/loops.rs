//! Loops over numbers, cells and items.

use super::{Writer, Writes};
use crate::ir::{Fold, Label, Node, Statement as Ir, Term, Var, VarKind};
use crate::lower::evaluate::value::{Case, Value};
use crate::lower::halt::Lowering;
use language::check::tree::{Expr, Local};
use machine::program::Arithmetic;
use model::Cell;

type Body<'a, W> = &'a mut dyn FnMut(&mut W, Value) -> Lowering<()>;

/// `by NUMBER`, which is worked out afresh for each member that is left.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub member: Local,
    pub key: &'a Expr,
}

impl<'a, W: Writes<'a>> Loops<'a> for W {}

pub trait Loops<'a>: Writes<'a> {
    /// Runs `body` once for each of some copies.
    fn times(&mut self, copies: Term, body: impl FnOnce(&mut Self) -> Lowering<()>) -> Lowering<()> {
        if self.writer().values.terms.interval(copies).high > 1 {
            return self.count_through(Term::ONE, copies, |this, _, _| body(this));
        }
        let is_there = self.writer().values.terms.less(Term::ZERO, copies);
        self.when(is_there, body)
    }

    fn count_through(
        &mut self,
        low: Term,
        high: Term,
        body: impl FnOnce(&mut Self, Term, Label) -> Lowering<()>,
    ) -> Lowering<()> {
        let terms = &mut self.writer().values.terms;
        let counter = terms.new_number(VarKind::Changing, terms.interval(low).cover(terms.interval(high)));
        self.writer().expect_removals();
        let (high, number) = (self.writer().keep_term(high), self.writer().values.terms.var(counter));
        self.writer().assign(counter, low);
        self.looping(|this, exit| {
            let is_past = this.writer().values.terms.less(high, number);
            this.writer().emit(Ir::Branch(is_past, exit));
            this.writer().emit(Ir::Tick);
            body(this, number, exit)?;
            let next = this.writer().values.terms.plus(number, Term::ONE);
            this.writer().assign(counter, next);
            Ok(())
        })
    }

    /// Runs `body` until it jumps to the label that it is given.
    fn looping(&mut self, body: impl FnOnce(&mut Self, Label) -> Lowering<()>) -> Lowering<()> {
        let (top, exit) = (self.writer().code.label(), self.writer().code.label());
        self.writer().emit(Ir::Loop { top, exit });
        self.scoped(|this| body(this, exit))?;
        self.writer().emit(Ir::Goto(top));
        self.writer().emit(Ir::Label(exit));
        Ok(())
    }

    /// Runs `body` on a lone value, or on each member of a set.
    fn for_each_single(&mut self, value: &Value, body: Body<Self>) -> Lowering<()> {
        if value.is_single() || matches!(value, Value::Store(_)) {
            let value = self.writer().keep(value.clone());
            return body(self, value);
        }
        let (set, is_pieces) = self.writer().values.set(value)?;
        self.scoped(|this| this.for_each_cell(set, is_pieces, None, body))
    }

    fn for_each_cell(&mut self, set: Term, is_pieces: bool, order: Option<Order>, body: Body<Self>) -> Lowering<()> {
        if set == Term::NO_CELLS {
            return Ok(());
        }
        self.writer().expect_removals();
        let rest_var =
            if is_pieces { self.writer().track(set) } else { self.writer().temporary(VarKind::Changing, set) };
        let rest = self.writer().values.terms.var(rest_var);
        self.looping(|this, exit| {
            let any = this.writer().values.terms.any(rest);
            this.writer().jump_unless(any, exit);
            this.writer().emit(Ir::Tick);
            let mut lowest = rest;
            if let Some(Order { member, key }) = order {
                let (var, key) =
                    this.writer().values.for_one_cell(member, is_pieces, |values| values.evaluate_number(key))?;
                let least = this.writer().values.terms.fold(Fold::Least, var, rest, key);
                let least = this.writer().keep_term(least);
                let is_least = this.writer().values.terms.equal(key, least);
                lowest = this.writer().values.filter(var, rest, is_least);
            }
            let reading_order = this.writer().reading_order();
            let first = this.writer().values.terms.intern(Node::First(lowest, reading_order));
            let first = this.writer().keep_term(first);
            let others = this.writer().values.terms.difference(rest, first);
            this.writer().assign(rest_var, others);
            let member = this.writer().keep(Value::single(first, is_pieces));
            body(this, member)
        })
    }

    /// Each item comes with how often it is there. Each round finds the place of the least item that is left, and runs that item's copy of the body.
    fn for_each_item_in_order(&mut self, items: &[Case<Value>], order: Order, body: Body<Self>) -> Lowering<()> {
        self.writer().expect_removals();
        let are_left: Vec<Var> =
            items.iter().map(|&(_, is_there)| self.writer().temporary(VarKind::Changing, is_there)).collect();
        self.looping(|this, exit| {
            this.writer().emit(Ir::Tick);
            let [best, least] = [(); 2].map(|()| this.writer().temporary(VarKind::Changing, Term::ZERO));
            let [best_so_far, least_so_far] = [best, least].map(|var| this.writer().values.terms.var(var));
            let is_none = this.writer().values.terms.equal(best_so_far, Term::ZERO);
            for ((place, (item, _)), &is_left) in (1..).zip(items).zip(&are_left) {
                let key = this
                    .writer()
                    .values
                    .with_local(order.member, item.clone(), |values| values.evaluate_number(order.key))?;
                let terms = &mut this.writer().values.terms;
                let (left, is_less, place) = (terms.var(is_left), terms.less(key, least_so_far), terms.number(place));
                let is_left = terms.less(Term::ZERO, left);
                let is_better = terms.either(is_none, is_less);
                let is_best = terms.both(is_left, is_better);
                this.when(is_best, |this| {
                    this.writer().code.statements.extend([Ir::Assign(least, key), Ir::Assign(best, place)]);
                    Ok(())
                })?;
            }
            this.writer().emit(Ir::Branch(is_none, exit));
            for ((place, (item, _)), &is_left) in (1..).zip(items).zip(&are_left) {
                let is_it = this.writer().values.terms.equals(best_so_far, place);
                this.when(is_it, |this| {
                    let left = this.writer().values.terms.var(is_left);
                    let fewer = this.writer().values.terms.arithmetic(Arithmetic::Minus, left, Term::ONE);
                    this.writer().assign(is_left, fewer);
                    body(this, item.clone())
                })?;
            }
            Ok(())
        })
    }
}

impl Writer<'_> {
    /// Where `stop` has been said to the statement being written, notes that for its `repeat`.
    pub fn note_stop(&mut self) {
        if let Some((_, flag)) = self.context.stop_flag.filter(|(span, _)| *span == self.values.scope.source) {
            self.assign(flag, Term::TRUE);
        }
    }

    /// The table of the order in which I go through cells: by rising rank, and from left to right.
    pub(super) fn reading_order(&mut self) -> u16 {
        let (board, me) = (&self.ground.board, usize::from(self.me()));
        let (ranks, right) = (&self.ground.ranks[me], self.ground.facings[me].right_hand());
        let across = |cell| i64::from(right.advance(board.grid, (board.spot(cell).x, board.spot(cell).row)));
        self.values.work.steps += board.spots.len() / 64;
        // A stack goes from the bottom up, so that moving all of it keeps its order.
        let in_order =
            |place: Cell| (ranks[place.index()] << 32) + (across(board.cell_of(place)) << 12) - i64::from(place.0);
        self.values.terms.number_table(in_order)
    }
}
