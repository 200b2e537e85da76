//! The clauses that say what a game is played with, and how it is written down.

use super::{Binder, Expr, Name};
use crate::syntax::sheet::Spreadsheet;
use model::Lifetime;
use model::board::Links;
use model::equipment::{BoardStyle, StoreStyle};

/// `board NAME SHAPE only CELLS without CELLS with links|sides stacked up to N drawn as STYLE for each player`
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct BoardClause {
    pub name: Option<Name>,
    pub per_player: bool,
    pub shape: Expr,
    pub only: Option<Expr>,
    pub without: Option<Expr>,
    pub links: Links,
    pub height: Option<Expr>,
    pub style: BoardStyle,
}

/// Rows for a table of cards.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct TableClause {
    pub name: Name,
    pub rows: Rows,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum Rows {
    /// `cards suit in [...], rank in [...], N copies`, or `NAME with suit in ...`
    Multiplied { attributes: Vec<Binder>, copies: Option<Name> },
    /// `NAME table`, and lines between bars
    Written(Spreadsheet),
    /// `NAME from "cards.csv"`
    File(Name),
}

/// `shape of TILES = DRAWING showing MOTIFS with edges MOTIFS joining SIDES`. In the parts, `it` is each tile.
/// `shape NAME ...` is short for `piece NAME` and `shape of NAME ...`.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct ShapeClause {
    pub tiles: Expr,
    pub drawing: Option<Expr>,
    pub motifs: Option<Expr>,
    pub edges: Option<Expr>,
    pub joins: Option<Expr>,
}

#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct PlayerEntry {
    pub name: Name,
    pub facing: Option<Name>,
    pub when: Option<Expr>,
}

/// `WORD NAME, NAME of|in VALUES up to N = INITIAL for each player for the LIFETIME as bookkeeping`.
/// The parts after the names are optional, and come in any order.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub struct Declaration {
    pub what: Declared,
    pub names: Vec<Name>,
    pub values: Option<Expr>,
    pub up_to: Option<Expr>,
    pub initial: Option<Expr>,
    pub per_player: bool,
    pub lifetime: Option<Lifetime>,
    pub is_bookkeeping: bool,
    /// `as cards` or `as dice`
    pub style: Option<StoreStyle>,
    /// `in order`
    pub is_ordered: bool,
    /// `in a row of N`
    pub row: Option<Expr>,
}

/// The word may be singular or plural: `piece`, `pieces`, `tag`, `tags`...
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Piece,
    Tag,
    Mark,
    Token,
    Store,
    Var,
    Sheet,
    History,
}

/// What follows `write`.
#[derive(Clone)]
#[cfg_attr(test, derive(Debug))]
pub enum Writing {
    /// `moves by letter except KINDS`, or with `None`, `moves by cell`
    Moves { unlettered: Option<Vec<Name>> },
    /// `cells by number from CORNER`, or with `None`, `cells by name`
    Cells { corner: Option<Name> },
    /// `cells along TRACK`
    Route(Expr),
    /// `warning "TEXT" when COND`
    Warning { text: String, condition: Expr },
    /// `columns without LETTERS`
    Columns { skipped: Vec<Name> },
    /// `header "NAME" as "VALUE"`
    Header { name: String, value: String },
    /// `no NAME in field N as "K" on CELL, "Q" on CELL`
    Field { name: Name, is_inverted: bool, number: usize, letters: Vec<(String, Name)> },
    /// `"WHAT IS SAID" as "SIGN"`
    Sign { said: String, sign: String },
    /// `KIND as "N"`, or `MOVE WORDS as "O-O"`
    Spelling { names: Vec<Name>, text: String },
}
