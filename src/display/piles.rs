//! Which stores hold cards or dice, and whose they are.

use model::equipment::StoreStyle;
use model::{Info, Player};

/// A pile shows this many alike one by one. More are one card with a count.
pub(super) const MOST_ALIKE: u64 = 8;

/// `None` for a store of plain tokens.
pub fn style_of(info: &Info, store: &str) -> Option<StoreStyle> {
    info.equipment.stores.iter().find(|(name, _)| name == bare_name(store)).map(|&(_, style)| style)
}

/// Of a store or a variable that is named as in a position.
pub(super) fn owner_of(info: &Info, name: &str) -> Option<Player> {
    info.player_named(name.split_once('.')?.0)
}

pub(super) fn bare_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
