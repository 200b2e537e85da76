//! What a table says of a card: its suit, its cost, how many copies it has.

use super::Evaluator;
use super::collections::are_numbers;
use super::value::{Pile, Value};
use crate::ir::Term;
use crate::lower::ground::{Ground, Origin};
use crate::lower::halt::{Lowering, ill_typed, refuse, refuse_with_hint};
use language::check::Sort;
use language::check::tables::{Column, Entry, Face, Holds, MAX_COPIES};
use language::check::tree::Expr;

impl Ground {
    /// A number, or the number of a word.
    fn number_for(&self, face: Face) -> i64 {
        match face {
            Face::Word(name) => self.words.from(Origin::Declared(name)).into(),
            Face::Way(way) => self.words.from(Origin::Way(way)).into(),
            Face::Number(number) => number,
        }
    }

    fn entry<'c>(&self, column: &'c Column, card: u16) -> Option<&'c Entry> {
        if let Origin::Declared(name) = self.words.origin(card) { column.entries.get(&name) } else { None }
    }

    fn cell(&self, column: &Column, card: u16) -> Vec<i64> {
        self.entry(column, card).iter().flat_map(|entry| &entry.values).map(|&face| self.number_for(face)).collect()
    }
}

impl Evaluator<'_> {
    /// A blank cell, like a token that is in no table, has 0, `false`, `nobody` or an empty list.
    pub(super) fn cell_of_table(&mut self, column: &Column, card: &Value) -> Lowering<Value> {
        let card = match card {
            Value::Word(card) => card,
            // A hook on `send` is given the numbers in stores too.
            Value::Number(_) => {
                let none = self.calculator().word_from(Origin::Nobody);
                return self.cell_of_table(column, &none);
            }
            _ => return ill_typed(),
        };
        let ground = self.ground;
        let cells: Vec<Vec<i64>> = card.among.iter().map(|&word| ground.cell(column, word)).collect();
        let mut look_up = |read: &dyn Fn(&[i64]) -> i64| {
            let first = cells.first().map_or(0, |cell| read(cell));
            if cells.iter().all(|cell| read(cell) == first) {
                return self.terms.number(first);
            }
            self.terms.by_word(card.id, card.among.iter().zip(&cells).map(|(&word, cell)| (word, read(cell))))
        };
        let first_or = |blank: i64| move |cell: &[i64]| cell.first().copied().unwrap_or(blank);
        Ok(match column.holds {
            Holds::Number => Value::Number(look_up(&first_or(0))),
            Holds::Copies => Value::Number(look_up(&first_or(1))),
            Holds::Truth => Value::Truth(look_up(&first_or(0))),
            Holds::Word => {
                let read = first_or(ground.words.nobody.into());
                let mut among = each_once(cells.iter().map(|cell| read(cell)));
                // The first says what sort of word it is.
                among.sort_by_key(|&word| word == ground.words.nobody);
                let id = look_up(&read);
                self.calculator().word_among(id, among.into())
            }
            Holds::Words => {
                let words = each_once(cells.iter().flatten().copied()).into_iter();
                let count =
                    |word: u16| move |cell: &[i64]| cell.iter().filter(|&&it| it == i64::from(word)).count() as i64;
                let counts = words.map(|word| (word, look_up(&count(word)))).collect();
                let pile = Value::Pile(Pile { counts, ..Pile::default() });
                let has_ways = column.entries.values().any(|it| matches!(it.values[..], [Face::Way(_), ..]));
                if has_ways { self.calculator().without_copies(&pile)? } else { pile }
            }
            Holds::Numbers => {
                let item = |place: usize| {
                    let number = look_up(&|cell| cell.get(place).copied().unwrap_or(0));
                    (Value::Number(number), look_up(&|cell| (place < cell.len()).into()))
                };
                Value::List((0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(item).collect())
            }
            Holds::Text => match *card.among {
                [only] => Value::Text(ground.entry(column, only).map_or("", |entry| &entry.text).into()),
                _ => {
                    let hint = "it is for players to read on the card; give rules a column of numbers or words";
                    return refuse_with_hint(None, "a column of text cannot be looked up in play", hint);
                }
            },
        })
    }

    /// Whether `item of holder` counts copies in a pile or a list, as in `wood of cost of card`.
    pub(super) fn is_counted_in_pile(&self, item: &Value, holder: &Value) -> bool {
        let is_pile = holder.is_words() || (holder.is_from_stores() && !matches!(holder, Value::Store(_)));
        is_pile && matches!(self.ground.sort_of(item), Some(Sort::Token | Sort::OptionValue))
    }

    pub(super) fn copies_in(&mut self, item: &Value, pile: &Value) -> Lowering<Value> {
        if let (Value::Word(word), Some(parts)) = (item, self.packed_parts(pile)) {
            let copies: Vec<Term> =
                parts.iter().map(|part| self.calculator().copies_in(&part.digits, word.id)).collect();
            return Ok(Value::Number(copies.into_iter().fold(Term::ZERO, |sum, more| self.terms.plus(sum, more))));
        }
        let (cases, counts) = (self.calculator().cases(item)?, self.calculator().counted(pile)?.counts);
        let count_of = |word: u16| counts.iter().find(|count| count.0 == word).map_or(Term::ZERO, |count| count.1);
        let copies = cases
            .into_iter()
            .fold(Term::ZERO, |others, (word, is_it)| self.terms.select(is_it, count_of(word), others));
        Ok(Value::Number(copies))
    }

    /// Each word or number once, however many copies there are.
    pub(super) fn kinds_of(&mut self, things: &Value) -> Lowering<Value> {
        let Value::List(items) = things else { return self.calculator().without_copies(things) };
        if !are_numbers(things) {
            return self.calculator().without_copies(things);
        }
        let mut kept = Vec::new();
        for (place, (number, is_there)) in items.iter().enumerate() {
            let is_repeated = self.is_among(number, &Value::List(items[..place].to_vec()))?;
            let is_first = self.terms.not(is_repeated);
            kept.push((number.clone(), self.terms.both(*is_there, is_first)));
        }
        Ok(Value::List(kept))
    }

    /// Each card as often as it has copies. A store must be able to hold one that has none.
    pub(super) fn all_copies(&mut self, cards: &[Expr], counts: &[Expr]) -> Lowering<Value> {
        let (mut all, least) = (Vec::new(), i64::from(!self.ground.has_position()));
        for (card, count) in cards.iter().zip(counts) {
            let (card, count) = (self.evaluate(card)?, self.evaluate_number(count)?);
            let Some(count) = self.terms.as_number(count) else {
                let hint = "a `redefine copies` may use numbers and options, but nothing that changes in play";
                return refuse_with_hint(None, "the number of copies must be known before the game starts", hint);
            };
            if count > MAX_COPIES - all.len() as i64 {
                return refuse(None, format!("a table holds at most {MAX_COPIES} cards, each copy counted"));
            }
            all.extend(std::iter::repeat_n((card, Term::TRUE), count.max(least) as usize));
        }
        Ok(Value::List(all))
    }
}

fn each_once(words: impl Iterator<Item = i64>) -> Vec<u16> {
    let mut seen = rustc_hash::FxHashSet::default();
    words.map(|word| word as u16).filter(|&word| seen.insert(word)).collect()
}
