//! All that can be put on a table, for setting up a position and for moving things by hand.

use super::signs::ShownEmblem;
use display::picture::{self, Legend};
use display::places;
use game::{CountedPart, Game, View};
use model::{Player, Word};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Palette {
    players: Vec<String>,
    stack_height: u16,
    pieces: Vec<PieceToPlace>,
    tags: Vec<CountedWord>,
    marks: Vec<CountedWord>,
    stores: Vec<StoreToFill>,
    variables: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PieceToPlace {
    /// Its owner and its kind.
    name: String,
    picture: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct WordToPlace {
    name: String,
    emblem: ShownEmblem,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct CountedWord {
    name: String,
    emblem: ShownEmblem,
    most: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StoreToFill {
    name: String,
    tokens: Vec<WordToPlace>,
    most: i64,
}

impl Palette {
    pub fn of(game: &Game, view: &View) -> Self {
        let (info, parts) = (game.info(), game.position_parts());
        let legend = Legend::new(info);
        let word =
            |word: &Word| WordToPlace { name: info.words[word.index()].clone(), emblem: legend.badge(*word).into() };
        let counted = |part: &CountedPart| CountedWord {
            name: part.name.clone(),
            emblem: legend.badge(part.word).into(),
            most: part.most,
        };
        let piece = |owner: usize, kind: Word| {
            let name = format!("{} {}", info.players[owner], info.words[kind.index()]);
            PieceToPlace { name, picture: picture::piece_svg(info, Player(owner as u16), kind) }
        };
        let pieces = (0..info.players.len()).flat_map(|owner| parts.kinds.iter().map(move |&kind| piece(owner, kind)));
        let stores = parts.stores.iter().map(|store| StoreToFill {
            name: store.name.clone(),
            tokens: store.tokens.iter().map(word).collect(),
            most: store.most,
        });
        Self {
            players: info.players.clone(),
            stack_height: places::stack_height(info),
            pieces: pieces.collect(),
            tags: parts.tags.iter().map(counted).collect(),
            marks: parts.marks.iter().map(counted).collect(),
            stores: stores.collect(),
            variables: view.variables.clone(),
        }
    }
}
