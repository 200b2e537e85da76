//! Piles: what a store holds, some of that, or a list of cards. Each copy in one counts.

use super::Evaluator;
use super::value::{Case, Pile, Run, Stores, Value};
use crate::ir::Term;
use crate::lower::ground::MAX_COUNT;
use crate::lower::halt::{Lowering, ill_typed};
use language::check::Sort;
use language::check::tree::{Binder, Infix};
use language::edition::Change;
use machine::program::{Arithmetic, ListQuestion};
use model::NameKind;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Value {
    /// Whether it was picked out of its `own` store, and that is the one of another pile.
    pub fn is_part_of(&self, own: &[Case<usize>], other: &[Case<usize>]) -> bool {
        matches!(self, Self::Pile(_) | Self::Packed(_) | Self::Run(_)) && !own.is_empty() && own == other
    }

    /// Whether it is a store or a pile, or a list that holds one.
    pub fn is_from_stores(&self) -> bool {
        match self {
            Self::List(items) => items.iter().any(|item| item.0.is_from_stores()),
            _ => matches!(self, Self::Store(_) | Self::Pile(_) | Self::Packed(_) | Self::Run(_)),
        }
    }
}

/// Whether two piles are from different stores, so that no copy can be in both.
pub fn are_apart(a: &[Case<usize>], b: &[Case<usize>]) -> bool {
    !a.is_empty() && !b.is_empty() && a.iter().all(|one| b.iter().all(|other| one.0 != other.0))
}

/// Where `a and b` or `a or b` comes from.
pub fn joined_stores(infix: Infix, a: &Stores, b: &Stores) -> Stores {
    match infix {
        _ if a.is_empty() => b.clone(),
        Infix::Or if !b.is_empty() && a != b => a.iter().chain(b).map(|&(store, _)| (store, Term::TRUE)).collect(),
        _ => a.clone(),
    }
}

impl Evaluator<'_> {
    pub fn keeps_copies(&self) -> bool {
        self.book.edition.has(Change::PilesKeepCopies)
    }

    /// A value as a pile, if it can hold copies. Of the words in a list, only tokens come in copies.
    pub fn pile(&mut self, value: &Value) -> Lowering<Option<Pile>> {
        let is_list = matches!(value, Value::List(_)) && value.is_words();
        if !self.keeps_copies() || !(is_list || value.is_from_stores()) {
            return Ok(None);
        }
        let pile = self.calculator().counted(value)?;
        let has_copies = |&(word, count): &(u16, Term)| {
            self.ground.words.sort(word) == Sort::Token && self.terms.interval(count).high > 1
        };
        Ok((value.is_from_stores() || pile.counts.iter().any(has_copies)).then_some(pile))
    }

    /// What a store is declared to hold, each as often as it is listed.
    pub(super) fn faces(&mut self, store: &Value) -> Lowering<Value> {
        let Value::Store(stores) = store else { return ill_typed() };
        let (book, ground) = (self.book, self.ground);
        let listed = self.by_case(stores.clone(), |this, store| {
            let name = book.names_of(NameKind::Store).take_while(|name| ground.slots[name] <= store).last();
            let listed = name.and_then(|name| book.declarations[&name].values.as_ref());
            listed.map_or_else(ill_typed, |listed| this.as_player(0, |this| this.evaluate(listed)))
        });
        listed?.map_or_else(ill_typed, Ok)
    }

    /// How often one word or number is among some things.
    pub fn copies_among(&mut self, one: &Value, things: &Value) -> Lowering<Term> {
        match (one, things) {
            (Value::Word(word), Value::Packed(pile)) => Ok(self.calculator().copies_in(&pile.digits, word.id)),
            (_, Value::Run(run)) => {
                let id = self.calculator().id_in(one, &run.stores)?;
                Ok(self.calculator().ask(run, ListQuestion::Copies, id))
            }
            (_, Value::List(items)) => items.iter().try_fold(Term::ZERO, |sum, (item, is_there)| {
                let copies = self.copies_among(one, item)?;
                let copies = self.terms.select(*is_there, copies, Term::ZERO);
                Ok(self.terms.plus(sum, copies))
            }),
            (_, Value::Store(_)) => self.count_in(one, things),
            (_, Value::Pile(pile)) => pile.counts.iter().try_fold(Term::ZERO, |others, &(word, count)| {
                let word = self.calculator().word(word);
                let is_it = self.is_among(one, &word)?;
                Ok(self.terms.select(is_it, count, others))
            }),
            _ => self.is_among(one, things),
        }
    }

    /// How often each of some words or numbers is among some things. It is `None` where none can be there twice.
    pub fn copies_of_each(&mut self, each: &[Value], things: &Value) -> Lowering<Option<Vec<Term>>> {
        let may_repeat = matches!(things, Value::Store(_))
            || (self.keeps_copies() && (matches!(things, Value::List(_)) || things.is_from_stores()));
        if !may_repeat {
            return Ok(None);
        }
        let is_words = each.iter().all(|one| matches!(one, Value::Word(_)));
        let counts: FxHashMap<u16, Term> = if is_words {
            self.calculator().counted(things)?.counts.into_iter().collect()
        } else {
            FxHashMap::default()
        };
        let copies = each.iter().map(|one| match one {
            Value::Word(word) if is_words => Ok(counts.get(&word.among[0]).copied().unwrap_or(Term::ONE)),
            Value::Mark(_) => Ok(Term::ONE),
            _ => self.copies_among(one, things),
        });
        let copies: Vec<Term> = copies.collect::<Lowering<_>>()?;
        Ok(copies.iter().any(|&count| self.terms.interval(count).high > 1).then_some(copies))
    }

    /// The copies that pass a binder's `where`.
    pub fn passing(&mut self, pile: Pile, binder: &Binder) -> Lowering<Pile> {
        let mut counts = Vec::new();
        for (word, count) in pile.counts {
            let item = self.calculator().word(word);
            let passes = self.with_local(binder.local, item, |this| this.optional_condition(&binder.filter))?;
            // A condition that can fail is worked out only for what is there.
            let is_there = if self.terms.is_costly(passes) { self.terms.less(Term::ZERO, count) } else { Term::TRUE };
            let passes = self.terms.both(is_there, passes);
            counts.push((word, self.terms.select(passes, count, Term::ZERO)));
        }
        counts.retain(|&(_, count)| count != Term::ZERO);
        Ok(Pile { counts, ..pile })
    }

    /// `and` and `except` keep or drop every copy of a word, but a part of the same store goes copy for copy. `or` counts
    /// once the copies that are in both.
    pub(super) fn join_piles(&mut self, infix: Infix, a: &Value, b: &Value) -> Lowering<Option<Value>> {
        if !self.keeps_copies() && !a.is_from_stores() && !b.is_from_stores() {
            return Ok(None);
        }
        if let Some(pile) = self.join_packed(infix, a, b) {
            return Ok(Some(pile));
        }
        let is_pile = |value: &Value| value.is_from_stores() || value.is_words();
        let (ours, theirs) = (self.pile(a)?, self.pile(b)?);
        let (pile, test) = match (infix, ours, theirs) {
            (_, None, None) => return Ok(None),
            (Infix::Or, ..) if is_pile(a) && is_pile(b) => {
                let (a, b) = (self.calculator().counted(a)?, self.calculator().counted(b)?);
                let operation = if are_apart(&a.stores, &b.stores) { Arithmetic::Plus } else { Arithmetic::Max };
                let stores = joined_stores(infix, &a.stores, &b.stores);
                return Ok(Some(
                    self.calculator().paired(&a, &b, stores, |this, a, b| this.terms.arithmetic(operation, a, b)),
                ));
            }
            (Infix::And, Some(a), Some(b)) => {
                let stores = joined_stores(infix, &a.stores, &b.stores);
                return Ok(Some(
                    self.calculator().paired(&a, &b, stores, |this, a, b| this.terms.arithmetic(Arithmetic::Min, a, b)),
                ));
            }
            (Infix::Except, Some(whole), Some(part)) if b.is_part_of(&part.stores, &whole.stores) => {
                return Ok(Some(self.calculator().paired(&whole, &part, whole.stores.clone(), |this, a, b| {
                    let left = this.terms.arithmetic(Arithmetic::Minus, a, b);
                    this.terms.arithmetic(Arithmetic::Max, left, Term::ZERO)
                })));
            }
            (Infix::And | Infix::Except, Some(pile), _) => (pile, b),
            (Infix::And, None, Some(pile)) => (pile, a),
            (Infix::Except, None, _) if a.is_words() => (self.calculator().counted(a)?, b),
            _ => return Ok(None),
        };
        let words: FxHashMap<u16, Term> =
            if is_pile(test) { self.calculator().cases(test)? } else { Vec::new() }.into_iter().collect();
        let mut counts = Vec::new();
        for (word, count) in pile.counts {
            let is_among = match self.calculator().word(word) {
                number if !is_pile(test) => self.is_among(&number, test)?,
                _ => words.get(&word).copied().unwrap_or(Term::FALSE),
            };
            let (inside, outside) = if infix == Infix::And { (count, Term::ZERO) } else { (Term::ZERO, count) };
            counts.push((word, self.terms.select(is_among, inside, outside)));
        }
        counts.retain(|&(_, count)| count != Term::ZERO);
        Ok(Some(Value::Pile(Pile { counts, ..pile })))
    }

    /// `if condition then a else b`, where either holds copies.
    pub(super) fn merge_piles(&mut self, condition: Term, a: &Value, b: &Value) -> Lowering<Option<Value>> {
        if matches!((a, b), (Value::Store(_), Value::Store(_))) {
            return Ok(None);
        } else if let Some(pile) = self.merge_runs(condition, a, b).or_else(|| self.merge_packed(condition, a, b)) {
            return Ok(Some(pile));
        } else if self.pile(a)?.is_none() && self.pile(b)?.is_none() {
            return Ok(None);
        }
        let (a, b) = (self.calculator().counted(a)?, self.calculator().counted(b)?);
        let stores = self.either_store(condition, &a.stores, &b.stores);
        Ok(Some(self.calculator().paired(&a, &b, stores, |this, a, b| this.terms.select(condition, a, b))))
    }

    fn merge_runs(&mut self, condition: Term, a: &Value, b: &Value) -> Option<Value> {
        let (a, b) = (self.calculator().run(a).ok()?, self.calculator().run(b).ok()?);
        (a.list == b.list && a.side == b.side).then_some(())?;
        let pairs = [(a.offset, b.offset), (a.low, b.low), (a.high, b.high)];
        let [offset, low, high] = pairs.map(|(a, b)| self.terms.select(condition, a, b));
        let stores = self.either_store(condition, &a.stores, &b.stores);
        Some(Value::Run(Run { stores, offset, low, high, is_one: a.is_one && b.is_one, ..a }))
    }

    pub(super) fn either_store(&mut self, condition: Term, a: &Stores, b: &Stores) -> Stores {
        if a == b {
            return a.clone();
        }
        let failed = self.terms.not(condition);
        [self.calculator().only_if(condition, a), self.calculator().only_if(failed, b)].concat()
    }

    /// Every word that some things can be; `None` where they are numbers that come from no store.
    pub fn words_among(&mut self, things: &Value) -> Option<Rc<[u16]>> {
        Some(match things {
            Value::Store(stores) | Value::Run(Run { stores, .. }) => self.calculator().words_in(stores),
            Value::Packed(pile) => pile.words.clone(),
            Value::Pile(pile) => pile.counts.iter().map(|&(word, _)| word).collect(),
            Value::Word(word) => word.among.clone(),
            Value::List(items) => {
                items.iter().map(|item| self.words_among(&item.0)).collect::<Option<Vec<_>>>()?.concat().into()
            }
            _ => return None,
        })
    }

    /// `3 * coin`
    pub(super) fn multiplied(&mut self, times: &Value, things: &Value) -> Lowering<Value> {
        let (times, mut pile) = (self.number(times)?, self.calculator().counted(things)?);
        let times = self.terms.clamp(times, 0, MAX_COUNT);
        pile.counts.iter_mut().for_each(|(_, count)| *count = self.terms.arithmetic(Arithmetic::Times, *count, times));
        Ok(Value::Pile(Pile { stores: Vec::new(), ..pile }))
    }

    /// What a store holds now, in no order. Any other value is as it is.
    pub fn contents(&mut self, things: &Value) -> Lowering<Value> {
        Ok(match things {
            Value::Store(_) if let Some(parts) = self.packed_parts(things) => self.calculator().packed_value(parts),
            Value::Store(_) => Value::Pile(self.calculator().counted(things)?),
            Value::List(items) if things.is_from_stores() => Value::List(
                items.iter().map(|(item, is_there)| Ok((self.contents(item)?, *is_there))).collect::<Lowering<_>>()?,
            ),
            _ => things.clone(),
        })
    }
}
