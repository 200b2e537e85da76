//! The stores that lie on the table, as one viewer sees them.

use super::cards;
use crate::piles::{bare_name, owner_of, style_of};
use game::View;
use model::equipment::{BoardStyle, StoreStyle};
use model::looks::Arrangement;
use model::ordering::Arrange;
use model::{Info, Player, Word};

pub struct TablePile<'a> {
    /// As in a position: `deck`, or `south.hand`.
    pub store: &'a str,
    pub owner: Option<Player>,
    /// `None` for plain tokens.
    pub style: Option<StoreStyle>,
    pub(super) arrangement: Arrangement,
    /// Bottom first.
    pub(super) runs: Vec<Run>,
}

/// Some things that look alike, and lie together.
#[derive(Clone, Copy)]
pub struct Run {
    /// `None` where the viewer sees only their backs.
    pub word: Option<Word>,
    pub count: u64,
}

/// In the order declared. Beside a board, plain tokens are drawn only if the rules say where or how they lie.
pub fn table_piles<'a>(info: &Info, view: &'a View) -> Vec<TablePile<'a>> {
    let seen = |&(word, count): &(Word, u64)| Run { word: Some(word), count };
    let open = view.stores.iter().map(|(store, tokens)| (store, tokens.iter().map(seen).collect()));
    let closed = view.closed_stores.iter().map(|(store, size)| (store, vec![Run { word: None, count: *size }]));
    let mut piles: Vec<TablePile> = open.chain(closed).map(|(store, runs)| TablePile::new(info, store, runs)).collect();
    let has_no_board = info.equipment.board == BoardStyle::Absent;
    piles.retain(|pile| pile.style.is_some() || has_no_board || is_staged(info, pile.store));
    piles.arrange_by_key(|pile| (info.names.iter().position(|name| name.name == bare_name(pile.store)), pile.owner));
    piles
}

/// Whether a `look` or the `layout` speaks of a store.
pub(super) fn is_staged(info: &Info, store: &str) -> bool {
    declared_arrangement(info, store).is_some() || info.staging.lays(bare_name(store))
}

fn declared_arrangement(info: &Info, store: &str) -> Option<Arrangement> {
    info.looks.get(bare_name(store))?.arrangement
}

impl<'a> TablePile<'a> {
    fn new(info: &Info, store: &'a str, mut runs: Vec<Run>) -> Self {
        runs.retain(|run| run.count > 0);
        let (style, mut words) = (style_of(info, store), runs.iter().filter_map(|run| run.word));
        let usual = match style {
            Some(StoreStyle::Dice) => Arrangement::Fanned,
            _ if words.clone().next().is_none() => Arrangement::Stacked,
            Some(StoreStyle::Cards) if !words.any(|word| cards::is_wordy(info, word)) => Arrangement::Fanned,
            _ => Arrangement::Spread,
        };
        let arrangement = declared_arrangement(info, store).unwrap_or(usual);
        Self { store, owner: owner_of(info, store), style, arrangement, runs }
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
