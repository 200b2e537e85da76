//! What a rule tells the players in its own words.

use super::{Cell, ClauseId, Word};

/// The text of a `say` or a `because`, with the values that its braces had.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Saying {
    /// The values stand between these.
    #[doc(hidden)]
    pub parts: Vec<String>,
    #[doc(hidden)]
    pub values: Vec<Quoted>,
}

impl Saying {
    /// Its text, if it quotes no value.
    #[doc(hidden)]
    pub fn fixed_text(&self) -> Option<&str> {
        if let [text] = &self.parts[..] { Some(text) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Quoted {
    Number(i64),
    Word(Word),
    Cells(Vec<Cell>),
}

/// The `because` of a call that led to the end of a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reason {
    #[doc(hidden)]
    pub clause: ClauseId,
    #[doc(hidden)]
    pub saying: Saying,
}
