//! Words as values: each that a value can be, with the condition under which it is.

use super::Calculator;
use crate::ir::{Term, Terms};
use crate::lower::evaluate::value::{Case, Value, WordValue};
use crate::lower::ground::{Ground, Origin};
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::Sort;
use model::board::Way;
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Ground {
    /// The sort of a lone word.
    pub fn sort_of(&self, value: &Value) -> Option<Sort> {
        if let Value::Word(word) = value { Some(self.words.sort(word.among[0])) } else { None }
    }

    pub fn is_player(&self, value: &Value) -> bool {
        matches!(value, Value::Word(word) if word.among.iter().all(|&word| word <= self.words.nobody))
    }

    /// Options, the board and declarations are settled before there is a position to look at.
    pub fn need_position(&self) -> Lowering<()> {
        match self.has_position() {
            true => Ok(()),
            false => refuse(None, "this depends on the position, but the game has not started yet"),
        }
    }
}

impl Calculator<'_> {
    pub fn only_if<T: Clone>(&mut self, condition: Term, cases: &[Case<T>]) -> Vec<Case<T>> {
        cases.iter().map(|(case, is_it)| (case.clone(), self.terms.both(condition, *is_it))).collect()
    }

    /// The list of words that are in either of two, each on a condition made from its conditions there.
    pub fn combine_cases(
        &mut self,
        a: &[Case<u16>],
        b: &[Case<u16>],
        join: impl Fn(&mut Terms, Term, Term) -> Term,
    ) -> Value {
        let in_a: FxHashMap<u16, Term> = a.iter().copied().collect();
        let in_b: FxHashMap<u16, Term> = b.iter().copied().collect();
        let words = a.iter().chain(b.iter().filter(|case| !in_a.contains_key(&case.0))).map(|case| case.0);
        let side = |cases: &FxHashMap<u16, Term>, word| cases.get(&word).copied().unwrap_or(Term::FALSE);
        let cases = words.map(|word| (word, join(self.terms, side(&in_a, word), side(&in_b, word)))).collect();
        self.cases_as_list(cases)
    }

    pub fn check_kind(&mut self, kind: &Value) -> Lowering<()> {
        let Value::Word(_) = kind else { return ill_typed() };
        self.cases_of(kind, &[Sort::Kind, Sort::Nobody]).map(drop)
    }

    /// A number that a store holds is a word there, and a number everywhere else.
    pub fn word(&mut self, word: u16) -> Value {
        match self.ground.words.origin(word) {
            Origin::Number(number) => Value::Number(self.terms.number(number)),
            Origin::Store(store) => Value::Store(vec![(store, Term::TRUE)]),
            _ => Value::Word(WordValue { id: self.terms.number(word.into()), among: [word].into() }),
        }
    }

    /// As [`Self::word`], for whichever of some words a term is. Among numbers, `nobody` is 0.
    pub fn word_among(&mut self, id: Term, among: Rc<[u16]>) -> Value {
        let (word, words) = (WordValue { id, among }, &self.ground.words);
        match words.origin(word.among[0]) {
            _ if word.among.len() == 1 => self.word(word.among[0]),
            Origin::Number(_) if word.among.iter().all(|&it| matches!(words.sort(it), Sort::Number | Sort::Nobody)) => {
                Value::Number(self.by_word(&word, |word| match words.origin(word) {
                    Origin::Number(number) => number,
                    _ => 0,
                }))
            }
            Origin::Store(_) => {
                let case = |&case: &u16| match words.origin(case) {
                    Origin::Store(store) => Some((store, self.terms.equals(id, case.into()))),
                    _ => None,
                };
                Value::Store(word.among.iter().filter_map(case).collect())
            }
            _ => Value::Word(word),
        }
    }

    /// A value that stands among words, as a face of a die may. There, a number that a store can hold is its word.
    pub fn among_words(&mut self, value: Value) -> Value {
        let Value::Number(number) = value else { return value };
        let word = self.terms.as_number(number).map(|number| self.ground.words.from(Origin::Number(number)));
        match word.filter(|&word| word != self.ground.words.nobody) {
            Some(word) => Value::Word(WordValue { id: self.terms.number(word.into()), among: [word].into() }),
            None => value,
        }
    }

    /// The numbers of a list that has words stand among those.
    pub fn list_of(&mut self, items: Vec<Value>) -> Value {
        let has_words = items.iter().any(|item| matches!(item, Value::Word(_)));
        Value::list(items.into_iter().map(|item| if has_words { self.among_words(item) } else { item }))
    }

    /// A number that depends on nothing but which word it is, as one look-up.
    pub fn by_word(&mut self, word: &WordValue, number: impl Fn(u16) -> i64) -> Term {
        match *word.among {
            [only] => self.terms.number(number(only)),
            _ => self.terms.by_word(word.id, word.among.iter().map(|&word| (word, number(word)))),
        }
    }

    pub fn word_from(&mut self, origin: Origin) -> Value {
        self.word(self.ground.words.from(origin))
    }

    pub fn word_list(&mut self, words: impl IntoIterator<Item = u16>) -> Value {
        Value::list(words.into_iter().map(|word| self.word(word)))
    }

    pub fn cases_as_list(&mut self, mut cases: Vec<Case<u16>>) -> Value {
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
            Value::Store(_) | Value::Packed(_) | Value::Run(_) if let Some(pile) = self.packed_store(value) => {
                let present = self.occupied(&pile);
                for &word in pile.words.iter() {
                    let id = self.terms.number(word.into());
                    found.push((word, self.has_word(&present, id)));
                }
            }
            Value::Store(_) | Value::Pile(_) | Value::Run(_) => {
                let pile = self.counted(value)?;
                found = self.present(&pile);
            }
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
        *self.steps += found.len();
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

    pub fn way_cases(&mut self, value: &Value) -> Lowering<Vec<Case<Way>>> {
        let as_way = |(word, is_it)| match self.ground.words.origin(word) {
            Origin::Way(way) => Ok((way, is_it)),
            _ => ill_typed(),
        };
        self.cases(value)?.into_iter().map(as_way).collect()
    }

    /// The cases of one player. `nobody` is allowed, and is left out.
    pub fn player_cases(&mut self, value: &Value) -> Lowering<Vec<Case<u16>>> {
        if !self.ground.is_player(value) {
            return ill_typed();
        }
        let mut cases = self.cases(value)?;
        cases.retain(|case| case.0 != self.ground.words.nobody);
        Ok(cases)
    }
}
