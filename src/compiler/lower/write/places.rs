//! `set`, `clear`, and `add` or `take` with a number: the statements that name a place to write to.

use super::{Loops, Writer, Writes};
use crate::ir::{Node, Statement, Term, Var};
use crate::lower::evaluate::counts::Item;
use crate::lower::evaluate::sheets::SheetBox;
use crate::lower::evaluate::value::{Case, Stores, Value};
use crate::lower::ground::MAX_COUNT;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::tree::{Expr, ExprKind, Prefix};
use language::check::{BuiltIn, Type};
use machine::program::{Arithmetic, Counter, Domain, Global, Numbers, StoreChange, Traced, Variable};
use model::board::{Bits, ones};
use model::{Lifetime, NameKind, Word};

enum WriteTarget {
    Variable(usize),
    NextPlayer,
    Count(Item, Value),
    /// The count in a store of whichever word this is.
    Copies(Value, Stores),
}

/// A new value, or an amount to add.
pub enum Change {
    To(Value),
    By(Term),
}

impl Writer<'_> {
    /// Each place that an expression can name; `None` if it is not the name of one.
    fn places(&mut self, expr: &Expr) -> Lowering<Option<Vec<Case<WriteTarget>>>> {
        let boxes = match &expr.kind {
            _ if self.book.sheet_named(expr).is_some() => Some(self.values.boxes(None, expr)?),
            ExprKind::Of { thing, holder } if self.book.sheet_named(holder).is_some() => {
                Some(self.values.boxes(Some(thing), holder)?)
            }
            _ => None,
        };
        if let Some(boxes) = boxes {
            let place = |(one, is_it): Case<SheetBox>| (WriteTarget::Variable(one.slot), self.keep_term(is_it));
            return Ok(Some(boxes.into_iter().map(place).collect()));
        }
        let (owners, inner) = match &expr.kind {
            ExprKind::State(name) if self.book.name(*name).kind == NameKind::Variable => {
                return Ok(Some(vec![(WriteTarget::Variable(self.values.slot_for_me(*name)), Term::TRUE)]));
            }
            ExprKind::BuiltIn(BuiltIn::NextPlayer, _) => return Ok(Some(vec![(WriteTarget::NextPlayer, Term::TRUE)])),
            ExprKind::Prefix(prefix @ (Prefix::My | Prefix::Enemy), inner) => {
                let owners = if *prefix == Prefix::My { vec![self.me()] } else { self.values.rivals() };
                (owners.into_iter().map(|player| (player, Term::TRUE)).collect(), inner)
            }
            ExprKind::Of { .. } if matches!(self.book.type_of(expr), Type::Store { .. }) => return Ok(None),
            ExprKind::Of { thing, holder } => {
                let holder = self.values.evaluate(holder)?;
                let holder = self.keep(holder);
                if !self.values.ground.is_player(&holder) {
                    let item = self.values.evaluate(thing)?;
                    let item = self.keep(item);
                    let items = self.values.items_to_change(&item, &holder)?.into_iter();
                    if let (Value::Word(_), Value::Store(stores), false) = (&item, &holder, self.values.is_plain)
                        && items.len() > 1
                    {
                        return Ok(Some(vec![(WriteTarget::Copies(item, stores.clone()), Term::TRUE)]));
                    }
                    return Ok(Some(
                        items.map(|(item, is_it)| (WriteTarget::Count(item, holder.clone()), is_it)).collect(),
                    ));
                }
                (self.values.calculator().player_cases(&holder)?, thing)
            }
            _ => return Ok(None),
        };
        let mut all = Vec::new();
        for (owner, is_owner) in owners {
            let Some(places) = self.as_player(owner, |this| this.places(inner))? else { return Ok(None) };
            all.extend(places.into_iter().map(|(place, is_it)| (place, self.values.terms.both(is_owner, is_it))));
        }
        Ok(Some(all))
    }

    pub fn write(&mut self, target: &Expr, change: Change) -> Lowering<()> {
        let Some(places) = self.places(target)? else { return ill_typed() };
        let change = match (places.as_slice(), change) {
            ([(WriteTarget::Variable(_) | WriteTarget::NextPlayer, _)], change) => change,
            (_, Change::To(value)) => Change::To(self.keep(value)),
            (_, Change::By(amount)) => Change::By(self.keep_term(amount)),
        };
        places.into_iter().try_for_each(|(place, is_it)| self.when(is_it, |this| this.write_place(place, &change)))
    }

    fn write_place(&mut self, place: WriteTarget, change: &Change) -> Lowering<()> {
        let schema = &self.ground.schema;
        let (global, domain) = match place {
            WriteTarget::Count(item, holder) => {
                let holder = if let Item::Tag(_) = item { self.values.pieces_on(&holder)? } else { holder };
                return self.for_each_single(&holder, &mut |this, holder| this.change_count(item, &holder, change));
            }
            WriteTarget::Copies(word, stores) => {
                let amount = if let Change::By(amount) = *change {
                    amount
                } else {
                    let old = self.values.count_in(&word, &Value::Store(stores.clone()))?;
                    let new = self.changed(old, change, 0, MAX_COUNT)?;
                    self.values.terms.arithmetic(Arithmetic::Minus, new, old)
                };
                return self.change_store(&stores, &word, amount);
            }
            WriteTarget::NextPlayer => {
                self.values.remarks.uses_next_player = true;
                schema.is_next_named.into_iter().for_each(|is_named| self.assign(Var(is_named.var), Term::TRUE));
                (schema.next_player, Domain::Words((0..self.ground.player_count()).map(Word).collect()))
            }
            WriteTarget::Variable(slot) if let Domain::Piece { .. } = schema.variables[slot].domain => {
                let Change::To(value) = change else { return ill_typed() };
                return self.hold(&schema.variables[slot], value);
            }
            WriteTarget::Variable(slot) if schema.variables[slot].numbers != Numbers::All => {
                return self.write_some_numbers(slot, change);
            }
            WriteTarget::Variable(slot) => (schema.variables[slot].at, schema.variables[slot].domain.clone()),
        };
        let old = self.values.calculator().global(global);
        let new = match (domain, change) {
            (Domain::Range(low, high), _) => self.changed(old, change, low, high)?,
            (Domain::Truth, Change::To(Value::Truth(truth))) => *truth,
            (Domain::Cell, Change::To(value)) => self.values.cell(value)?,
            (Domain::Words(words), Change::To(value @ Value::Word(word))) => {
                let allowed = self.values.calculator().word_list(words.iter().map(|word| word.0));
                match self.values.is_among(value, &allowed)? {
                    // What is no card has `nobody` for a face, and a loop over a pile meets each thing that it can hold.
                    Term::FALSE if *word.among == [self.ground.words.nobody] => old,
                    Term::FALSE => return refuse(None, "this is not among the values that the variable can hold"),
                    _ if word.among.iter().all(|&word| words.contains(&Word(word))) => word.id,
                    fits => self.values.terms.select(fits, word.id, old),
                }
            }
            _ => return ill_typed(),
        };
        self.assign(Var(global.var), new);
        Ok(())
    }

    /// To a box, or to a variable that holds only the numbers that it lists. That stays as it is if given another.
    fn write_some_numbers(&mut self, slot: usize, change: &Change) -> Lowering<()> {
        let Variable { at, domain: Domain::Range(low, high), ref numbers, .. } = self.ground.schema.variables[slot]
        else {
            return ill_typed();
        };
        let new = if let Numbers::Only(allowed) = numbers {
            let old = self.values.calculator().global(at);
            let new = self.changed(old, change, low, high)?;
            let terms = &mut self.values.terms;
            let fits = allowed.iter().fold(Term::FALSE, |any, &number| {
                let is_it = terms.equals(new, number);
                terms.either(any, is_it)
            });
            if fits == Term::FALSE {
                return refuse(None, "this is not among the values that the variable can hold");
            }
            terms.select(fits, new, old)
        } else {
            let (_, old) = self.values.read_box(slot);
            self.changed(old, change, low + 1, high)?
        };
        self.assign(Var(at.var), new);
        Ok(())
    }

    pub(super) fn changed(&mut self, old: Term, change: &Change, low: i64, high: i64) -> Lowering<Term> {
        let new = match change {
            Change::To(new) => self.values.number(new)?,
            Change::By(amount) => self.values.terms.plus(old, *amount),
        };
        Ok(self.values.terms.clamp(new, low, high))
    }

    /// Changes a store's count, or that of one piece or cell. A count that only goes to 1 can take a whole set.
    pub fn change_count(&mut self, item: Item, holder: &Value, change: &Change) -> Lowering<()> {
        if let (Item::Token(token), Value::Store(stores)) = (item, holder) {
            return self.change_token(token, stores, change);
        }
        let Counter { planes, bound, word, owner, .. } = self.values.counter(item);
        let (cell, what) = match item {
            Item::Mark(_) => (self.values.cells(holder)?, Traced::Marked(*word, *owner)),
            _ => (self.values.set(holder)?.0, Traced::Tagged(*word)),
        };
        if let (1, false, &Change::By(amount)) = (bound, self.values.is_plain, change)
            && let Some(amount) = self.values.terms.as_number(amount).filter(|&amount| amount != 0)
        {
            let plane = self.values.calculator().global(planes[0]);
            let terms = &mut self.values.terms;
            let new = if amount > 0 { terms.union(plane, cell) } else { terms.difference(plane, cell) };
            self.assign(Var(planes[0].var), new);
            return Ok(());
        }
        if let (false, &Change::By(amount)) = (self.values.is_plain, change)
            && let Some(amount @ (1 | -1)) = self.values.terms.as_number(amount)
        {
            self.count_by_one(planes, *bound, cell, amount > 0);
            return Ok(());
        }
        let new = self.new_count(item, &Value::Cell(cell), change, what)?;
        for (digit, &global) in (0..).zip(planes) {
            let plane = self.values.calculator().global(global);
            let terms = &mut self.values.terms;
            let digit = terms.number(digit);
            let is_set = terms.arithmetic(Arithmetic::Bit, new, digit);
            let (with, without) = (terms.union(plane, cell), terms.difference(plane, cell));
            let plane = terms.select(is_set, with, without);
            self.assign(Var(global.var), plane);
        }
        Ok(())
    }

    /// Carries from digit to digit, without ever reading the count as a number.
    fn count_by_one(&mut self, planes: &[Global], bound: i64, cell: Term, is_up: bool) {
        let digits: Vec<Term> = planes.iter().map(|&plane| self.values.calculator().global(plane)).collect();
        let terms = &mut self.values.terms;
        // No count is above the bound, so one that has all of its ones is at it.
        let at_limit = (0..).zip(&digits).fold(cell, |cells, (place, &digit)| match is_up {
            true if bound >> place & 1 == 1 => terms.intersection(cells, digit),
            true => cells,
            false => terms.difference(cells, digit),
        });
        let changing = terms.difference(cell, at_limit);
        let mut carry = self.keep_term(changing);
        for (plane, digit) in planes.iter().zip(digits) {
            let terms = &mut self.values.terms;
            let flipped = terms.exclusive_union(digit, carry);
            let onward = if is_up { terms.intersection(carry, digit) } else { terms.difference(carry, digit) };
            carry = self.keep_term(onward);
            self.assign(Var(plane.var), flipped);
        }
    }

    fn new_count(&mut self, item: Item, holder: &Value, change: &Change, what: Traced) -> Lowering<Term> {
        let old = self.values.count_of(item, holder, false)?;
        let new = self.changed(old, change, 0, self.values.bound_of(item, holder))?;
        let new = self.keep_term(new);
        let difference = self.values.terms.arithmetic(Arithmetic::Minus, new, old);
        self.trace(what, if let Value::Cell(cell) = holder { *cell } else { Term::NO_CELLS }, difference);
        Ok(new)
    }

    pub fn clear(&mut self, target: &Expr) -> Lowering<()> {
        if let Some(places) = self.places(target)? {
            return places.into_iter().try_for_each(|(place, is_it)| self.when(is_it, |this| this.clear_place(place)));
        }
        let value = self.values.evaluate(target)?;
        match value {
            Value::History(history) => {
                self.forget(history);
                return Ok(());
            }
            Value::Store(stores) | Value::Row(stores) => {
                return self.keep_cases(stores).into_iter().try_for_each(|(store, is_it)| {
                    self.when(is_it, |this| {
                        this.empty_store(store, StoreChange::Empty);
                        Ok(())
                    })
                });
            }
            _ => {}
        }
        for (item, is_it) in self.values.items(&value, &Value::Cells(Term::ALL_CELLS))? {
            self.when(is_it, |this| this.empty(item))?;
        }
        Ok(())
    }

    fn clear_place(&mut self, place: WriteTarget) -> Lowering<()> {
        let WriteTarget::Variable(slot) = place else {
            return self.write_place(place, &Change::To(Value::Number(Term::ZERO)));
        };
        self.ground.schema.variables[slot].parts().into_iter().for_each(|part| self.reset(part));
        Ok(())
    }

    /// The plain program goes cell by cell, to report each change.
    fn empty(&mut self, item: Item) -> Lowering<()> {
        let zero = Change::To(Value::Number(Term::ZERO));

        if self.values.is_plain {
            let holding = Value::Cells(self.values.holding(item, false));
            return self.for_each_single(&holding, &mut |this, cell| this.change_count(item, &cell, &zero));
        }
        self.values.counter(item).planes.iter().for_each(|&plane| self.reset(plane));
        Ok(())
    }

    pub fn add_to_history(&mut self, history: usize) -> Lowering<()> {
        let (var, correction) = (Var(self.ground.schema.histories[history].at.var), self.values.digest_correction()?);
        self.emit(Statement::Remember { history: history as u16, player: self.me(), correction, var });
        Ok(())
    }

    fn forget(&mut self, history: usize) {
        let var = Var(self.ground.schema.histories[history].at.var);
        self.emit(Statement::Forget { history: history as u16, var });
    }

    pub fn reset(&mut self, global: Global) {
        let (initial, width) = (&self.ground.schema.initial[global.register..], self.ground.board.width);
        let value = match self.values.terms.var_is_set(Var(global.var)) {
            true => Node::Cells(Bits::of(width, ones(&initial[..width]))),
            false => Node::Number(initial[0] as i64),
        };
        let value = self.values.terms.intern(value);
        self.assign(Var(global.var), value);
    }

    /// Puts back the starting value of everything that lasts this long, or less.
    pub fn expire(&mut self, lifetime: Lifetime) {
        let schema = &self.ground.schema;
        let ends = |own: Lifetime| own == lifetime || (lifetime == Lifetime::Game && own < lifetime);
        let counters = schema.tags.iter().chain(&schema.marks).filter(|counter| ends(counter.lifetime));
        let stores = (0..schema.stores.len()).filter(|&store| ends(schema.stores[store].lifetime));
        let variables = schema.variables.iter().filter(|variable| ends(variable.lifetime));
        counters.flat_map(|counter| &counter.planes).for_each(|&plane| self.reset(plane));
        stores.for_each(|store| self.empty_store(store, StoreChange::Expire));
        variables.flat_map(Variable::parts).for_each(|part| self.reset(part));
        let tags = schema.tags.iter().filter(|tag| ends(tag.lifetime) && lifetime < Lifetime::Game);
        tags.flat_map(|tag| &tag.planes).for_each(|&plane| self.expire_on_remains(plane));
        if lifetime == Lifetime::Game {
            (0..schema.histories.len()).for_each(|history| self.forget(history));
        }
    }
}
