//! Looks through the ways to complete a choice of several things, so that no pick is offered which leads nowhere.
//!
//! Only a choice with a condition on the whole has this code. It counts through the trials as an odometer does.

use super::picking::Choosing;
use super::{Loops, Writer, Writes};
use crate::ir::{Label, Node, Statement, Term, Var, VarKind};
use crate::lower::evaluate::selection::{Stock, Thing};
use crate::lower::halt::Lowering;
use machine::program::Arithmetic;

/// What a search finds out about one condition, together with those before it.
pub(super) struct Found {
    pub is_met: Var,
    /// Whether the picks meet it as they are.
    pub is_whole: Var,
    /// Kept as picks are: what is added to them in any trial that meets it.
    pub helpful: Vec<Var>,
}

impl Writer<'_> {
    /// If `wants_one`, it ends at the first trial that meets every condition.
    pub(super) fn search(&mut self, choosing: &Choosing, wants_one: bool) -> Lowering<Vec<Found>> {
        let Choosing { supply, picks, count, conditions, trial, .. } = choosing;
        let mut found = Vec::new();
        for _ in conditions {
            let [is_met, is_whole] = [(); 2].map(|()| self.temporary(VarKind::Changing, Term::FALSE));
            found.push(Found { is_met, is_whole, helpful: self.new_empty_picks(supply) });
        }
        let Some(last) = found.last() else { return Ok(found) };
        let mut added = Vec::new();
        for (&tried, &picked) in trial.iter().zip(picks) {
            let [now, before] = [tried, picked].map(|var| self.values.terms.var(var));
            self.assign(tried, before);
            added.push(match self.values.terms.is_set(now) {
                true => self.values.terms.difference(now, before),
                false => self.values.terms.arithmetic(Arithmetic::Minus, now, before),
            });
        }
        let counter = self.temporary(VarKind::Changing, *count);
        let size = self.values.terms.var(counter);
        self.looping(|this, exit| {
            let [next, advanced] = [(); 2].map(|()| this.code.label());
            this.emit(Statement::Tick);
            let (is_enough, is_bare) =
                (this.values.calculator().at_most(supply.least, size), this.values.terms.equal(size, *count));
            this.jump_unless(is_enough, next);
            let is_news = last.helpful.iter().zip(&added).fold(is_bare, |any, (&known, &more)| {
                let (old, new) = (this.values.terms.var(known), this.joined(known, more));
                let grows = this.grows(old, new);
                this.values.terms.either(any, grows)
            });
            this.jump_unless(if wants_one { Term::TRUE } else { is_news }, next);
            for (condition, found) in conditions.iter().zip(&found) {
                this.jump_unless(condition.holds, next);
                this.assign(found.is_met, Term::TRUE);
                let is_whole = this.joined(found.is_whole, is_bare);
                this.assign(found.is_whole, is_whole);
                for (&known, &more) in found.helpful.iter().zip(&added) {
                    let all = this.joined(known, more);
                    this.assign(known, all);
                }
            }
            this.code.statements.extend(wants_one.then_some(Statement::Goto(exit)));
            this.emit(Statement::Label(next));
            match &supply.stock {
                Stock::Things(things, _) => {
                    things.iter().try_for_each(|it| this.turn_wheel(choosing, it, counter, advanced))?
                }
                &Stock::Places { cells, .. } => this.turn_cells(choosing, cells, counter, advanced)?,
            }
            this.code.statements.extend([Statement::Goto(exit), Statement::Label(advanced)]);
            Ok(())
        })?;
        Ok(found)
    }

    fn joined(&mut self, known: Var, more: Term) -> Term {
        let (known, terms) = (self.values.terms.var(known), &mut self.values.terms);
        if terms.is_set(known) { terms.union(known, more) } else { terms.arithmetic(Arithmetic::BitOr, known, more) }
    }

    fn grows(&mut self, old: Term, new: Term) -> Term {
        let terms = &mut self.values.terms;
        if terms.is_set(old) {
            let more = terms.difference(new, old);
            return terms.any(more);
        }
        terms.less(old, new)
    }

    /// Adds a number of steps to a variable.
    fn step_by(&mut self, var: Var, steps: Term, length: i64) {
        let terms = &mut self.values.terms;
        let (old, length) = (terms.var(var), terms.number(length));
        let change = terms.arithmetic(Arithmetic::Times, steps, length);
        let new = terms.plus(old, change);
        self.assign(var, new);
    }

    /// Adds a copy of a thing to the trial and jumps, or else takes back all that were added.
    fn turn_wheel(&mut self, choosing: &Choosing, thing: &Thing, counter: Var, advanced: Label) -> Lowering<()> {
        let (tried, size) = (self.values.picked(thing, &choosing.trial), self.values.terms.var(counter));
        let is_there = self.values.terms.less(Term::ZERO, thing.copies);
        self.when(is_there, |this| {
            let (is_left, has_room) = (this.values.terms.less(tried, thing.copies), this.has_room(choosing, size));
            let can_add = this.values.terms.both(has_room, is_left);
            this.when_then(can_add, advanced, |this| {
                this.step_by(choosing.trial[thing.part], Term::ONE, thing.unit());
                this.step_by(counter, Term::ONE, 1);
                Ok(())
            })?;
            let picked = this.values.picked(thing, &choosing.picks);
            let added = this.values.terms.arithmetic(Arithmetic::Minus, tried, picked);
            let added = this.keep_term(added);
            this.step_by(choosing.trial[thing.part], added, -thing.unit());
            this.step_by(counter, added, -1);
            Ok(())
        })
    }

    /// The same for each cell in turn.
    fn turn_cells(&mut self, choosing: &Choosing, cells: Term, counter: Var, advanced: Label) -> Lowering<()> {
        let [picked, tried, size] =
            [choosing.picks[0], choosing.trial[0], counter].map(|var| self.values.terms.var(var));
        let free = self.values.terms.difference(cells, picked);
        let (rest_var, order) = (self.temporary(VarKind::Changing, free), self.reading_order());
        self.looping(|this, exit| {
            let rest = this.values.terms.var(rest_var);
            let (any, first) = (this.values.terms.any(rest), this.values.terms.intern(Node::First(rest, order)));
            this.jump_unless(any, exit);
            let (cell, has_room) = (this.keep_term(first), this.has_room(choosing, size));
            let terms = &mut this.values.terms;
            let (others, is_in, flipped) =
                (terms.difference(rest, cell), terms.meets(cell, tried), terms.exclusive_union(tried, cell));
            let can_add = terms.select_truth(is_in, Term::FALSE, has_room);
            this.assign(rest_var, others);
            let flip = |this: &mut Self, change| {
                this.assign(choosing.trial[0], flipped);
                this.step_by(counter, Term::ONE, change);
                Ok(())
            };
            this.when_then(can_add, advanced, |this| flip(this, 1))?;
            this.when(is_in, |this| flip(this, -1))
        })
    }
}
