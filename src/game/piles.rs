//! How the things in a store lie: as a viewer sees them, in a position, and in a guess.

use super::imagining::Guess;
use super::reading::{bounded, find};
use super::sight::Sight;
use super::{Fault, Game, Position};
use machine::program::{Facing, Secrecy, Store, Thing};
use model::{Player, Word};
use std::collections::BTreeMap;

/// In a position, a thing whose place chance has yet to give.
pub(super) const UNDRAWN: &str = "?";

/// A store, as one viewer sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PileView {
    /// As in a position: `deck`, `south.hand` or `column_3`.
    pub name: String,
    pub owner: Option<Player>,
    pub is_ordered: bool,
    /// From the bottom up, or else in the order declared.
    pub things: Vec<ThingView>,
    /// All that the rules let it hold.
    #[doc(hidden)]
    pub sorts: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThingView {
    /// `None` if the viewer cannot see it, or it is undrawn.
    pub word: Option<Word>,
    /// The viewer may know it all the same, having been shown it.
    pub is_face_down: bool,
    /// It is 1 in a pile that is in order.
    pub copies: u64,
}

impl PileView {
    /// How many of its things the viewer cannot see.
    pub fn unseen(&self) -> u64 {
        self.things.iter().filter(|thing| thing.word.is_none()).map(|thing| thing.copies).sum()
    }

    /// The count of each word that the viewer sees.
    pub(super) fn seen(&self) -> Vec<(Word, u64)> {
        let mut counts = BTreeMap::new();
        self.things
            .iter()
            .filter_map(|it| it.word.zip(Some(it.copies)))
            .for_each(|(word, copies)| *counts.entry(word).or_default() += copies);
        counts.into_iter().collect()
    }
}

impl Sight<'_> {
    /// `None` if the viewer knows nothing of it.
    pub fn pile(&self, store: &Store, state: &[u64]) -> Option<PileView> {
        let is_open = self.sees(store.secrecy, store.owner);
        let things: Vec<ThingView> = if store.order.is_some() {
            let seen = |thing: Thing| ThingView {
                word: thing.word.filter(|_| self.sees_thing(store, thing)),
                is_face_down: thing.facing == Facing::Down,
                copies: 1,
            };
            store
                .things(state)
                .into_iter()
                .map(seen)
                .filter(|it| is_open || store.shows_size || it.word.is_some())
                .collect()
        } else if is_open {
            store
                .contents(state)
                .map(|(word, copies)| ThingView { word: Some(word), is_face_down: false, copies })
                .collect()
        } else {
            let unseen = ThingView { word: None, is_face_down: true, copies: store.size(state) };
            Vec::from_iter((store.shows_size && unseen.copies > 0).then_some(unseen))
        };
        let (name, is_ordered) = (store.name.clone(), store.order.is_some());
        (is_open || store.shows_size || !things.is_empty()).then(|| PileView {
            name,
            owner: store.owner,
            is_ordered,
            things,
            sorts: store.words.clone(),
        })
    }

    pub fn sees_thing(&self, store: &Store, thing: Thing) -> bool {
        let secrecy = match thing.facing {
            Facing::Usual => store.secrecy,
            Facing::Up => Secrecy::Open,
            Facing::Down => Secrecy::Hidden,
        };
        self.sees(secrecy, store.owner) || self.player.is_some_and(|player| thing.shown_to >> player.0 & 1 == 1)
    }

    /// Puts a guess in the place of what cannot be seen, taking words from one end of the store's or from the other.
    /// A store whose size shows keeps it.
    pub fn restock(&self, store: &Store, state: &mut [u64], guess: Guess) {
        let (is_open, mut words) = (self.sees(store.secrecy, store.owner), store.words.clone());
        if guess == Guess::Full {
            words.reverse();
        }
        let (sorts, keeps_size) = (words.len() as u64, is_open || store.shows_size);
        let size = if keeps_size { store.size(state) } else { sorts * u64::from(guess == Guess::Full) };
        let Some(order) = &store.order else {
            for (place, word) in (0..).zip(words).filter(|_| !is_open) {
                _ = store.set_count(state, word, size / sorts + u64::from(place < size % sorts));
            }
            return;
        };
        let (mut things, mut undrawn) = (store.things(state), Vec::new());
        let is_seen = |thing: &Thing| thing.word.is_some() && self.sees_thing(store, *thing);
        if !keeps_size {
            things.retain(is_seen);
            let (more, unseen) = (
                (size as usize).min(order.capacity),
                Thing { word: Some(words[0]), facing: Facing::Down, shown_to: 0 },
            );
            things.splice(0..0, std::iter::repeat_n(unseen, more.saturating_sub(things.len())));
        }
        words.sort_by_cached_key(|&word| {
            things.iter().filter(|thing| is_seen(thing) && thing.word == Some(word)).count()
        });
        for (thing, &word) in things.iter_mut().filter(|thing| !is_seen(thing)).zip(words.iter().cycle()) {
            undrawn.extend(thing.word.is_none().then_some((word, 1)));
            *thing = Thing { word: thing.word.map(|_| word), shown_to: 0, ..*thing };
        }
        _ = store.set_things(state, &things, &undrawn);
    }
}

impl Game {
    /// A position's `piles`.
    pub(super) fn written_piles(&self, state: &[u64]) -> BTreeMap<String, Vec<String>> {
        let info = self.info();
        let text = |store: &Store, thing: Thing| {
            let mut parts = vec![thing.word.map_or(UNDRAWN, |word| info.word(word))];
            match thing.facing {
                Facing::Up => parts.push("face up"),
                Facing::Down if store.secrecy != Secrecy::Hidden => parts.push("face down"),
                _ => {}
            }
            parts.extend((thing.shown_to != 0).then_some("shown to"));
            parts.extend(
                (0..)
                    .zip(&info.players)
                    .filter(|(bit, _)| thing.shown_to >> bit & 1 == 1)
                    .map(|(_, name)| name.as_str()),
            );
            parts.join(" ")
        };
        let pile = |store: &Store| {
            let things: Vec<String> = store.things(state).into_iter().map(|thing| text(store, thing)).collect();
            (!things.is_empty()).then(|| (store.name.clone(), things))
        };
        self.0.program.schema.stores.iter().filter_map(pile).collect()
    }

    pub(super) fn read_stores(&self, position: &Position, state: &mut [u64]) -> Result<(), Fault> {
        let stores = &self.0.program.schema.stores;
        for (name, tokens) in &position.stores {
            let store = find("store", name, stores, |store| &store.name)?;
            for (token, &count) in tokens {
                let count = bounded(&format!("`{token}` in `{name}`"), count, store.room() as i64)?;
                store.set_count(state, self.token_for(store, token)?, count).map_err(|_| crowded(store))?;
            }
            if store.order.is_some() {
                self.arrange(store, Vec::new(), state)?;
            }
        }
        for (name, texts) in &position.state.piles {
            let store = find("store", name, stores, |store| &store.name)?;
            if store.order.is_none() {
                return Err(Fault::new(format!("`{name}` is not in order, so it has no place among the `piles`")));
            }
            let things = texts.iter().map(|text| self.read_thing(store, text)).collect::<Result<_, _>>()?;
            self.arrange(store, things, state)?;
        }
        Ok(())
    }

    /// Lays out a pile. What it has been counted to hold besides these things fills the undrawn places, and then
    /// goes under them. Where things can lie undrawn, those stay so.
    fn arrange(&self, store: &Store, mut things: Vec<Thing>, state: &mut [u64]) -> Result<(), Fault> {
        let mut rest: Vec<Word> =
            store.contents(state).flat_map(|(word, count)| std::iter::repeat_n(word, count as usize)).collect();
        let is_counted = !rest.is_empty();
        for word in things.iter().filter_map(|thing| thing.word).filter(|_| is_counted) {
            let Some(place) = rest.iter().position(|&other| other == word) else {
                let (name, word) = (&store.name, self.info().word(word));
                return Err(Fault::new(format!(
                    "`{name}` has more of `{word}` among the `piles` than among the `stores`"
                )));
            };
            rest.remove(place);
        }
        let Some(more) = rest.len().checked_sub(things.iter().filter(|thing| thing.word.is_none()).count()) else {
            return Err(Fault::new(format!("`stores` must say what lies undrawn in `{}`", store.name)));
        };
        things.splice(0..0, std::iter::repeat_n(Thing { word: None, facing: Facing::Usual, shown_to: 0 }, more));
        if !store.order.as_ref().is_some_and(|order| order.is_lazy) {
            things
                .iter_mut()
                .filter(|thing| thing.word.is_none())
                .zip(rest.drain(..))
                .for_each(|(thing, word)| thing.word = Some(word));
        }
        let undrawn: Vec<_> = rest.into_iter().map(|word| (word, 1)).collect();
        store.set_things(state, &things, &undrawn).map_err(|_| crowded(store))
    }

    fn read_thing(&self, store: &Store, text: &str) -> Result<Thing, Fault> {
        let parts: Vec<&str> = text.split_whitespace().collect();
        let (facing, rest) = match parts.get(1..).unwrap_or_default() {
            ["face", "up", rest @ ..] => (Facing::Up, rest),
            ["face", "down", rest @ ..] => (Facing::Down, rest),
            rest => (Facing::Usual, rest),
        };
        let (Some(&name), ["shown", "to", viewers @ ..] | viewers @ []) = (parts.first(), rest) else {
            return Err(Fault::new(format!(
                "`{text}` should be a thing, then any `face up`, `face down` or `shown to PLAYERS`"
            )));
        };
        let is_shown = !viewers.is_empty();
        if (facing == Facing::Down && !store.has_faces && store.secrecy != Secrecy::Hidden)
            || (is_shown && store.order.as_ref().is_some_and(|order| order.shown.is_none()))
            || (name == UNDRAWN && (is_shown || facing == Facing::Up))
        {
            return Err(Fault::new(format!("by the rules, `{text}` cannot lie so in `{}`", store.name)));
        }
        let bit = |name: &&str| {
            self.info()
                .player_named(name)
                .map(|player| 1 << player.0)
                .ok_or_else(|| Fault::new(format!("this game has no player named `{name}`")))
        };
        let shown_to = viewers.iter().map(bit).try_fold(0, |all, bit| bit.map(|bit: u16| all | bit))?;
        Ok(Thing { word: (name != UNDRAWN).then(|| self.token_for(store, name)).transpose()?, facing, shown_to })
    }

    fn token_for(&self, store: &Store, name: &str) -> Result<Word, Fault> {
        find(&format!("token for `{}`", store.name), name, &store.words, |&word| self.info().word(word)).copied()
    }
}

fn crowded(store: &Store) -> Fault {
    Fault::new(format!("`{}` is given more than it has room for: declare it with `up to N`", store.name))
}
