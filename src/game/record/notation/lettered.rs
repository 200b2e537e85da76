//! A move that names its piece by a letter, and only as much of its cell as it must: `Nf3`, `exd5`, `R1a3`, `e8=Q`.

use super::{Alphabet, DASHES};
use model::{Cell, PieceInfo, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algebraic {
    /// `None` for a kind with no letter, or for any kind if the whole cell is given.
    pub kind: Option<Word>,
    pub column: Option<char>,
    pub row: Option<u32>,
    pub to: Cell,
}

impl Algebraic {
    /// The move, and the kind that the piece is to become.
    pub fn parse(alphabet: &Alphabet, text: &str) -> Option<(Self, Option<Word>)> {
        let (text, after) = text.split_at(text.rfind(|letter: char| letter.is_ascii_digit())? + 1);
        let becomes = match after.trim_matches(['=', '/', '(', ')']).chars().collect::<Vec<_>>()[..] {
            [] => None,
            [letter] => Some(alphabet.kind(letter)?),
            _ => return None,
        };
        let (column_starts, _) = without_digits(text).char_indices().next_back()?;
        let to = alphabet.info.cell_named(&text[column_starts..].to_lowercase())?;
        let mover = text[..column_starts].trim_end_matches(['x', 'X', '×', ':']).trim_end_matches(DASHES);
        let (letters, row) = mover.split_at(without_digits(mover).len());
        let row = if row.is_empty() { None } else { Some(row.parse().ok()?) };
        let is_column = |letter: char| alphabet.info.cells.iter().any(|cell| cell.name.starts_with(letter));
        let (kind, column) = match letters.chars().collect::<Vec<_>>()[..] {
            [] => (None, None),
            [column] if is_column(column) => (None, Some(column)),
            [letter] => (Some(alphabet.kind(letter)?), None),
            [letter, column] if is_column(column) => (Some(alphabet.kind(letter)?), Some(column)),
            _ => return None,
        };
        Some((Self { kind, column, row, to }, becomes))
    }

    pub fn is_made_by(&self, alphabet: &Alphabet, piece: &PieceInfo) -> bool {
        let (column, row) = alphabet.column_and_row(piece.cell);
        let is_whole_cell = self.column.is_some() && self.row.is_some();
        let is_unlettered = piece.kind.is_some_and(|kind| alphabet.is_unlettered(kind));
        let keeps_column = self.kind.is_some() || column == alphabet.column_and_row(self.to).0;
        self.kind.map_or(is_whole_cell || is_unlettered, |kind| piece.kind == Some(kind))
            && self.column.map_or(keeps_column, |wanted| column.chars().eq([wanted]))
            && self.row.is_none_or(|wanted| row.parse() == Ok(wanted))
    }
}

fn without_digits(text: &str) -> &str {
    text.trim_end_matches(|letter: char| letter.is_ascii_digit())
}
