//! Reads the counts of tags on pieces, marks on cells and tokens in stores.

use super::Evaluator;
use super::value::{Case, Value};
use crate::ir::Term;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::Sort;
use language::check::tree::Expr;
use machine::program::{Arithmetic, Counter};

/// What a count counts, once it is known which.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Tag(u16),
    /// By its place in the schema.
    Mark(usize),
    Token(u16),
}

impl<'a> Evaluator<'a> {
    /// My mark of this name, or the one that all share.
    pub(super) fn mark_of(&self, word: u16) -> usize {
        let first = self.ground.slot_of(word);
        first + self.ground.schema.marks[first].owner.map_or(0, |_| usize::from(self.scope.me))
    }

    pub(super) fn marked(&mut self, mark: usize) -> Term {
        self.holding(Item::Mark(mark), true)
    }

    pub(super) fn marked_by_case(&mut self, marks: &[Case<usize>]) -> Term {
        let mut later = None;
        for &(mark, is_it) in marks.iter().rev() {
            let marked = self.marked(mark);
            later = Some(later.map_or(marked, |later| self.terms.select(is_it, marked, later)));
        }
        later.unwrap_or(Term::NO_CELLS)
    }

    pub(super) fn tagged(&mut self, tag: u16) -> Term {
        self.holding(Item::Tag(tag), true)
    }

    /// The cells whose count is above zero.
    pub fn holding(&mut self, item: Item, is_masked: bool) -> Term {
        self.planes(item, is_masked).into_iter().fold(Term::NO_CELLS, |all, plane| self.terms.union(all, plane))
    }

    pub fn counter(&self, item: Item) -> &'a Counter {
        match item {
            Item::Mark(mark) => &self.ground.schema.marks[mark],
            Item::Tag(word) | Item::Token(word) => &self.ground.schema.tags[self.ground.slot_of(word)],
        }
    }

    /// If `is_masked`, they are as `without` leaves them.
    fn planes(&mut self, item: Item, is_masked: bool) -> Vec<Term> {
        let masks = self.scope.masks.iter().filter(|mask| matches!(item, Item::Tag(tag) if mask.tags.contains(&tag)));
        let masked = masks.filter(|_| is_masked).fold(Term::NO_CELLS, |all, mask| self.terms.union(all, mask.pieces));
        let planes = self.counter(item).planes.iter().map(|&plane| {
            let mut plane = self.calculator().global(plane);
            if let (Item::Tag(tag), true) = (item, is_masked) {
                plane = self.less_withouts(tag, plane);
            }
            self.terms.difference(plane, masked)
        });
        planes.collect()
    }

    /// Each thing that `item` can be, in this holder.
    pub fn items(&mut self, item: &Value, holder: &Value) -> Lowering<Vec<Case<Item>>> {
        self.ground.need_position()?;
        let is_store = matches!(holder, Value::Store(_));
        if !is_store || matches!(item, Value::Mark(_)) {
            self.set(holder)?;
        }
        if let Value::Mark(marks) = item {
            return Ok(marks.iter().map(|&(mark, is_it)| (Item::Mark(mark), is_it)).collect());
        }
        if let (Value::Store(stores), false) = (holder, item.is_words() || item.is_from_stores()) {
            return self.numbers_among(stores, item);
        }
        let mut items = Vec::new();
        for (word, is_it) in self.calculator().cases(item)? {
            let item = match self.ground.words.sort(word) {
                _ if is_store => Item::Token(word),
                Sort::Nobody => continue,
                Sort::Tag => Item::Tag(word),
                Sort::Mark => Item::Mark(self.mark_of(word)),
                _ => return ill_typed(),
            };
            items.push((item, is_it));
        }
        Ok(items)
    }

    /// Of the numbers that a store can hold, those that are among some.
    fn numbers_among(&mut self, stores: &[Case<usize>], numbers: &Value) -> Lowering<Vec<Case<Item>>> {
        let mut items = Vec::new();
        for &token in self.calculator().words_in(stores).iter() {
            let number = self.calculator().word(token);
            items.push((Item::Token(token), self.is_among(&number, numbers)?));
        }
        items.retain(|&(_, is_among)| is_among != Term::FALSE);
        Ok(items)
    }

    /// What `must use up` counts: a number, the sum of a store's numbers, or else the number of its tokens.
    pub fn amount(&mut self, expr: &Expr) -> Lowering<Term> {
        let value = self.evaluate(expr)?;
        let Value::Store(stores) = &value else { return self.number(&value) };
        if self.calculator().is_packed(&value) {
            return self.count(&value);
        }
        let mut sum = Term::ZERO;
        for &token in self.calculator().words_in(stores).iter() {
            let worth = if let Value::Number(number) = self.calculator().word(token) { number } else { Term::ONE };
            let count = self.calculator().stored(stores, token);
            let part = self.terms.arithmetic(Arithmetic::Times, count, worth);
            sum = self.terms.plus(sum, part);
        }
        Ok(sum)
    }

    /// As [`Self::items`], for a change. Of a word that varies, a store takes the cases that it is declared to hold.
    pub fn items_to_change(&mut self, item: &Value, holder: &Value) -> Lowering<Vec<Case<Item>>> {
        let items = self.items(item, holder)?;
        let Value::Store(stores) = holder else { return Ok(items) };
        let stores: Vec<_> = self.ground.stores(stores).collect();
        if stores.is_empty() {
            return Ok(Vec::new());
        }
        if let (true, Value::Number(number)) = (items.is_empty(), item)
            && let Some(number) = self.terms.as_number(*number)
        {
            return refuse(None, format!("the store `{}` is not declared to hold {number}", stores[0].name));
        }
        let is_held = |&(item, _): &Case<Item>| {
            stores.iter().any(|store| matches!(item, Item::Token(token) if store.holds(token)))
        };
        let (held, others): (Vec<_>, Vec<_>) = items.into_iter().partition(is_held);
        match others.iter().find(|&&(_, is_it)| is_it == Term::TRUE || held.is_empty()) {
            Some(&(Item::Token(token), _)) => {
                let (store, token) = (&stores[0].name, self.ground.words.name(token));
                refuse(None, format!("the store `{store}` is not declared to hold `{token}`"))
            }
            _ => Ok(held),
        }
    }

    /// `ITEM of HOLDER`. For a set, it is the total.
    pub fn count_in(&mut self, item: &Value, holder: &Value) -> Lowering<Term> {
        if let (Value::Word(word), Value::Store(_)) = (item, holder)
            && let Some(parts) = self.packed_parts(holder)
        {
            return Ok(self.calculator().copies_in(&parts[0].digits, word.id));
        }
        let mut count = Term::ZERO;
        for (item, is_it) in self.items(item, holder)? {
            let this = self.count_of(item, holder, true)?;
            count = self.terms.select(is_it, this, count);
        }
        Ok(count)
    }

    /// `ITEMS of HOLDER`: their counts together.
    pub(super) fn sum_in(&mut self, items: &Value, holder: &Value) -> Lowering<Term> {
        if let Some((parts, listed)) =
            self.packed_parts(holder).and_then(|parts| Some((parts, self.calculator().parts(items)?)))
        {
            let mask = self.calculator().occupied_by(&listed);
            let those = self.calculator().masked(&parts[0], &mask);
            return Ok(self.calculator().size(&those));
        }
        let mut sum = Term::ZERO;
        for (item, is_listed) in self.items(items, holder)? {
            let count = self.count_of(item, holder, true)?;
            let count = self.terms.select(is_listed, count, Term::ZERO);
            sum = self.terms.plus(sum, count);
        }
        Ok(sum)
    }

    /// How many more of an item one holder could gain, or could lose.
    pub(super) fn room_for(&mut self, item: &Value, holder: &Value, is_up: bool) -> Lowering<Term> {
        let mut room = Term::ZERO;
        for (item, is_it) in self.items(item, holder)? {
            let (count, bound) = (self.count_of(item, holder, false)?, self.terms.number(self.bound_of(item, holder)));
            let this = if is_up { self.terms.arithmetic(Arithmetic::Minus, bound, count) } else { count };
            room = self.terms.select(is_it, this, room);
        }
        Ok(room)
    }

    /// The pieces that have a tag, or the cells that have a mark.
    pub(super) fn holders(&mut self, item: &Value) -> Lowering<Value> {
        let (mut all, mut are_pieces) = (Term::NO_CELLS, true);
        for (item, is_it) in self.items(item, &Value::Cells(Term::ALL_CELLS))? {
            let holding = self.holding(item, false);
            (all, are_pieces) = (self.terms.select(is_it, holding, all), are_pieces && matches!(item, Item::Tag(_)));
        }
        Ok(Value::set(all, are_pieces))
    }

    pub fn count_of(&mut self, item: Item, holder: &Value, is_masked: bool) -> Lowering<Term> {
        if let (Item::Token(token), Value::Store(stores)) = (item, holder) {
            return Ok(self.calculator().stored(stores, token));
        }
        let mut count = Term::ZERO;
        for plane in self.planes(item, is_masked).into_iter().rev() {
            let digit = if holder.is_single() {
                self.is_in(holder, plane, matches!(item, Item::Tag(_)))
            } else {
                let (holders, _) = self.set(holder)?;
                let holding = self.terms.intersection(holders, plane);
                self.terms.count(holding)
            };
            let doubled = self.terms.plus(count, count);
            count = self.terms.plus(doubled, digit);
        }
        Ok(count)
    }

    /// The most of an item that a holder can have.
    pub fn bound_of(&self, item: Item, holder: &Value) -> i64 {
        match holder {
            Value::Store(stores) => self.ground.stores(stores).next().map_or(0, |store| store.bound),
            _ => self.counter(item).bound,
        }
    }
}
