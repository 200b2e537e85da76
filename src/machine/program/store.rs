//! A store: how many it holds of each word and, if it is in order, how they lie.

use super::global::{Global, Secrecy};
use super::list::{self, Facing, Thing};
use super::tally::{LowDigits, Tally, place_among};
use model::{Lifetime, Player, Word};

#[derive(Clone, Debug)]
pub struct Store {
    /// As in a position: `bag`, `black.rack` or `column_3`.
    pub name: String,
    pub owner: Option<Player>,
    /// What it is declared to hold.
    pub words: Vec<Word>,
    pub tally: Tally,
    pub order: Option<Order>,
    /// Whether those who cannot see into it see how much it holds.
    pub shows_size: bool,
    /// Whether the rules can lay a thing face down in it.
    pub has_faces: bool,
    /// The most copies of one word that the rules allow it.
    pub bound: i64,
    pub lifetime: Lifetime,
    pub secrecy: Secrecy,
    /// For each word, what tells positions apart. It is empty where no history looks at the store.
    pub salts: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct Order {
    /// The register of its list of things.
    pub list: usize,
    pub capacity: usize,
    /// In a game that shows things, a list of the players who have been shown each.
    pub shown: Option<usize>,
    /// If it is ever shuffled, the things that chance has yet to give a place.
    pub undrawn: Option<Tally>,
    /// Whether they stay so until one is needed. If not, the shuffle draws them all.
    pub is_lazy: bool,
}

/// A store was given more than there is room for.
#[derive(Clone, Copy, Debug)]
pub struct Crowded;

impl Store {
    #[inline]
    pub fn holds(&self, word: u16) -> bool {
        place_among(&self.words, Word(word)).is_some()
    }

    /// Adds to a count of a store that has no order, as far as the bounds allow.
    #[inline]
    pub(crate) fn recount(&self, state: &mut [u64], word: Word, amount: i64) -> Result<(), Crowded> {
        let Some(low) = self.tally.low_digits(&self.words, word) else { return Ok(()) };
        match low {
            LowDigits::Whole(at) => state[at] = state[at].saturating_add_signed(amount).min(self.bound as u64),
            LowDigits::Bits { first, bit, count, top } => {
                let is_large = top.is_some_and(|top| state[first + top] >> bit & 1 == 1);
                let digits = &mut state[first..first + count];
                let old = digits.iter().rev().fold(0, |old, digit| old << 1 | digit >> bit & 1);
                let new = old.wrapping_add_signed(amount);
                if is_large || new >> count != 0 {
                    let new = self.count(state, word).saturating_add_signed(amount);
                    return self.set_count(state, word, new.min(self.bound as u64));
                }
                (0..).zip(digits).for_each(|(place, digit)| *digit ^= ((old ^ new) >> place & 1) << bit);
            }
        }
        Ok(())
    }

    /// The most copies of one word that there is room for. Below the bound, it is several times what the rules make.
    #[inline]
    pub fn room(&self) -> u64 {
        match self.tally {
            Tally::Counters(_) => self.bound as u64,
            Tally::Bits { digits, .. } => ((1 << digits) - 1).min(self.bound as u64),
        }
    }

    /// The places of its counts in the state.
    pub fn parts(&self) -> impl Iterator<Item = Global> {
        [self.tally].into_iter().chain(self.undrawn_tally()).flat_map(|tally| tally.parts(self.words.len()))
    }

    #[inline]
    pub fn count(&self, state: &[u64], word: Word) -> u64 {
        self.tally.count(&self.words, state, word)
    }

    /// The words that it holds, with their counts, in the order declared.
    pub fn contents(&self, state: &[u64]) -> impl Iterator<Item = (Word, u64)> {
        self.tally.contents(&self.words, state)
    }

    pub fn size(&self, state: &[u64]) -> u64 {
        self.contents(state).map(|(_, count)| count).sum()
    }

    /// In order, things come onto the top, and the topmost copies go.
    #[inline]
    pub fn set_count(&self, state: &mut [u64], word: Word, count: u64) -> Result<(), Crowded> {
        if count > self.room() {
            return Err(Crowded);
        } else if self.order.is_none() {
            self.tally.write(&self.words, state, word, count);
            return Ok(());
        }
        let old = self.count(state, word);
        (count..old).for_each(|_| _ = self.take(state, word, usize::MAX));
        (old..count).try_for_each(|_| self.put(state, word, usize::MAX, Facing::Usual).map(drop))
    }

    pub fn empty(&self, state: &mut [u64]) {
        self.parts().for_each(|part| state[part.register] = 0);
        if let Some(order) = &self.order {
            order.lists().for_each(|list| state[list..][..list::size(order.capacity)].fill(0));
        }
    }

    /// How its things lie, from the bottom up. There are none if it is not in order.
    pub fn things(&self, state: &[u64]) -> Vec<Thing> {
        self.order.iter().flat_map(|order| (0..order.length(state)).map(|place| order.thing(state, place))).collect()
    }

    /// What the things that are still undrawn are, between them.
    pub fn undrawn(&self, state: &[u64]) -> Vec<(Word, u64)> {
        self.undrawn_tally().into_iter().flat_map(|tally| tally.contents(&self.words, state)).collect()
    }

    /// Fills a store that is in order. `undrawn` must have a copy for each thing that has no word.
    pub fn set_things(&self, state: &mut [u64], things: &[Thing], undrawn: &[(Word, u64)]) -> Result<(), Crowded> {
        self.empty(state);
        let order = self.order.as_ref().filter(|order| things.len() <= order.capacity).ok_or(Crowded)?;
        for (place, &thing) in things.iter().enumerate() {
            order.insert(state, place, Thing { facing: self.lying(thing.facing), ..thing });
            thing.word.into_iter().try_for_each(|word| self.add(self.tally, state, word, 1))?;
        }
        for &(word, copies) in undrawn {
            self.add(self.tally, state, word, copies as i64)?;
            self.add(order.undrawn.ok_or(Crowded)?, state, word, copies as i64)?;
        }
        Ok(())
    }

    /// Lays a thing at a place from the bottom, or else on top, and says how it lies.
    pub(crate) fn put(&self, state: &mut [u64], word: Word, place: usize, facing: Facing) -> Result<Facing, Crowded> {
        let order = self.order.as_ref().filter(|order| order.length(state) < order.capacity).ok_or(Crowded)?;
        self.add(self.tally, state, word, 1)?;
        let (place, facing) = (place.min(order.length(state)), self.lying(facing));
        order.insert(state, place, Thing { word: Some(word), facing, shown_to: 0 });
        Ok(facing)
    }

    /// Takes a copy of a word out of the order, and says how it lay.
    pub(crate) fn take(&self, state: &mut [u64], word: Word, hint: usize) -> Option<Facing> {
        let (order, place) = (self.order.as_ref()?, self.place_of(state, word, hint)?);
        let thing = order.thing(state, place);
        order.remove(state, place);
        for tally in [self.tally].into_iter().chain(order.undrawn.filter(|_| thing.word.is_none())) {
            self.add(tally, state, word, -1).ok()?;
        }
        Some(thing.facing)
    }

    /// That of the copy at `hint` if there is one, or else that of the topmost.
    pub(crate) fn place_of(&self, state: &[u64], word: Word, hint: usize) -> Option<usize> {
        let order = self.order.as_ref()?;
        if hint < order.length(state) && order.thing(state, hint).word == Some(word) {
            return Some(hint);
        }
        let is_undrawn = order.undrawn.is_some_and(|undrawn| undrawn.count(&self.words, state, word) > 0);
        (0..order.length(state)).rfind(|&place| order.thing(state, place).word.map_or(is_undrawn, |own| own == word))
    }

    /// Forgets which thing lies where.
    pub(crate) fn shuffle(&self, state: &mut [u64]) {
        let Some((order, undrawn)) = self.order.as_ref().zip(self.undrawn_tally()) else { return };
        for (all, undrawn) in self.tally.parts(self.words.len()).zip(undrawn.parts(self.words.len())) {
            state[undrawn.register] = state[all.register];
        }
        for place in 0..order.length(state) {
            let is_down = order.thing(state, place).facing == Facing::Down;
            let facing = self.lying(if is_down { Facing::Down } else { Facing::Usual });
            order.replace(state, place, Thing { word: None, facing, shown_to: 0 });
        }
    }

    /// Chance has said what lies at a place.
    pub(crate) fn draw(&self, state: &mut [u64], word: Word, place: usize) {
        if let Some((order, undrawn)) = self.order.as_ref().zip(self.undrawn_tally())
            && self.add(undrawn, state, word, -1).is_ok()
        {
            order.replace(state, place, Thing { word: Some(word), ..order.thing(state, place) });
        }
    }

    /// So that one way of lying has one form: all is face down in a hidden store, and face up in an open one.
    pub(crate) fn lying(&self, facing: Facing) -> Facing {
        match (self.secrecy, facing) {
            (Secrecy::Hidden, Facing::Usual) => Facing::Down,
            (Secrecy::Open, Facing::Up) => Facing::Usual,
            _ => facing,
        }
    }

    fn undrawn_tally(&self) -> Option<Tally> {
        self.order.as_ref()?.undrawn
    }

    fn add(&self, tally: Tally, state: &mut [u64], word: Word, copies: i64) -> Result<(), Crowded> {
        let count = tally.count(&self.words, state, word).checked_add_signed(copies);
        tally.write(&self.words, state, word, count.filter(|&count| count <= self.room()).ok_or(Crowded)?);
        Ok(())
    }
}

impl Order {
    pub(crate) fn thing(&self, state: &[u64], place: usize) -> Thing {
        let shown_to = self.shown.map_or(0, |shown| list::get(&state[shown..], place));
        Thing { shown_to, ..Thing::unpacked(list::get(&state[self.list..], place)) }
    }

    pub(crate) fn replace(&self, state: &mut [u64], place: usize, thing: Thing) {
        self.lists().zip(thing.packed()).for_each(|(at, item)| list::set(&mut state[at..], place, item));
    }

    fn length(&self, state: &[u64]) -> usize {
        list::length(&state[self.list..])
    }

    fn lists(&self) -> impl Iterator<Item = usize> + use<> {
        [self.list].into_iter().chain(self.shown)
    }

    fn insert(&self, state: &mut [u64], place: usize, thing: Thing) {
        self.lists().zip(thing.packed()).for_each(|(at, item)| list::insert(&mut state[at..], place, item));
    }

    fn remove(&self, state: &mut [u64], place: usize) {
        self.lists().for_each(|at| list::remove(&mut state[at..], place));
    }
}

/// What a `Restock` instruction does to the store numbered `a`, about the word `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreChange {
    /// Adds the amount `c`, as far as the bounds allow.
    Count,
    /// For these four, `c` is a place times 16, plus a [`Facing`] or a player.
    Put,
    Take,
    Turn,
    Show,
    /// Says that the word lies at the place `c`.
    Draw,
    Shuffle,
    Empty,
    /// Empties it with no event, as its lifetime has ended.
    Expire,
}

impl StoreChange {
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = {
        use StoreChange::{Count, Draw, Empty, Expire, Put, Show, Shuffle, Take, Turn};
        [Count, Put, Take, Turn, Show, Draw, Shuffle, Empty, Expire]
    };
}
