//! The parts of the syntax tree that speak to players or to other authors, and change nothing in the game.

use super::ast::{Expr, Name};

/// A text with `{VALUE}`s in it. The values stand between the parts.
#[derive(Clone, Debug)]
pub struct Saying {
    pub parts: Vec<String>,
    pub values: Vec<Expr>,
}

/// `promise COND because "REASON"`
#[derive(Clone, Debug)]
pub struct Promise {
    pub condition: Expr,
    pub reason: Saying,
}

/// One of the rules after `changes`, with words of the name of one of its tests, or of the reason for a promise.
#[derive(Clone, Debug)]
pub struct Changed {
    pub rule: Name,
    pub words: Option<String>,
}

/// What follows `write`.
#[derive(Clone, Debug)]
pub enum Writing {
    /// `moves by letter except KINDS`, or with `None`, `moves by cell`
    Moves { unlettered: Option<Vec<Name>> },
    /// `cells by number from CORNER`, or with `None`, `cells by name`
    Cells { corner: Option<Name> },
    /// `cells along TRACK`
    Route(Expr),
    /// `warning "TEXT" when COND`
    Warning { text: String, condition: Expr },
    /// `header "NAME" as "VALUE"`
    Header { name: String, value: String },
    /// `no NAME in field N as "K" on CELL, "Q" on CELL`
    Field { name: Name, is_inverted: bool, number: usize, letters: Vec<(String, Name)> },
    /// `"WHAT IS SAID" as "SIGN"`
    Sign { said: String, sign: String },
    /// `KIND as "N"`, or `MOVE WORDS as "O-O"`
    Spelling { names: Vec<Name>, text: String },
}
