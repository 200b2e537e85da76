//! Going through the things of a pile, with chance drawing those that are needed; and shuffling, turning and showing.

use super::Weaver;
use crate::ir::{Label, Statement as Ir, Term};
use crate::lower::evaluate::sending::Lot;
use crate::lower::evaluate::value::{Run, Stores, Value};
use crate::lower::halt::{Lowering, ill_typed};
use crate::lower::write::{Loops, PileLoops, Placed, Writes};
use language::check::BuiltIn;
use language::check::tree::{Expr, ExprKind, Question, Statement};
use machine::program::list::PAST_THE_TOP;
use machine::program::{Arithmetic, Facing, ListQuestion, StoreChange, Traced};
use model::Player;
use std::ops::ControlFlow;

type EachThing<'a, 'b> = &'b mut dyn FnMut(&mut Weaver<'a>, Placed) -> Lowering<()>;

impl<'a> Weaver<'a> {
    /// Has chance say what each undrawn thing of a run is, from the top down.
    pub(super) fn draw(&mut self, run: &Run) -> Lowering<()> {
        let (Some(draw), true) = (&self.book.draw, self.writer.values.calculator().is_live(run)) else { return Ok(()) };
        for &(store, is_it) in &run.stores {
            let Some(undrawn) = self.writer.values.calculator().undrawn(store) else { continue };
            let one = |this: &mut Self, exit: Label| {
                let place = this.writer.values.calculator().ask(run, ListQuestion::Undrawn, Term::ZERO);
                let place = this.writer.keep_term(place);
                let is_any = this.writer.values.terms.less(Term::ZERO, place);
                this.writer.jump_unless(is_any, exit);
                this.writer.emit(Ir::Tick);
                this.writer.values.locals.push((draw.undrawn, undrawn));
                if let (ControlFlow::Continue(()), Some(drawn)) =
                    (this.question(&draw.question, exit)?, draw.question.guard[0].local())
                {
                    let (drawn, only) = (this.writer.values.local(drawn)?, [(store, Term::TRUE)]);
                    let word = this.writer.values.calculator().id_in(&drawn, &only)?;
                    let place = this.writer.values.terms.arithmetic(Arithmetic::Minus, place, Term::ONE);
                    this.writer.restock(StoreChange::Draw, &only, word, place);
                }
                Ok(())
            };
            self.writer.expect_removals();
            self.when(is_it, |this| this.looping(one))?;
        }
        Ok(())
    }

    pub(super) fn draw_for(&mut self, statement: &Statement) -> Lowering<()> {
        for end in self.writer.values.ends_to_draw(statement) {
            let ExprKind::BuiltIn(_, args) = &end.kind else { continue };
            let pile = self.writer.values.evaluate(&args[args.len() - 1])?;
            if matches!(&pile, Value::Store(stores) if self.ground.is_lazy(stores))
                && let Value::Run(run) = self.writer.values.things(end)?
            {
                self.draw(&run)?;
            }
        }
        Ok(())
    }

    /// All of a store that is in order, with nothing left undrawn.
    pub(super) fn drawn_whole(&mut self, stores: &Stores) -> Lowering<Run> {
        let run = self.writer.values.calculator().run(&Value::Store(stores.clone()))?;
        if self.ground.is_lazy(stores) {
            self.draw(&run)?;
        }
        Ok(run)
    }

    /// From a pile that is in order, what is dealt is the top. Says whether this is such a deal.
    pub(super) fn deal_from_the_top(&mut self, question: &Question) -> Lowering<bool> {
        let Some((from, dealt)) = self.book.dealt_from(question).zip(question.guard[0].local()) else {
            return Ok(false);
        };
        let pile = self.writer.values.evaluate(from)?;
        let (Value::Store(stores), ground) = (&pile, self.ground) else { return Ok(false) };
        if ground.stores(stores).all(|store| store.order.is_none()) {
            return Ok(false);
        }
        let run = self.writer.values.calculator().run(&pile)?;
        let top = self.writer.values.calculator().end(run, BuiltIn::Top, Term::ONE);
        if ground.is_lazy(stores) {
            self.draw(&top)?;
        }
        self.writer.values.locals.push((dealt, Value::Run(top)));
        Ok(true)
    }

    /// A lot as it is now. It has its store's order if that `needs_order`, or costs no draws.
    pub(super) fn laid_out(&mut self, lot: Lot, needs_order: bool) -> Lowering<Lot> {
        let things = match &lot.things {
            Value::Store(stores) if self.has_order(stores, needs_order) => Value::Run(self.drawn_whole(stores)?),
            Value::Run(run) if run.is_one => return Ok(lot),
            things => self.writer.values.contents(things)?,
        };
        Ok(Lot { things: self.writer.keep(things), from: lot.from })
    }

    fn has_order(&self, stores: &Stores, needs_order: bool) -> bool {
        self.ground.is_ordered(stores) && (needs_order || !self.ground.is_lazy(stores))
    }

    /// Runs `body` for each copy of a lot that has been laid out. What was picked out of a store goes in its order.
    pub(super) fn for_each_copy(&mut self, lot: &Lot, needs_order: bool, body: EachThing<'a, '_>) -> Lowering<()> {
        let is_picked_out = match &lot.things {
            Value::Run(run) => return self.for_each_in_run(run.clone(), body),
            Value::Pile(pile) => !pile.stores.is_empty(),
            Value::Packed(pile) => !pile.stores.is_empty(),
            _ => false,
        };
        if !is_picked_out || !self.has_order(&lot.from, needs_order) {
            let place = self.writer.values.terms.number(PAST_THE_TOP);
            return self.for_each_sort(&lot.things, &mut |this, thing, copies| {
                this.times(copies, |this| body(this, Placed { thing, place }))
            });
        }
        let whole = self.drawn_whole(&lot.from)?;
        let whole = self.writer.keep_run(whole);
        self.for_each_in_run(whole.clone(), |this, placed| {
            let values = &mut this.writer.values;
            let from_here = values.copies_among(&placed.thing, &Value::Run(Run { low: placed.place, ..whole }))?;
            let picked = values.copies_among(&placed.thing, &lot.things)?;
            let is_picked = values.calculator().at_most(from_here, picked);
            this.when(is_picked, |this| body(this, placed))
        })
    }

    pub(super) fn shuffle(&mut self, stores: &Stores) -> Lowering<()> {
        self.writer.restock(StoreChange::Shuffle, stores, Term::ZERO, Term::ZERO);
        for &(store, is_it) in stores {
            if self.ground.schema.stores[store].order.as_ref().is_some_and(|order| !order.is_lazy) {
                let whole = self.writer.values.calculator().run(&Value::Store(vec![(store, Term::TRUE)]))?;
                self.when(is_it, |this| this.draw(&whole))?;
            }
        }
        Ok(())
    }

    pub(super) fn turn_over(&mut self, things: &Expr, facing: Facing) -> Lowering<()> {
        let (things, pile) = things.things_in_pile().map_or((things, None), |(things, pile)| (things, Some(pile)));
        for (lot, is_there) in self.writer.values.lots(things, pile)? {
            self.when(is_there, |this| this.mark_each(lot, StoreChange::Turn, facing as i64))?;
        }
        Ok(())
    }

    /// Turns or shows each thing where it lies.
    fn mark_each(&mut self, lot: Lot, change: StoreChange, manner: i64) -> Lowering<()> {
        if !matches!(lot.things, Value::Run(_)) {
            self.drawn_whole(&lot.from)?;
        }
        let (lot, manner) = (self.laid_out(lot, true)?, self.writer.values.terms.number(manner));
        self.for_each_copy(&lot, true, &mut |this, Placed { thing, place }| {
            let word = this.writer.values.calculator().id_in(&thing, &lot.from)?;
            this.writer.restock_at(change, &lot.from, word, place, manner);
            Ok(())
        })
    }

    /// A thing in a pile that is in order stays known for as long as it lies there. Of any other it is one look.
    pub(super) fn show_things(&mut self, things: &Expr, viewers: &Expr) -> Lowering<()> {
        let (things, viewers) = (self.writer.values.things(things)?, self.writer.values.evaluate(viewers)?);
        let loose = vec![(Lot { things: things.clone(), from: Vec::new() }, Term::TRUE)];
        let lots = self.writer.values.lots_of(things, Term::TRUE).unwrap_or(loose);
        for (viewer, is_shown) in self.writer.values.calculator().cases(&viewers)? {
            if viewer > self.ground.words.nobody {
                return ill_typed();
            }
            for (lot, is_there) in lots.iter().filter(|_| viewer != self.ground.words.nobody).collect::<Vec<_>>() {
                let is_shown = self.writer.values.terms.both(is_shown, *is_there);
                self.when(is_shown, |this| match this.ground.is_ordered(&lot.from) {
                    true => this.mark_each(lot.clone(), StoreChange::Show, viewer.into()),
                    false => this.give_a_look(lot, Player(viewer)),
                })?;
            }
        }
        Ok(())
    }

    fn give_a_look(&mut self, lot: &Lot, viewer: Player) -> Lowering<()> {
        if !self.writer.values.is_plain {
            return Ok(());
        }
        let all: Stores = (0..self.ground.schema.stores.len()).map(|store| (store, Term::TRUE)).collect();
        self.for_each_copy(lot, false, &mut |this, Placed { thing, .. }| {
            let word = this.writer.values.calculator().id_in(&thing, &all)?;
            let named =
                lot.from.iter().map(|&(store, is_it)| (Some(this.ground.schema.stores[store].name.clone()), is_it));
            let is_none = this.writer.values.terms.equals(word, this.ground.words.nobody.into());
            for (store, is_it) in named.chain(lot.from.is_empty().then_some((None, Term::TRUE))).collect::<Vec<_>>() {
                let is_shown = this.writer.values.terms.select_truth(is_none, Term::FALSE, is_it);
                this.when(is_shown, |this| {
                    this.writer.trace(Traced::ShownThing(store, viewer), Term::NO_CELLS, word);
                    Ok(())
                })?;
            }
            Ok(())
        })
    }
}
