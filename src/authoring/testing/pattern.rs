//! A piece as a test describes it, and the words that it may use.

use model::tiles::Pose;
use model::{Info, NameKind, Player, Word};

#[derive(Clone)]
pub struct PiecePattern {
    pub owner: Player,
    /// `None` for any kind.
    pub kind: Option<Word>,
    pub tags: Vec<(Word, Option<u64>)>,
    /// Of a tile. `None` for any.
    pub turn: Option<u8>,
}

impl PiecePattern {
    pub fn pose(&self) -> Pose {
        Pose { turn: self.turn.unwrap_or(0), part: 0 }
    }
}

pub fn word_named(info: &Info, name: &str) -> Option<Word> {
    info.words.iter().position(|word| word == name).map(|index| Word(index as u16))
}

pub fn names_of<'a>(info: &'a Info, kinds: &'a [NameKind]) -> impl Iterator<Item = &'a str> + Clone {
    info.names.iter().filter(|name| kinds.contains(&name.kind)).map(|name| name.name.as_str())
}
