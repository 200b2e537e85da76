//! A game's standard notation, as its `write` clauses give it.

use super::Cell;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Notation {
    /// Whether the game says how moves or cells are written.
    pub is_standard: bool,
    /// The kinds whose letter a move leaves out. `None` unless moves are written by letter.
    pub unlettered: Option<Vec<String>>,
    /// `None` unless cells are written by number.
    pub numbered_from: Option<Corner>,
    /// By player, the cells that can be typed by their distance from the last. It is empty in most games.
    pub routes: Vec<Vec<Cell>>,
    /// What may be said of a FEN.
    pub warnings: Vec<String>,
    /// The letters that name no column.
    pub skipped_letters: Vec<char>,
    /// Capitals, by the name of a kind or a player.
    pub letters: BTreeMap<String, char>,
    pub spellings: Vec<Spelling>,
    /// What is written after a move, by what a rule said of it.
    pub signs: BTreeMap<String, String>,
    /// By their place in a FEN, from 1.
    pub fields: BTreeMap<usize, FenField>,
    /// For a game that is written out.
    pub headers: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub is_up: bool,
    pub is_left: bool,
}

/// A special name for a move that chooses certain words.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub name: String,
    pub words: Vec<String>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct FenField {
    /// A mark or a variable.
    pub name: String,
    /// Whether a letter says that its cell lacks the mark.
    pub is_inverted: bool,
    /// Each with the name of its cell. With none, a mark is written as its cells.
    pub letters: Vec<(char, String)>,
}
