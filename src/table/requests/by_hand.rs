//! The host's hand, which moves any thing whatever the rules say.

use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::key::Key;
use crate::lobby::Visitor;
use crate::scene::{self, Palette};
use crate::state::Table;
use display::words::sentence;
use game::Viewer;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct ByHandRequest {
    /// The version of the table that was on the screen.
    version: u64,
    /// As a save holds it, such as `move a1 b2`.
    text: String,
}

/// What the host can see of the table, and what can be put on it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Things {
    version: u64,
    picture: String,
    turn: String,
    /// What each store that the host sees holds.
    held: BTreeMap<String, BTreeMap<String, u64>>,
    /// The stores whose things can be turned over.
    ordered: Vec<String>,
    has_tiles: bool,
    #[serde(flatten)]
    palette: Palette,
}

pub fn things(visitor: &Visitor, _: Empty) -> Reply<Things> {
    let table = visitor.table();
    let (view, info) = (table.played.view(eyes_of(&table, &visitor.key)?), table.played.game().info());
    let held = view.stores.iter().map(|(store, things)| {
        let counts =
            things.iter().filter(|(_, count)| *count > 0).map(|&(it, count)| (info.word(it).to_owned(), count));
        (store.clone(), counts.collect())
    });
    Ok(Things {
        version: table.version,
        picture: scene::picture_for(&table, &visitor.key, &view),
        turn: info.player(view.turn).to_owned(),
        held: held.collect(),
        ordered: view.piles.iter().filter(|pile| pile.is_ordered).map(|pile| pile.name.clone()).collect(),
        has_tiles: !info.equipment.tiles.is_empty(),
        palette: Palette::of(table.played.game(), &view),
    })
}

pub fn make(visitor: &Visitor, ByHandRequest { version, text }: ByHandRequest) -> Reply<Empty> {
    let mut table = visitor.table();
    let viewer = eyes_of(&table, &visitor.key)?;
    table.check_same_position(version)?;
    let game = table.played.game();
    let made = game.hand_move(&text).map_err(|fault| Denial::input(sentence(&fault.message)))?;
    if !game.is_within_reach(&table.played.now().state, viewer, made) {
        return Err(Denial::forbidden(
            "That is not there, or is hidden from you. From a hidden pile, take a thing without looking.",
        ));
    }
    table.move_by_hand(made).map(|()| Empty {})
}

/// The host sees no more than a player does, unless every seat is theirs.
fn eyes_of(table: &Table, key: &Key) -> Reply<Viewer> {
    if *key != table.host {
        return Err(Denial::forbidden("Only the host can move things by hand."));
    } else if table.is_over() {
        return Err(Denial::conflict("The game is over."));
    }
    Ok(match table.seats_of(key)[..] {
        _ if table.is_open_to(key) => Viewer::Referee,
        [only] => Viewer::Seat(only),
        _ => Viewer::Onlooker,
    })
}
