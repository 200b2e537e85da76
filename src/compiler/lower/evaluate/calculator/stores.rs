//! Which store a value is, and what it holds or could hold.

use super::Calculator;
use crate::ir::Term;
use crate::lower::evaluate::value::{Case, Pile, Value};
use crate::lower::ground::{Ground, MAX_COUNT, Origin};
use crate::lower::halt::{Lowering, ill_typed};
use machine::program::{Arithmetic, Store, Tally};
use std::rc::Rc;

impl Ground {
    pub fn stores<'a>(&'a self, stores: &'a [Case<usize>]) -> impl Iterator<Item = &'a Store> + Clone {
        stores.iter().map(|&(store, _)| &self.schema.stores[store])
    }

    /// Whether it is sure to be a store that is in order.
    pub fn is_ordered(&self, stores: &[Case<usize>]) -> bool {
        !stores.is_empty() && self.stores(stores).all(|store| store.order.is_some())
    }

    /// Whether it may be one whose things stay undrawn.
    pub fn is_lazy(&self, stores: &[Case<usize>]) -> bool {
        self.stores(stores).flat_map(|store| &store.order).any(|order| order.is_lazy)
    }
}

impl Calculator<'_> {
    /// Every word that it can hold.
    pub fn words_in(&self, stores: &[Case<usize>]) -> Rc<[u16]> {
        let mut all = Vec::new();
        for (place, store) in self.ground.stores(stores).enumerate() {
            if self.ground.stores(&stores[..place]).all(|earlier| earlier.words != store.words) {
                let more =
                    store.words.iter().filter(|word| self.ground.stores(&stores[..place]).all(|it| !it.holds(word.0)));
                all.extend(more.map(|word| word.0));
            }
        }
        all.into()
    }

    /// A number for whichever store it is.
    pub fn by_store(
        &mut self,
        stores: &[Case<usize>],
        for_box: Term,
        mut number: impl FnMut(&mut Self, usize) -> Term,
    ) -> Term {
        stores.iter().rev().fold(for_box, |others, &(store, is_it)| {
            let own = number(self, store);
            self.terms.select(is_it, own, others)
        })
    }

    pub fn is_box(&mut self, stores: &[Case<usize>]) -> Term {
        let is_any = stores.iter().fold(Term::FALSE, |any, &(_, is_it)| self.terms.either(any, is_it));
        self.terms.not(is_any)
    }

    /// Whether a store is one of some others.
    pub fn is_one_of(&mut self, store: &[Case<usize>], others: &[Case<usize>]) -> Term {
        let pairs = store.iter().flat_map(|one| others.iter().map(move |other| (one, other)));
        pairs.filter(|(one, other)| one.0 == other.0).fold(Term::FALSE, |any, (one, other)| {
            let is_both = self.terms.both(one.1, other.1);
            self.terms.either(any, is_both)
        })
    }

    pub fn is_same_store(&mut self, one: &[Case<usize>], other: &[Case<usize>]) -> Term {
        match (one, other) {
            ([], store) | (store, []) => self.is_box(store),
            _ => self.is_one_of(one, other),
        }
    }

    /// The word by which a decision chooses it.
    pub fn word_of_store(&mut self, stores: &[Case<usize>]) -> Term {
        let nobody = self.terms.number(self.ground.words.nobody.into());
        self.by_store(stores, nobody, |this, store| {
            this.terms.number(this.ground.words.from(Origin::Store(store)).into())
        })
    }

    /// Each pile of a row once, in the order declared.
    pub fn row(&mut self, mut piles: Vec<Case<usize>>) -> Value {
        piles.sort_by_key(|&(store, _)| store);
        let merged = |alike: &[Case<usize>]| {
            (alike[0].0, alike.iter().fold(Term::FALSE, |any, it| self.terms.either(any, it.1)))
        };
        Value::Row(piles.chunk_by(|a, b| a.0 == b.0).map(merged).filter(|pile| pile.1 != Term::FALSE).collect())
    }

    pub fn stored(&mut self, stores: &[Case<usize>], token: u16) -> Term {
        self.by_store(stores, Term::ZERO, |this, store| {
            let store = &this.ground.schema.stores[store];
            match (store.tally, store.words.iter().position(|word| word.0 == token)) {
                (_, None) => Term::ZERO,
                (Tally::Counters(first), Some(place)) => this.global(first.after(place)),
                (Tally::Bits { .. }, _) => {
                    let (digits, token) = (this.digits_of(store.tally), this.terms.number(token.into()));
                    this.copies_in(&digits, token)
                }
            }
        })
    }

    /// The things of a shuffled store that chance has yet to draw.
    pub fn undrawn(&mut self, store: usize) -> Option<Value> {
        let declared = &self.ground.schema.stores[store];
        let (tally, words) = (declared.order.as_ref()?.undrawn?, declared.words.iter().map(|word| word.0));
        Some(match tally {
            Tally::Counters(first) => {
                let counts = words.enumerate().map(|(place, word)| (word, self.global(first.after(place)))).collect();
                Value::Pile(Pile { counts, stores: Vec::new() })
            }
            Tally::Bits { .. } => Value::Packed(self.tallied(declared, tally)),
        })
    }

    /// The word that a thing is in a store; `nobody` for a number that it cannot hold.
    pub fn id_in(&mut self, thing: &Value, stores: &[Case<usize>]) -> Lowering<Term> {
        let number = match *thing {
            Value::Word(ref word) => return Ok(word.id),
            Value::Number(number) => number,
            _ => return ill_typed(),
        };
        let mut id = self.terms.number(self.ground.words.nobody.into());
        for &word in self.words_in(stores).iter() {
            if let Origin::Number(own) = self.ground.words.origin(word) {
                let (is_it, word) = (self.terms.equals(number, own), self.terms.number(word.into()));
                id = self.terms.select(is_it, word, id);
            }
        }
        Ok(id)
    }

    /// Whether a store is declared to hold a thing. The box holds anything.
    pub fn can_hold(&mut self, stores: &[Case<usize>], thing: &Value) -> Lowering<Term> {
        let mut all = Term::TRUE;
        for case in stores {
            let store = &self.ground.schema.stores[case.0];
            let holds = match thing {
                Value::Word(word) => self.by_word(word, |word| store.holds(word).into()),
                _ => {
                    let id = self.id_in(thing, std::slice::from_ref(case))?;
                    let is_none = self.terms.equals(id, self.ground.words.nobody.into());
                    self.terms.not(is_none)
                }
            };
            let holds = self.terms.select_truth(case.1, holds, Term::TRUE);
            all = self.terms.both(all, holds);
        }
        Ok(all)
    }

    /// How many more copies a store that has some can take.
    pub fn room_in(&mut self, stores: &[Case<usize>], copies: Term) -> Term {
        let plenty = self.terms.number(MAX_COUNT);
        self.by_store(stores, plenty, |this, store| match &this.ground.schema.stores[store] {
            // It would be too crowded long before its bound.
            store if store.room() < store.bound as u64 || (store.order.is_some() && store.bound == MAX_COUNT) => plenty,
            store => {
                let bound = this.terms.number(store.bound);
                this.terms.arithmetic(Arithmetic::Minus, bound, copies)
            }
        })
    }
}
