//! Boards of points, on which stacks grow in from the top and the bottom.

use super::DrawOptions;
use super::board::{self, MARGIN};
use super::ink::{BOLD, DIM, Ink};
use super::symbols::Symbols;
use crate::places;
use game::View;
use model::{Cell, Info};

/// A taller stack ends in its height.
const LENGTH: usize = 5;

pub fn lines(info: &Info, view: &View, symbols: &Symbols, extras: &DrawOptions) -> Vec<Ink> {
    let (cells, stacks) = (info.own_cells(), places::stacks(info, view));
    let contents = board::contents(info, view, symbols, extras);
    let widths = view.pieces.iter().map(|piece| symbols.piece(piece).width());
    let step = widths.chain(cells.iter().map(|cell| cell.name.len())).max().unwrap_or(0) + 2;
    let at_level = |cell: Cell, level: usize| match stacks.get(&cell).map_or(&[][..], Vec::as_slice) {
        [] if level == 0 => contents[cell.index()].clone(),
        stack if level + 1 == LENGTH && stack.len() > LENGTH => Ink::new(&stack.len().to_string(), BOLD),
        stack if level < stack.len() => symbols.piece(stack[stack.len() - 1 - level]),
        _ => symbols.region(cell).map(|region| symbols.of(region)).unwrap_or_default(),
    };
    let top = cells.iter().map(|cell| cell.y).max().unwrap_or(0);
    let row = |y: i32| {
        let mut lines = vec![Ink::default(); 1 + LENGTH];
        for (id, cell) in (0..).map(Cell).zip(cells).filter(|(_, cell)| cell.y == y) {
            let (column, name) = (MARGIN + step * cell.x as usize, Ink::new(&cell.name, DIM));
            match extras.changed.contains(&id) {
                true => lines[0].put(column - 1, board::bracketed(name)),
                false => lines[0].put(column, name),
            }
            (0..LENGTH).for_each(|level| lines[1 + level].put(column, at_level(id, level)));
        }
        if 2 * y <= top {
            lines.reverse();
        }
        lines
    };
    (0..=top).rev().map(row).collect::<Vec<_>>().join(&Ink::default())
}
