//! `for each` and `repeat`.

use super::Weaver;
use crate::ir::{Statement as Ir, Term, Var, VarKind};
use crate::lower::evaluate::Evaluator;
use crate::lower::evaluate::expressions::{Members, Passing};
use crate::lower::evaluate::value::{Case, Run, Value};
use crate::lower::ground::MAX_COUNT;
use crate::lower::halt::Lowering;
use crate::lower::write::{Change as Write, Loops, Order, PileLoops, Placed, Writes};
use language::check::effects::{Owner, Target, Update};
use language::check::tree::{Binder, Expr, PlayMode, Statement, StatementKind};
use language::edition::Change;
use machine::program::{Arithmetic, Store};

/// The plain program tells of so many like changes one by one.
const MOST_TOLD: i64 = 100;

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
                return self.for_each_word(pile, |this, word, copies| this.for_copies(binder, word, copies, body));
            }
            Passing::Pile(pile) => {
                let kept = pile
                    .counts
                    .into_iter()
                    .map(|(word, count)| (self.writer.values.calculator().word(word), self.writer.keep_term(count)));
                let items: Vec<(Value, Term)> = kept.collect();
                return match order {
                    Some(order) => self.for_each_item_in_order(&items, order, run),
                    None => items.into_iter().try_for_each(|(item, count)| self.for_copies(binder, item, count, body)),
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

    /// A body that only adds a steady amount to a count does all its rounds at once. A store may hold a million copies.
    fn for_copies(&mut self, binder: &Binder, member: Value, copies: Term, body: &[Statement]) -> Lowering<()> {
        self.with_local(binder.local, member, |this| {
            let may_be_many = this.writer.values.terms.interval(copies).high > MOST_TOLD;
            let Some((place, amount)) = may_be_many.then(|| this.steady_change(body)).flatten() else {
                return this.times(copies, |this| this.block(body));
            };
            let (copies, most) =
                (this.writer.keep_term(copies), if this.writer.values.is_plain { MOST_TOLD } else { 0 });
            let terms = &mut this.writer.values.terms;
            let (most, amount) = (terms.number(most), terms.clamp(amount, -MAX_COUNT, MAX_COUNT));
            let (are_many, total) = (terms.less(most, copies), terms.arithmetic(Arithmetic::Times, amount, copies));
            let few = terms.select(are_many, Term::ZERO, copies);
            if most != Term::ZERO {
                this.times(few, |this| this.block(body))?;
            }
            this.when(are_many, |this| this.writer.write(place, Write::By(total)))
        })
    }

    /// The count in a store that a block does nothing but change, and by how much, if that cannot change with it.
    fn steady_change<'s>(&mut self, body: &'s [Statement]) -> Option<(&'s Expr, Term)> {
        let [Statement { kind: StatementKind::Act(act), .. }] = body else { return None };
        let write = self.book.write_of(act).filter(|_| self.book.spelling_out(act).is_none())?;
        let (Target::Count { item, holder }, Owner::Me, Update::By { amount: Some(amount), is_up }) =
            (write.target, write.owner, write.change)
        else {
            return None;
        };
        // Whatever is wrong with it is reported when it is written as a loop.
        let values = &mut self.writer.values;
        values.ends_to_draw(&body[0]).is_empty().then_some(())?;
        let (Value::Word(word), Value::Store(stores)) = (values.evaluate(item).ok()?, values.evaluate(holder).ok()?)
        else {
            return None;
        };
        let (amount, ground) = (values.evaluate_number(amount).ok()?, self.ground);
        let read = [word.id, amount].into_iter().chain(stores.iter().map(|case| case.1));
        let read: Vec<Var> = read.flat_map(|term| values.terms.reads(term).to_vec()).collect();
        let is_apart = |store: &Store| store.order.is_none() && store.parts().all(|it| !read.contains(&Var(it.var)));
        let operation = if is_up { Arithmetic::Plus } else { Arithmetic::Minus };
        ground
            .stores(&stores)
            .all(is_apart)
            .then(|| (write.place, values.terms.arithmetic(operation, Term::ZERO, amount)))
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
