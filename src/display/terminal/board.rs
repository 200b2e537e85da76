//! The cells, laid out by their coordinates.

use super::DrawOptions;
use super::ink::{BOLD, DIM, Ink};
use super::symbols::Symbols;
use crate::places;
use game::View;
use model::ordering::IntoTree;
use model::{Cell, Grid, Info};
use std::collections::BTreeMap;

/// The columns before the first cell, which hold the row's number.
pub const MARGIN: usize = 4;

/// What shows on each cell: its top piece with the height of its stack, or else a mark, fog or its region.
pub fn contents(info: &Info, view: &View, symbols: &Symbols, extras: &DrawOptions) -> Vec<Ink> {
    let stacks = places::stacks(info, view);
    let content = |id: Cell| {
        let height = |count: usize| if count > 1 { Ink::new(&count.to_string(), BOLD) } else { Ink::default() };
        let piece = stacks.get(&id).map(|stack| symbols.laid(stack[0]).then(height(stack.len())));
        let mark = || view.marks.iter().find(|mark| mark.cell == id).map(|mark| symbols.mark(mark));
        let fog = || view.unseen.contains(&id).then(Symbols::fog);
        let bare = || match symbols.region(id).map(|name| symbols.of(name)) {
            region if info.grid == Grid::Hex && extras.in_colour => {
                Ink::new(info.label(id), DIM).then(region.unwrap_or_default())
            }
            region => region.unwrap_or_else(|| Ink::new(".", DIM)),
        };
        piece.or_else(mark).or_else(fog).unwrap_or_else(bare)
    };
    (0..info.own_cells().len() as u16).map(Cell).map(content).collect()
}

pub fn bracketed(content: Ink) -> Ink {
    Ink::new("[", BOLD).then(content).then(Ink::new("]", BOLD))
}

/// Some cells of one board. `contents` are by cell.
pub fn lines(info: &Info, symbols: &Symbols, extras: &DrawOptions, cells: &[Cell], contents: &[Ink]) -> Vec<Ink> {
    let x = |cell: &Cell| info.cells[cell.index()].x;
    // Room for a tag and the brackets, so that the board keeps its size as the game goes on.
    let usual = if symbols.shows_kinds { 2 } else { 1 } + usize::from(places::stack_height(info) > 1);
    let widest = cells.iter().map(|cell| contents[cell.index()].width()).max().unwrap_or(0).max(usual) + 2;
    let step = if info.grid == Grid::Hex { widest.div_ceil(2).max(usual + 1) } else { widest };
    let left = cells.iter().map(x).min().unwrap_or(0);
    let column = |x: i32| MARGIN + 1 + step * (x - left) as usize;
    let right = cells.iter().map(|cell| column(x(cell))).max().unwrap_or(0) + widest;
    let mut rows: BTreeMap<i32, Vec<Cell>> = BTreeMap::new();
    cells.iter().for_each(|&cell| rows.entry(-info.cells[cell.index()].y).or_default().push(cell));
    let are_columns_upright = are_columns_upright(info, cells);
    let letters = |row: Option<&Vec<Cell>>| {
        let named = if are_columns_upright { cells } else { row.map_or(&[][..], Vec::as_slice) };
        let by_place: BTreeMap<i32, &str> = named.iter().map(|cell| (x(cell), split(info, *cell).0)).into_tree();
        let mut line = Ink::default();
        by_place.into_iter().for_each(|(x, letters)| line.put(column(x), Ink::new(letters, DIM)));
        line
    };
    let draw_row = |row: &Vec<Cell>| {
        let label = |cell: Cell| if are_columns_upright { split(info, cell).1 } else { info.label(cell) };
        let mut line = Ink::new(&format!("{:>3}", label(row[0])), DIM);
        for cell in row {
            let (at, content) = (column(x(cell)), contents[cell.index()].clone());
            match extras.changed.contains(cell) {
                true => line.put(at - 1, bracketed(content)),
                false => line.put(at, content),
            }
        }
        line.put(right, Ink::new(label(row[row.len() - 1]), DIM));
        line
    };
    let (top, bottom) = (letters(rows.values().next()), letters(rows.values().next_back()));
    [top].into_iter().chain(rows.values().map(draw_row)).chain([bottom]).collect()
}

/// Where columns slant, a letter above the board would mislead, so each row names its first and last cells.
pub fn are_columns_upright(info: &Info, cells: &[Cell]) -> bool {
    let (mut places, x) = (BTreeMap::new(), |cell: Cell| info.cells[cell.index()].x);
    cells.iter().all(|&cell| *places.entry(split(info, cell).0).or_insert(x(cell)) == x(cell))
}

/// A cell's letters and its number.
pub fn split(info: &Info, cell: Cell) -> (&str, &str) {
    let label = info.label(cell);
    label.split_at(label.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0))
}
