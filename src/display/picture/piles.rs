//! The stores that lie on the table, as one viewer sees them.

use super::backs::{Back, Decks};
use super::cards;
use crate::piles::{bare_name, style_of};
use game::{PileView, View};
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::Arrangement;
use model::{Info, Player, Word};

pub struct TablePile<'a> {
    /// As in a position: `deck`, `south.hand` or `column_3`.
    pub store: &'a str,
    /// What the rules call it, or the row that it is in.
    pub declared: &'a str,
    pub owner: Option<Player>,
    /// `None` for plain tokens.
    pub style: Option<StoreStyle>,
    pub(super) arrangement: Arrangement,
    /// All that it could hold.
    pub(super) sorts: &'a [Word],
    pub(super) back: Back,
    /// Bottom first.
    pub(super) runs: Vec<Run>,
}

/// Some things that look alike, and lie together.
#[derive(Clone, Copy)]
pub struct Run {
    /// `None` where the viewer sees only their backs.
    pub word: Option<Word>,
    pub count: u64,
    /// Whether they lie face down, though the viewer knows them.
    pub is_known: bool,
    pub is_picked: bool,
}

impl Run {
    pub const BACK: Self = Self { word: None, count: 1, is_known: false, is_picked: false };
}

/// In the order declared. Beside a board, plain tokens are drawn only if the rules say where or how they lie.
pub fn table_piles<'a>(info: &'a Info, view: &'a View) -> Vec<TablePile<'a>> {
    let is_drawn = |pile: &TablePile| {
        let has_tiles = pile.runs.iter().any(|run| run.word.and_then(|word| info.tile(word)).is_some());
        pile.style.is_some() || has_tiles || info.equipment.board == BoardStyle::Absent || pile.is_staged(info)
    };
    let decks = Decks::new(info, view.piles.iter().map(|pile| (pile.name.as_str(), pile.sorts.as_slice())));
    view.piles.iter().map(|pile| TablePile::new(info, pile, &decks)).filter(is_drawn).collect()
}

impl<'a> TablePile<'a> {
    fn new(info: &'a Info, pile: &'a PileView, decks: &Decks) -> Self {
        let (name, style) = (bare_name(&pile.name), style_of(info, &pile.name));
        let row = info.equipment.rows.iter().find(|(_, piles)| piles.iter().any(|it| it == name));
        let mut runs: Vec<Run> = Vec::new();
        for thing in pile.things.iter().filter(|thing| thing.copies > 0) {
            match runs.last_mut().filter(|last| last.word.is_none() && thing.word.is_none()) {
                Some(backs) => backs.count += thing.copies,
                None => {
                    let is_known = thing.is_face_down && thing.word.is_some();
                    runs.push(Run { word: thing.word, count: thing.copies, is_known, is_picked: false });
                }
            }
        }
        let mut words = runs.iter().filter_map(|run| run.word);
        let usual = match style {
            Some(StoreStyle::Dice) => Arrangement::Fanned,
            _ if pile.is_ordered && row.is_some() => Arrangement::FannedDown,
            _ if words.clone().next().is_none() || (pile.is_ordered && pile.owner.is_none()) => Arrangement::Stacked,
            Some(StoreStyle::Cards) if !words.any(|word| cards::is_wordy(info, word)) => Arrangement::Fanned,
            _ => Arrangement::Spread,
        };
        let declared = row.map_or(name, |(row, _)| row.as_str());
        let arrangement = info.looks.get(declared).and_then(|look| look.arrangement).unwrap_or(usual);
        let card = pile.sorts.first().filter(|_| style == Some(StoreStyle::Cards));
        let back = card.map(|&card| decks.back_of(card)).unwrap_or_default();
        Self { store: &pile.name, declared, owner: pile.owner, style, arrangement, sorts: &pile.sorts, back, runs }
    }

    /// Whether a `look` or the `layout` speaks of it.
    pub(super) fn is_staged(&self, info: &Info) -> bool {
        info.staging.lays(self.declared) || info.looks.get(self.declared).is_some_and(|it| it.arrangement.is_some())
    }

    pub(super) fn is_in_a_row(&self) -> bool {
        self.declared != bare_name(self.store)
    }

    /// Sets apart one copy for each of these handles that is its own.
    pub(super) fn pick(&mut self, info: &Info, handles: &[String]) {
        for handle in handles {
            let is_it =
                |run: &Run| !run.is_picked && run.word.is_some_and(|word| self.handle(info.word(word)) == *handle);
            let Some(index) = self.runs.iter().rposition(is_it) else { continue };
            self.runs.insert(index + 1, Run { count: 1, is_picked: true, ..self.runs[index] });
            self.runs[index].count -= 1;
            self.runs.retain(|run| run.count > 0);
        }
    }

    pub fn count(&self) -> u64 {
        self.runs.iter().map(|run| run.count).sum()
    }

    /// The things that the picture shows, and so can be clicked.
    pub fn shown(&self) -> impl Iterator<Item = Word> {
        let hidden = match self.arrangement {
            Arrangement::Counted => self.runs.len(),
            Arrangement::Stacked => self.runs.len().saturating_sub(1),
            _ => 0,
        };
        self.runs[hidden..].iter().filter_map(|run| run.word)
    }

    /// What the page calls one of its things, so that it can be clicked as a cell is. With no name, the pile itself.
    pub fn handle(&self, thing: &str) -> String {
        format!("{}:{thing}", self.store)
    }
}
