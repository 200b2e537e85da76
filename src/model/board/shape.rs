//! The shapes that a board can be cut from.

use super::MAX_CELLS;
use super::way::Grid;
use crate::ordering::Arrange;

/// Cells with their names and places, not yet laid out in bits.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub grid: Grid,
    pub spots: Vec<Spot>,
    /// For a graph, the pairs of cells that are joined.
    pub lines: Option<Vec<[Spot; 2]>>,
    /// For an open table, how far play may spread from its middle: across, and up or down.
    pub reach: Option<(i32, i32)>,
}

/// `column` and `row` count from 1 and give the name. On a hex grid `x` counts half cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub column: i32,
    pub row: i32,
    pub x: i32,
}

impl Spot {
    /// On a square grid.
    pub fn named(name: &str) -> Option<Self> {
        let letters = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let digit =
            |column: i32, letter: u8| letter.is_ascii_lowercase().then(|| 26 * column + i32::from(letter - b'a') + 1);
        let column = (1..=2).contains(&letters.len()).then(|| letters.bytes().try_fold(0, digit))??;
        let row = name[letters.len()..].parse().ok().filter(|row| (1..=MAX_CELLS as i32).contains(row))?;
        Some(Self { column, row, x: column })
    }

    pub fn name(self) -> String {
        self.name_without(&[])
    }

    /// Where columns skip some letters.
    pub fn name_without(self, skipped: &[char]) -> String {
        let letters: Vec<char> = ('a'..='z').filter(|letter| !skipped.contains(letter)).collect();
        format!("{}{}", column_letters(self.column as usize, &letters), self.row)
    }
}

/// a to z, then aa, ab and so on.
fn column_letters(column: usize, letters: &[char]) -> String {
    let (rounds, letter) = ((column - 1) / letters.len(), letters[(column - 1) % letters.len()]);
    if rounds > 0 { format!("{}{letter}", column_letters(rounds, letters)) } else { letter.into() }
}

impl Shape {
    pub fn rectangle(columns: i64, rows: i64) -> Result<Self, String> {
        Self::keeping(Grid::Square, side(columns)?, side(rows)?, |_, _| true)
    }

    /// A `hexagon`, `rhombus`, `triangle` or `star` with this many cells along a side.
    pub fn hex(name: &str, size: i64) -> Result<Self, String> {
        let size = side(size)?;
        match name {
            "hexagon" => {
                Self::keeping(Grid::Hex, 2 * size - 1, 2 * size - 1, |column, row| (column - row).abs() < size)
            }
            "triangle" => Self::keeping(Grid::Hex, size, size, |column, row| column >= row),
            "star" => Self::keeping(Grid::Hex, 4 * size + 1, 4 * size + 1, |column, row| {
                let centre = 2 * size + 1;
                let axes = [column - centre, centre - row, row - column];
                axes.iter().all(|&axis| axis <= size) || axes.iter().all(|&axis| axis >= -size)
            }),
            _ => Self::keeping(Grid::Hex, size, size, |_, _| true),
        }
    }

    /// An open table. Past its reach lies a `margin`, so that a move which would go further is offered, and then fails.
    pub fn open(grid: Grid, reach: (i64, i64), margin: i64) -> Result<Self, String> {
        if reach.0.min(reach.1) < 0 {
            return Err(format!("an open table's reach must be 0 or more, but this is {}", reach.0.min(reach.1)));
        }
        let [across, up] = [reach.0, reach.1].map(|reach| reach.min(MAX_CELLS as i64) + margin);
        let shape = match grid {
            Grid::Square => Self::rectangle(2 * across + 1, 2 * up + 1),
            Grid::Hex => Self::hex("hexagon", across + 1),
        };
        let shape = shape.map_err(|error| format!("{error}, with a margin of {margin} around an open table"))?;
        Ok(Self { reach: Some((reach.0 as i32, reach.1 as i32)), ..shape })
    }

    /// A picture in which each `.` is a cell, and cells are two columns apart.
    pub fn drawing(grid: Grid, picture: &str) -> Result<Self, String> {
        let mut dots = Vec::new();
        for (line, text) in (0..).zip(picture.lines()) {
            for (column, letter) in (0..).zip(text.replace('\t', "    ").chars()) {
                match letter {
                    '.' => dots.push((column, line)),
                    _ if letter.is_whitespace() => {}
                    _ => return Err(format!("a board's drawing holds only dots and spaces, but this has {letter:?}")),
                }
            }
        }
        let left = dots.iter().map(|dot| dot.0).min().unwrap_or(0);
        let bottom = dots.iter().map(|dot| dot.1).max().unwrap_or(0);
        let parity = |&(column, line): &(i32, i32)| (column + if grid == Grid::Hex { line } else { 0 }) % 2;
        if let Some(stray) = dots.iter().find(|dot| parity(dot) != parity(&dots[0])) {
            let rule = if grid == Grid::Hex { "each row is one column out from the last" } else { "columns line up" };
            let row = bottom - stray.1 + 1;
            return Err(format!("a dot in row {row} is out of place: cells are two columns apart, and {rule}"));
        }
        let spot = |(column, line): (i32, i32)| {
            let x = if grid == Grid::Hex { column - left } else { (column - left) / 2 };
            Spot { column: x + 1, row: bottom - line + 1, x }
        };
        Self::checked(grid, dots.into_iter().map(spot).collect())
    }

    pub fn checked(grid: Grid, mut spots: Vec<Spot>) -> Result<Self, String> {
        if spots.is_empty() {
            return Err("this board has no cells".into());
        }
        if spots.len() > MAX_CELLS {
            return Err(too_many_cells());
        }
        spots.arrange_by_key(|spot| (spot.row, spot.x));
        Ok(Self { grid, spots, lines: None, reach: None })
    }

    fn keeping(grid: Grid, columns: i32, rows: i32, keep: impl Fn(i32, i32) -> bool) -> Result<Self, String> {
        let spots = (1..=rows)
            .flat_map(|row| (1..=columns).map(move |column| (column, row)))
            .filter(|&(column, row)| keep(column, row))
            .map(|(column, row)| Spot { column, row, x: if grid == Grid::Hex { 2 * column - row } else { column } });
        Self::checked(grid, spots.take(MAX_CELLS + 1).collect())
    }
}

fn side(length: i64) -> Result<i32, String> {
    match length {
        ..1 => Err(format!("a board's side must be 1 or more, but this is {length}")),
        _ if length > MAX_CELLS as i64 => Err(too_many_cells()),
        _ => Ok(length as i32),
    }
}

fn too_many_cells() -> String {
    format!("this board is too large: the limit is {MAX_CELLS} cells")
}
