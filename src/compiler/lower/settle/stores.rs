//! Chooses how each store is kept: a number for each word, or bits where there are many; and a list if it is in order.

use super::layout::{StateLayout, salt};
use super::rows::pile_names;
use super::supply;
use crate::lower::evaluate::value::FEW_WORDS;
use crate::lower::ground::MAX_COUNT;
use crate::lower::halt::{Lowering, ill_typed, refuse};
use language::check::tree::{NameId, Verb};
use language::check::{Primitive, Sort};
use machine::program::{Global, Order, Secrecy, Store, Tally, list};
use model::{NameKind, Player, Word};

const MAX_LIST: u64 = 2000;
/// The room in a pile that is in order, where the rules set no limit to its things and it has few words.
const USUAL_LIST: u64 = 250;
/// A position that is written by hand may have more things than the rules make.
const SPARE_THINGS: u64 = 7;
const SPARE_DIGITS: u32 = 1;
/// With more numbers than this, the words of a store are put in the order declared, so that it can be kept as bits.
const MOST_COUNTERS: usize = 1024;
/// A loop over bits takes one at a time the stretches of words that rise, as `cards` and `[joker]` do in `cards or [joker]`.
const MOST_STRETCHES: usize = 4;

impl StateLayout<'_> {
    pub(super) fn plan_stores(&mut self) -> Lowering<()> {
        let (book, ground) = (self.values.book, self.values.ground);
        for name in book.names_of(NameKind::Store) {
            let declared = &book.declarations[&name];
            let words = declared.values.as_ref().map_or_else(ill_typed, |values| self.fixed_words(values));
            let mut words = words.map_err(|halt| halt.at(book.name(name).span))?;
            let owners = if declared.per_player { ground.player_count().into() } else { 1 };
            if words.len() * owners * ground.rows.get(&name).unwrap_or(&1) > MOST_COUNTERS && self.values.keeps_copies()
            {
                words.sort_unstable();
            }
            if declared.is_ordered && words.iter().any(|word| word.0 >= list::UNDRAWN) {
                return refuse(
                    book.name(name).span,
                    format!("a game with piles in order can have {} words", list::UNDRAWN),
                );
            }
            self.stores.words.insert(name, words);
        }
        let firsts = self.stores.words.values().filter(|words| self.can_be_bits(words)).flatten().map(|word| word.0);
        let (first_word, is_any_ordered) = (firsts.min(), book.declarations.values().any(|it| it.is_ordered));
        if first_word.is_some() || is_any_ordered {
            self.stores.supply = supply::supply(&mut self.values, &self.stores.words);
            self.stores.first_word = first_word.unwrap_or(0);
        }
        if is_any_ordered {
            let is_hidden = |name| self.secrets.get(&name).is_some_and(|how| how.from_owner_too);
            self.stores.with_faces = book.stores_with_faces(is_hidden);
            self.stores.with_faces.retain(|&name| !is_hidden(name));
            self.stores.shown = book.stores_given_to(|act| book.shows_things(act));
            self.stores.shuffled = book.stores_given_to(|act| act.verb == Verb::Primitive(Primitive::Shuffle));
            self.stores.always_drawn = book.stores_always_drawn();
        }
        Ok(())
    }

    fn can_be_bits(&self, words: &[Word]) -> bool {
        let are_tokens = words.iter().all(|word| self.values.ground.words.sort(word.0) == Sort::Token);
        let stretches = words.chunk_by(|a, b| a < b).count();
        words.len() > FEW_WORDS && are_tokens && stretches <= MOST_STRETCHES && self.values.keeps_copies()
    }

    /// One store, or each of a row. Gives the place of the first in the schema.
    pub(super) fn declare_stores(
        &mut self,
        id: NameId,
        owner: Option<Player>,
        secrecy: Secrecy,
        is_seen: bool,
    ) -> usize {
        let (book, ground, first) = (self.values.book, self.values.ground, self.schema.stores.len());
        let (declared, words) = (&book.declarations[&id], self.stores.words[&id].clone());
        let (most_copies, capacity) = self.room(id);
        let has_history = is_seen && book.names_of(NameKind::History).next().is_some();
        for own_name in pile_names(ground, book, id) {
            let name = owner.map_or(own_name.clone(), |owner| format!("{}.{own_name}", ground.words.name(owner.0)));
            let name_of = |word: &Word| format!("{name}.{}", ground.words.name(word.0));
            let names: Vec<String> = words.iter().filter(|_| has_history).map(name_of).collect();
            let tally = self.tally(&words, most_copies, &names);
            let order = declared.is_ordered.then(|| Order {
                list: self.list(capacity),
                capacity,
                shown: self.stores.shown.contains(&id).then(|| self.list(capacity)),
                undrawn: self.stores.shuffled.contains(&id).then(|| self.tally(&words, most_copies, &[])),
                is_lazy: secrecy == Secrecy::Hidden
                    && self.stores.shuffled.contains(&id)
                    && !self.stores.always_drawn.contains(&id),
            });
            self.schema.stores.push(Store {
                salts: names.iter().map(|name| salt(name)).collect(),
                name,
                owner,
                words: words.clone(),
                tally,
                order,
                shows_size: self.secrets.get(&id).is_some_and(|how| how.only_contents),
                has_faces: self.stores.with_faces.contains(&id),
                bound: self.bounds.get(&id).copied().unwrap_or(MAX_COUNT),
                lifetime: declared.lifetime,
                secrecy,
            });
        }
        first
    }

    /// How many copies of one word a store needs room for, and how many things in all.
    fn room(&self, id: NameId) -> (u64, usize) {
        let words = &self.stores.words[&id];
        let supplies = || words.iter().map(|word| self.stores.supply.get(word.index()).copied().unwrap_or(u64::MAX));
        let (most, all) = (supplies().max().unwrap_or(0), supplies().fold(0, u64::saturating_add));
        let (copies, things) = match self.bounds.get(&id) {
            Some(&bound) => (bound as u64, bound as u64 * words.len() as u64),
            None if most == 0 || most >= MAX_COUNT as u64 => (MAX_COUNT as u64, USUAL_LIST.max(2 * words.len() as u64)),
            None => ((most << (SPARE_DIGITS + u32::from(most > 1))).min(MAX_COUNT as u64), all + SPARE_THINGS),
        };
        (copies, things.min(MAX_LIST) as usize)
    }

    /// `names` are those under which a history sees each count, if one does.
    fn tally(&mut self, words: &[Word], most_copies: u64, names: &[String]) -> Tally {
        let first = Global { var: self.globals.len() as u32, register: self.schema.initial.len() };
        if self.can_be_bits(words) {
            let chunks = words.iter().map(|word| (word.0 - self.stores.first_word) / 64);
            let (low, high) = (chunks.clone().min().unwrap_or(0), chunks.max().unwrap_or(0));
            let (chunks, digits) = (usize::from(high - low) + 1, most_copies.ilog2() as usize + 1);
            if chunks * digits < words.len() {
                (0..chunks * digits).for_each(|_| _ = self.reserve(false, 1));
                let first_word = self.stores.first_word + 64 * low;
                return Tally::Bits { first, first_word, chunks, digits, is_sorted: words.is_sorted() };
            }
        }
        for place in 0..words.len() {
            self.part(false, names.get(place).map_or("", String::as_str), !names.is_empty());
        }
        Tally::Counters(first)
    }

    fn list(&mut self, capacity: usize) -> usize {
        let list = self.reserve(false, list::size(capacity));
        self.schema.lists.get_or_insert(list);
        list.register
    }
}
