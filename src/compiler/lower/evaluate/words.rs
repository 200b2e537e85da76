//! Words as values: each that a value can be, with the condition under which it is.

use super::Evaluator;
use super::value::{Case, Value, WordValue};
use crate::ir::Term;
use crate::lower::ground::Origin;
use crate::lower::halt::{Lowering, ill_typed};
use language::check::Sort;
use model::board::Way;
use rustc_hash::FxHashMap;

impl Evaluator<'_> {
    /// A number that a store holds is a word there, and a number everywhere else.
    pub fn word(&mut self, word: u16) -> Value {
        if let Origin::Number(number) = self.ground.words.origin(word) {
            return Value::Number(self.terms.number(number));
        }
        Value::Word(WordValue { id: self.terms.number(word.into()), among: [word].into() })
    }

    pub(super) fn word_from(&mut self, origin: Origin) -> Value {
        self.word(self.ground.words.from(origin))
    }

    pub fn word_list(&mut self, words: impl IntoIterator<Item = u16>) -> Value {
        Value::list(words.into_iter().map(|word| self.word(word)))
    }

    /// The sort of a lone word.
    pub(super) fn sort_of(&self, value: &Value) -> Option<Sort> {
        if let Value::Word(word) = value { Some(self.ground.words.sort(word.among[0])) } else { None }
    }

    pub(super) fn cases_as_list(&mut self, mut cases: Vec<Case<u16>>) -> Value {
        cases.retain(|&(_, is_there)| is_there != Term::FALSE);
        Value::List(cases.into_iter().map(|(word, is_there)| (self.word(word), is_there)).collect())
    }

    /// Each word that a word, a list or a store can hold, once.
    pub fn cases(&mut self, value: &Value) -> Lowering<Vec<Case<u16>>> {
        let mut found: Vec<Case<u16>> = Vec::new();
        match value {
            Value::Word(WordValue { among, .. }) if among.len() == 1 => found.push((among[0], Term::TRUE)),
            Value::Word(word) => {
                found.extend(word.among.iter().map(|&case| (case, self.terms.equals(word.id, case.into()))))
            }
            Value::Store(stores) => {
                for (token, _) in &self.ground.schema.stores[stores[0].0].tokens {
                    let count = self.stored(stores, token.0);
                    found.push((token.0, self.terms.less(Term::ZERO, count)));
                }
            }
            Value::Pile(pile) => found = self.present(pile),
            Value::List(items) => {
                let mut places = FxHashMap::default();
                for (item, is_there) in items {
                    for (word, is_it) in self.cases(item)? {
                        let place = *places.entry(word).or_insert(found.len());
                        if place == found.len() {
                            found.push((word, Term::FALSE));
                        }
                        let here = self.terms.both(*is_there, is_it);
                        found[place].1 = self.terms.either(found[place].1, here);
                    }
                }
            }
            _ => return ill_typed(),
        }
        self.work.steps += found.len();
        found.retain(|case| case.1 != Term::FALSE);
        Ok(found)
    }

    /// The cases of a value that holds only words of these sorts.
    pub fn cases_of(&mut self, value: &Value, sorts: &[Sort]) -> Lowering<Vec<Case<u16>>> {
        let cases = self.cases(value)?;
        if cases.iter().all(|&(word, _)| sorts.contains(&self.ground.words.sort(word))) {
            Ok(cases)
        } else {
            ill_typed()
        }
    }

    pub(super) fn way_cases(&mut self, value: &Value) -> Lowering<Vec<Case<Way>>> {
        let as_way = |(word, is_it)| match self.ground.words.origin(word) {
            Origin::Way(way) => Ok((way, is_it)),
            _ => ill_typed(),
        };
        self.cases(value)?.into_iter().map(as_way).collect()
    }

    /// The cases of one player. `nobody` is allowed, and is left out.
    pub fn player_cases(&mut self, value: &Value) -> Lowering<Vec<Case<u16>>> {
        if !self.is_player(value) {
            return ill_typed();
        }
        let mut cases = self.cases(value)?;
        cases.retain(|case| case.0 != self.ground.words.nobody);
        Ok(cases)
    }

    pub fn is_player(&self, value: &Value) -> bool {
        matches!(value, Value::Word(word) if word.among.iter().all(|&word| word <= self.ground.words.nobody))
    }

    /// One value from a value for each case. The last stands in where no condition holds.
    pub(super) fn by_case<T>(
        &mut self,
        cases: Vec<Case<T>>,
        mut value: impl FnMut(&mut Self, T) -> Lowering<Value>,
    ) -> Lowering<Option<Value>> {
        let mut merged = None;
        for (case, condition) in cases.into_iter().rev() {
            let this = value(self, case)?;
            merged = Some(match merged {
                Some(others) => self.merge(condition, this, others)?,
                None => this,
            });
        }
        Ok(merged)
    }
}
