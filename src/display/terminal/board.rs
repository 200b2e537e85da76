//! The cells, laid out by their coordinates.

use super::DrawOptions;
use super::ink::{BOLD, DIM, Ink};
use super::symbols::Symbols;
use crate::places;
use game::View;
use model::ordering::IntoTree;
use model::{Cell, CellInfo, Grid, Info};
use std::collections::BTreeMap;

/// The columns before the first cell, which hold the row's number.
pub const MARGIN: usize = 4;

/// What shows on each cell: its top piece with the height of its stack, or else a mark, fog or its region.
pub fn contents(info: &Info, view: &View, symbols: &Symbols, extras: &DrawOptions) -> Vec<Ink> {
    let stacks = places::stacks(info, view);
    let content = |(index, cell): (usize, &CellInfo)| {
        let id = Cell(index as u16);
        let height = |count: usize| if count > 1 { Ink::new(&count.to_string(), BOLD) } else { Ink::default() };
        let piece = stacks.get(&id).map(|stack| symbols.piece(stack[0]).then(height(stack.len())));
        let mark = || view.marks.iter().find(|mark| mark.cell == id).map(|mark| symbols.mark(mark));
        let fog = || view.unseen.contains(&id).then(Symbols::fog);
        let bare = || match symbols.region(id).map(|name| symbols.of(name)) {
            region if info.grid == Grid::Hex && extras.in_colour => {
                Ink::new(&cell.name, DIM).then(region.unwrap_or_default())
            }
            region => region.unwrap_or_else(|| Ink::new(".", DIM)),
        };
        piece.or_else(mark).or_else(fog).unwrap_or_else(bare)
    };
    info.own_cells().iter().enumerate().map(content).collect()
}

pub fn bracketed(content: Ink) -> Ink {
    Ink::new("[", BOLD).then(content).then(Ink::new("]", BOLD))
}

pub fn lines(info: &Info, view: &View, symbols: &Symbols, extras: &DrawOptions) -> Vec<Ink> {
    let (is_hex, cells) = (info.grid == Grid::Hex, info.own_cells());
    let contents = contents(info, view, symbols, extras);
    // Room for a tag and the brackets, so that the board keeps its size as the game goes on.
    let usual = if symbols.shows_kinds { 2 } else { 1 } + usize::from(places::stack_height(info) > 1);
    let widest = contents.iter().map(Ink::width).max().unwrap_or(0).max(usual) + 2;
    let step = if is_hex { widest.div_ceil(2).max(usual + 1) } else { widest };
    let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let column = |x: i32| MARGIN + 1 + step * (x - left) as usize;
    let right = cells.iter().map(|cell| column(cell.x)).max().unwrap_or(0) + widest;

    let mut rows: BTreeMap<i32, Vec<usize>> = BTreeMap::new();
    cells.iter().enumerate().for_each(|(index, cell)| rows.entry(-cell.y).or_default().push(index));
    let are_columns_upright = are_columns_upright(cells);
    let letters = |row: Option<&Vec<usize>>| {
        let beside = row.into_iter().flatten().map(|&index| &cells[index]);
        let named: Vec<&CellInfo> = if are_columns_upright { cells.iter().collect() } else { beside.collect() };
        let by_place: BTreeMap<i32, &str> = named.iter().map(|cell| (cell.x, split(cell).0)).into_tree();
        let mut line = Ink::default();
        by_place.into_iter().for_each(|(x, letters)| line.put(column(x), Ink::new(letters, DIM)));
        line
    };
    let draw_row = |row: &Vec<usize>| {
        let label = |index: usize| if are_columns_upright { split(&cells[index]).1 } else { &cells[index].name };
        let mut line = Ink::new(&format!("{:>3}", label(row[0])), DIM);
        for &index in row {
            let (at, content) = (column(cells[index].x), contents[index].clone());
            match extras.changed.contains(&Cell(index as u16)) {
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
pub fn are_columns_upright(cells: &[CellInfo]) -> bool {
    let mut places = BTreeMap::new();
    cells.iter().all(|cell| *places.entry(split(cell).0).or_insert(cell.x) == cell.x)
}

/// A cell's letters and its number.
pub fn split(cell: &CellInfo) -> (&str, &str) {
    cell.name.split_at(cell.name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0))
}
