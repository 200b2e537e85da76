//! A board as a drawing in a test or a snapshot. What is drawn can be read back.

use super::pattern::{PiecePattern, word_named};
use language::syntax::ast::Name;
use model::ordering::Arrange;
use model::source::{Diagnostic, Span};
use model::{Cell, CellInfo, Grid, Info, PieceInfo, Player, Word};

/// The lines of a drawing, with row numbers and column letters.
pub fn draw(info: &Info, pieces: &[PieceInfo]) -> Vec<String> {
    let symbol_on = |cell: Cell| pieces.iter().find(|piece| piece.cell == cell).map_or('.', |p| symbol_of(info, p));
    let shown = info.cells_in_use(pieces.iter().map(|piece| piece.cell));
    let left = shown.iter().map(|cell| info.cells[cell.index()].x).min().unwrap_or(0);
    let mut lines = Vec::new();
    for row in rows(info, &shown) {
        let symbols = row.iter().map(|&(cell, place)| (place.x - left, symbol_on(cell).to_string()));
        lines.push(format!("{:>2} {}", row_number(info, row[0].0), spread(symbols)));
    }
    if let Some(letters) = column_letters(info, &shown) {
        lines.push(format!("   {letters}"));
    }
    lines
}

/// The pieces in a drawing. The legend goes before the usual symbols.
pub fn read(
    info: &Info,
    picture: &Name,
    legend: &[(String, PiecePattern)],
) -> Result<Vec<(Cell, PiecePattern)>, Diagnostic> {
    if info.boards.iter().any(|board| board.is_open) {
        let error = Diagnostic::error(picture.span, "an open table has no edge for a drawing to start from");
        return Err(error.hint("name the cells, as in `given ann ant on m13 n13`"));
    }
    let cells = info.cells_in_use([]);
    let rows = rows(info, &cells);
    let mut lines = symbols_by_line(picture);
    let text = |line: &[(char, Span)]| line.iter().map(|(symbol, _)| symbol).collect::<String>();
    let letters = column_letters(info, &cells).map(|letters| letters.replace(' ', ""));
    if lines.len() > rows.len() && lines.last().map(|line| text(line)) == letters {
        lines.pop();
    }
    if lines.len() != rows.len() {
        let message = format!("the board has {} rows, but this drawing has {}", rows.len(), lines.len());
        return Err(Diagnostic::error(picture.span, message));
    }
    let mut pieces = Vec::new();
    for (row, line) in rows.iter().zip(&lines) {
        let number = row_number(info, row[0].0);
        let is_numbered = line.len() == row.len() + number.len() && text(line).starts_with(number);
        let symbols = if is_numbered { &line[number.len()..] } else { line };
        if symbols.len() != row.len() {
            let names: Vec<&str> = row.iter().map(|(_, cell)| cell.name.as_str()).collect();
            let message = format!("row {number} has {} cells, but {} are drawn", row.len(), symbols.len());
            let error = Diagnostic::error(line[0].1.to(line[line.len() - 1].1), message);
            return Err(error.hint(format!("draw one symbol or `.` for each of {}", names.join(" "))));
        }
        for (&(cell, _), &(symbol, span)) in row.iter().zip(symbols).filter(|(_, (symbol, _))| *symbol != '.') {
            let named = legend.iter().find(|(name, _)| name.starts_with(symbol)).map(|(_, pattern)| pattern.clone());
            let pattern = named.or_else(|| usual_meaning(info, symbol)).ok_or_else(|| {
                Diagnostic::error(span, format!("`{symbol}` does not stand for one piece")).hint(format!(
                    "after the drawing, write `where {symbol} = {} KIND`",
                    info.players[usize::from(symbol.is_lowercase()) % info.players.len()]
                ))
            })?;
            pieces.push((cell, pattern));
        }
    }
    Ok(pieces)
}

fn symbols_by_line(picture: &Name) -> Vec<Vec<(char, Span)>> {
    let mut lines = vec![Vec::new()];
    for (offset, symbol) in picture.text.char_indices() {
        let start = picture.span.start + offset as u32;
        match lines.last_mut() {
            Some(line) if !symbol.is_whitespace() => {
                line.push((symbol, Span { start, end: start + symbol.len_utf8() as u32, ..picture.span }));
            }
            _ if symbol == '\n' => lines.push(Vec::new()),
            _ => {}
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn usual_meaning(info: &Info, symbol: char) -> Option<PiecePattern> {
    let kinds = info.kinds().into_iter().filter_map(|kind| word_named(info, kind));
    let pieces = kinds.flat_map(|kind| (0..info.players.len() as u16).map(move |owner| (Player(owner), kind)));
    let mut meanings = pieces.filter(|&(owner, kind)| usual_symbol(info, owner, kind) == symbol);
    let (owner, kind) = meanings.next().filter(|_| meanings.next().is_none())?;
    Some(PiecePattern { owner, kind: Some(kind), tags: Vec::new(), turn: None })
}

fn symbol_of(info: &Info, piece: &PieceInfo) -> char {
    piece.kind.map_or('?', |kind| usual_symbol(info, piece.owner, kind))
}

/// A capital for the first player and a small letter for the second. With more players, the player's number.
fn usual_symbol(info: &Info, owner: Player, kind: Word) -> char {
    if info.players.len() > 2 {
        return char::from_digit(u32::from(owner.0) + 1, 36).unwrap_or('?');
    }
    let letter = letter_of(info, kind);
    if owner == Player(0) { letter.to_uppercase().next() } else { letter.to_lowercase().next() }.unwrap_or(letter)
}

/// The first letter of a kind's symbol or name that no other kind has a better claim to. Short names choose first.
fn letter_of(info: &Info, kind: Word) -> char {
    let mut kinds = info.kinds();
    kinds.arrange_by_key(|name| name.chars().count());
    let mut taken = Vec::new();
    for name in kinds {
        let look = info.looks.get(name).and_then(|look| look.symbol.as_deref()).unwrap_or_default();
        let letters = look.chars().chain(name.chars()).chain('a'..='z').filter(|letter| letter.is_alphabetic());
        let letter = letters.flat_map(char::to_lowercase).find(|letter| !taken.contains(letter)).unwrap_or('?');
        if name == info.words[kind.index()] {
            return letter;
        }
        taken.push(letter);
    }
    '?'
}

/// The rows of some cells from the top down, each from left to right.
fn rows<'a>(info: &'a Info, cells: &[Cell]) -> Vec<Vec<(Cell, &'a CellInfo)>> {
    let mut cells: Vec<_> = cells.iter().map(|&cell| (cell, &info.cells[cell.index()])).collect();
    cells.arrange_by_key(|(_, cell)| (-cell.y, cell.x));
    cells.chunk_by(|one, other| one.1.y == other.1.y).map(<[_]>::to_vec).collect()
}

fn row_number(info: &Info, cell: Cell) -> &str {
    info.label(cell).trim_start_matches(char::is_alphabetic)
}

/// `None` where the columns slant, as on most hex boards, so that no letter stands under its column.
fn column_letters(info: &Info, cells: &[Cell]) -> Option<String> {
    let column = |&cell: &Cell| (info.cells[cell.index()].x, info.label(cell).trim_end_matches(char::is_numeric));
    let mut columns: Vec<_> = cells.iter().map(column).collect();
    columns.arrange();
    columns.dedup();
    let is_slanted = info.grid == Grid::Hex && columns.windows(2).any(|pair| pair[0].0 == pair[1].0);
    let is_crowded = info.boards.iter().any(|board| board.is_open) && columns.iter().any(|column| column.1.len() > 1);
    let (left, last) = (columns[0].0, columns[columns.len() - 1].1);
    match is_crowded {
        _ if is_slanted => None,
        true => Some(format!("{} to {last}", columns[0].1)),
        false => Some(spread(columns.into_iter().map(|(x, letters)| (x - left, letters.to_owned())))),
    }
}

/// Sets each text at twice its `x`.
fn spread(texts: impl Iterator<Item = (i32, String)>) -> String {
    let mut line = String::new();
    for (x, text) in texts {
        let gap = (2 * x as usize).saturating_sub(line.chars().count());
        line += &format!("{:gap$}{text}", "");
    }
    line
}
