//! What the holder of a seat can take away: the rulebook, the record and a save.

use super::route::Empty;
use crate::denial::{Denial, Reply};
use crate::lobby::{Lobby, Visitor};
use crate::state::Table;
use authoring::{explain, testing};
use display::words::{PlayersRulebook, RULEBOOK_STYLE};
use game::Viewer;
use game::record::pgn;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rulebook {
    text: String,
    /// HTML, in which every text is escaped.
    article: String,
    style: &'static str,
    /// The article and its style as a file of their own.
    page: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Download {
    pub name: String,
    pub text: String,
}

impl From<&PlayersRulebook<'_>> for Rulebook {
    fn from(book: &PlayersRulebook) -> Self {
        Self { text: explain::rulebook(book), article: book.article(), style: RULEBOOK_STYLE, page: book.page() }
    }
}

pub fn rulebook(visitor: &Visitor, _: Empty) -> Reply<Rulebook> {
    let (played, seats) = {
        let table = visitor.table();
        (table.played.clone(), table.seats_of(&visitor.key))
    };
    let viewer = if let [only] = seats[..] { Viewer::Seat(only) } else { Viewer::Onlooker };
    Ok(Rulebook::from(&illustrated(&visitor.lobby, PlayersRulebook::at_table(&played, viewer))))
}

pub fn illustrated<'a>(lobby: &Lobby, mut book: PlayersRulebook<'a>) -> PlayersRulebook<'a> {
    testing::illustrate(&mut book, &lobby.folder.workspace(Default::default()));
    book
}

/// The game as PGN, PDN or the like.
pub fn record(visitor: &Visitor, _: Empty) -> Reply<Download> {
    let (played, players) = {
        let table = visitor.table();
        if !table.is_open_to(&visitor.key) {
            return Err(Denial::forbidden(
                "The record holds every secret, so it can be had only once the game is over.",
            ));
        }
        (table.played.clone(), table.seating().players)
    };
    let info = played.game().info();
    let text = pgn::write(&played, &players, None).map_err(|fault| Denial::fault(played.game(), fault))?;
    let extension = if info.notation.is_standard && info.notation.unlettered.is_none() { "pdn" } else { "pgn" };
    Ok(Download { name: format!("{}.{extension}", info.name), text })
}

pub fn save(visitor: &Visitor, _: Empty) -> Reply<Download> {
    let table = visitor.table();
    if !table.is_open_to(&visitor.key) {
        return Err(Denial::forbidden("A save holds every secret, so this game can be saved only once it is over."));
    }
    save_of(&visitor.lobby, &table)
}

pub fn save_of(lobby: &Lobby, table: &Table) -> Reply<Download> {
    let (played, seating) = (&table.played, table.seating());
    // The table's own seed would foretell every draw still to come.
    let text = if played.is_decided() {
        played.save_text(&seating)
    } else {
        played.clone().with_seed(lobby.platform.random()?).save_text(&seating)
    };
    Ok(Download { name: format!("{}.save", played.game().info().name), text })
}
