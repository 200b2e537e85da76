//! What a game is played with, for the screens that draw it.

pub use super::source::Picture;
use super::tiles::Tile;
use super::{Cell, Word};

#[derive(Clone, Debug, Default)]
pub struct Equipment {
    pub board: BoardStyle,
    /// The pairs of cells that a graph joins.
    pub lines: Vec<(Cell, Cell)>,
    pub cards: Vec<Card>,
    pub tiles: Vec<Tile>,
    /// The stores that hold cards or dice, each by its name without an owner.
    pub stores: Vec<(String, StoreStyle)>,
    /// Each row of piles, with the names of its piles, all without an owner.
    pub rows: Vec<(String, Vec<String>)>,
    /// In a game with rows, the word by which a decision chooses each store, and that store's name in a position.
    pub pile_words: Vec<(Word, String)>,
    pub sheets: Vec<Sheet>,
}

/// A score sheet.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub name: String,
    /// Each is a variable, here named without its owner.
    pub boxes: Vec<String>,
}

impl Sheet {
    /// The value of a box that has not been filled in.
    pub const BLANK: &str = "blank";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BoardStyle {
    /// Pieces stand inside squares or hexagons.
    #[default]
    Cells,
    /// The same, in two shades.
    Chequered,
    /// Each cell is a round hollow, in which marks lie in heaps.
    Pits,
    /// Pieces stand where the lines of a grid cross.
    Crossings,
    /// Stacks lie along long triangles that point in from the top and the bottom.
    Points,
    /// Pieces stand on dots, which [`Equipment::lines`] join.
    Graph,
    /// The game has no board.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreStyle {
    Cards,
    Dice,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub word: Word,
    /// What its name is made of: its suit and its rank, say, or just the name of a card that was written out.
    pub faces: Vec<String>,
    /// The name of its table, such as `cards`.
    pub table: String,
    /// Its name as it was typed in its row. It is empty for a card that was multiplied out.
    pub title: String,
    pub copies: u32,
    /// Its cells that are not blank, with what house rules have changed for good.
    pub fields: Vec<Field>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// What rules call its column.
    pub name: String,
    /// That column's heading, as it was typed.
    pub title: String,
    pub value: FieldValue,
}

/// A word is given by its name in the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldValue {
    Number(i64),
    Truth(bool),
    Word(String),
    Words(Vec<String>),
    Numbers(Vec<i64>),
    Text(String),
}
