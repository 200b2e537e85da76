//! The backs of cards, which tell one deck from another.

use super::cards::{CORNER, blank};
use super::lettering::fitted;
use super::path::Path;
use super::scene::{Item, ORIGIN, Point, path, slab};
use crate::color::{Color, INK, PAPER};
use crate::english::capitalised;
use crate::facts::label;
use crate::piles::style_of;
use model::equipment::StoreStyle;
use model::{Info, Word};
use std::collections::BTreeSet;

pub const BLUE: Color = Color([0x2c, 0x4a, 0x8c]);

/// That of the first deck is plain, so that it stays the same when a game gains another.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Back {
    number: usize,
    pub deck: String,
}

/// Each table is a deck. Those that can lie in one store make one between them, or a back would give a card away.
pub struct Decks(Vec<(String, BTreeSet<Word>)>);

impl Decks {
    /// Each store comes with all that it could hold.
    pub fn new<'a>(info: &Info, stores: impl Iterator<Item = (&'a str, &'a [Word])>) -> Self {
        let mut decks: Vec<(String, BTreeSet<Word>)> = Vec::new();
        for card in info.equipment.cards.iter().filter(|card| info.tile(card.word).is_none()) {
            match decks.iter_mut().find(|(table, _)| *table == card.table) {
                Some((_, words)) => _ = words.insert(card.word),
                None => decks.push((card.table.clone(), [card.word].into())),
            }
        }
        for (store, sorts) in stores.filter(|(store, _)| style_of(info, store) == Some(StoreStyle::Cards)) {
            let is_met = |words: &BTreeSet<Word>| sorts.iter().any(|word| words.contains(word));
            let first = decks.iter().position(|(_, words)| is_met(words)).unwrap_or(decks.len());
            decks.extend((first == decks.len()).then(|| (store.to_owned(), BTreeSet::new())));
            let others: Vec<_> = decks.extract_if(first + 1.., |(_, words)| is_met(words)).collect();
            decks[first].1.extend(others.into_iter().flat_map(|(_, words)| words).chain(sorts.iter().copied()));
        }
        decks.retain(|(_, words)| words.iter().any(|&word| info.tile(word).is_none()));
        Self(decks.into_iter().map(|(name, words)| (capitalised(&label(info, &name)), words)).collect())
    }

    pub fn back_of(&self, card: Word) -> Back {
        let number = self.0.iter().position(|(_, words)| words.contains(&card)).filter(|&number| number > 0);
        number.map(|number| Back { number, deck: self.0[number].0.clone() }).unwrap_or_default()
    }
}

impl Back {
    pub fn color(&self) -> Color {
        if self.number == 0 { BLUE } else { Color::nth(self.number).mixed(INK, 0.3) }
    }

    /// Its paper comes first. The white rim hides a slip of the printer or the scissors.
    pub fn draw(&self, size: Point) -> Vec<Item> {
        let (color, (across, down)) = (self.color(), (size.0 / 2.0 - 8.0, size.1 / 2.0 - 8.0));
        let line = color.mixed(PAPER, 0.45);
        let lozenge = |share: f32| {
            Path::polygon([(0.0, -down * share), (across * share, 0.0), (0.0, down * share), (-across * share, 0.0)])
        };
        let mut items = vec![
            blank(size, CORNER),
            slab(ORIGIN, (size.0 - 7.0, size.1 - 7.0), 2.0).fill(color),
            slab(ORIGIN, (2.0 * across + 3.0, 2.0 * down + 3.0), 1.0).stroke(line, 0.7),
            path([0.95, 0.65, 0.35].map(lozenge).into_iter().collect()).stroke(line, 0.7),
        ];
        if self.number > 0 {
            // A pile's count lies in the middle.
            let at = (0.0, -0.6 * down);
            items.push(slab(at, (2.0 * across - 2.0, 12.0), 2.0).fill(color).stroke(line, 0.7));
            items.push(fitted(at, 8.0, 2.0 * across - 6.0, PAPER, &self.deck));
        }
        items
    }
}
