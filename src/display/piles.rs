//! The stores that hold cards or dice, as one viewer sees them.

use game::{PileView, View};
use model::equipment::StoreStyle;
use model::ordering::Arrange;
use model::{Info, Player, Word};

/// A pile shows this many alike one by one. More are one card with a count.
pub(super) const MOST_ALIKE: u64 = 8;

pub struct ShownPile<'a> {
    /// As in a position: `deck`, or `south.hand`.
    pub store: &'a str,
    pub owner: Option<Player>,
    pub style: StoreStyle,
    /// What lies face up, with its counts.
    pub open: Vec<(Word, u64)>,
    pub face_down: u64,
}

/// In the order declared.
pub fn piles<'a>(info: &Info, view: &'a View) -> Vec<ShownPile<'a>> {
    let pile = |pile: &'a PileView| {
        let open = pile.things.iter().filter_map(|thing| Some((thing.word?, thing.copies))).collect();
        Some(ShownPile {
            store: &pile.name,
            owner: pile.owner,
            style: style_of(info, &pile.name)?,
            open,
            face_down: pile.unseen(),
        })
    };
    let mut piles: Vec<ShownPile> = view.piles.iter().filter_map(pile).collect();
    piles.arrange_by_key(|pile| (place_of(info, pile.store), pile.owner));
    piles
}

/// `None` for a store of plain tokens.
pub fn style_of(info: &Info, store: &str) -> Option<StoreStyle> {
    place_of(info, store).map(|place| info.equipment.stores[place].1)
}

fn place_of(info: &Info, store: &str) -> Option<usize> {
    info.equipment.stores.iter().position(|(name, _)| name == bare_name(store))
}

/// Of a store or a variable that is named as in a position.
pub(super) fn owner_of(info: &Info, name: &str) -> Option<Player> {
    info.player_named(name.split_once('.')?.0)
}

pub(super) fn bare_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl ShownPile<'_> {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty() && self.face_down == 0
    }
}
