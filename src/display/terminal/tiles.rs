//! Tiles with edges, each drawn with what it shows on every side; and the tiles that are still to be laid.

use super::DrawOptions;
use super::board::MARGIN;
use super::ink::{DIM, Ink};
use super::lattice::{self, Canvas};
use super::symbols::Symbols;
use crate::places;
use game::View;
use model::tiles::{Tile, TilePart};
use model::{Cell, Grid, Info};

/// More than this are too many to go through.
const MOST_LISTED: usize = 24;

/// Some cells of one board. `contents` are by cell.
pub fn lines(
    info: &Info,
    view: &View,
    symbols: &Symbols,
    extras: &DrawOptions,
    cells: &[Cell],
    contents: &[Ink],
) -> Vec<Ink> {
    let has_links = lattice::links_of(info, cells).next().is_some();
    let (step, height) = match (info.grid, has_links) {
        (Grid::Square, false) => (8, 3),
        (Grid::Square, true) => (12, 4),
        (Grid::Hex, false) => (5, 3),
        (Grid::Hex, true) => (6, 4),
    };
    let left = cells.iter().map(|cell| info.cells[cell.index()].x).min().unwrap_or(0);
    let spot = |(x, y): (i32, i32)| (MARGIN as i32 + 7 + step * (x - left), -height * y);
    let spot_of = |cell: Cell| spot((info.cells[cell.index()].x, info.cells[cell.index()].y));
    let (mut canvas, stacks) = (Canvas::default(), places::stacks(info, view));
    for &cell in cells {
        let (column, line) = spot_of(cell);
        let part = stacks.get(&cell).and_then(|stack| info.part_of(stack[0]));
        for way in info.grid.sides() {
            let Some((edge, (x, y))) = part.and_then(|part| part.edge(way)).zip(way.offset(info.grid)) else {
                continue;
            };
            let across = if y == 0 { 3 * x.signum() } else { 2 * x };
            canvas.write((column + across, line - y), symbols.motif(edge.motif));
        }
        let mark = view.marks.iter().find(|mark| mark.cell == cell).filter(|_| part.is_some());
        let content = mark.map_or_else(|| contents[cell.index()].clone(), |mark| symbols.mark(mark));
        canvas.write_cell((column, line), &content, extras.changed.contains(&cell));
    }
    for link in lattice::links_of(info, cells) {
        if let Some(content) = lattice::link_content(view, symbols, &link) {
            canvas.write(lattice::middle(link.ends.map(spot)), content);
        }
    }
    canvas.with_coordinates(info, cells, spot_of)
}

/// Each tile that is in view off the board, as it is drawn, and then how to turn one.
pub fn to_be_laid(info: &Info, view: &View, symbols: &Symbols) -> Vec<Ink> {
    let is_in_view = |tile: &&Tile| {
        view.stores.iter().flat_map(|store| &store.1).any(|&(word, count)| word == tile.word && count > 0)
            || view.variables.iter().any(|(_, value)| value == info.word(tile.word))
    };
    let tiles: Vec<&Tile> = info.equipment.tiles.iter().filter(is_in_view).collect();
    let describe = |tile: &&Tile| Ink::plain(&format!("{} ", info.word(tile.word))).then(drawing(info, symbols, tile));
    let mut items: Vec<Ink> = tiles.iter().filter(|_| tiles.len() <= MOST_LISTED).map(describe).collect();
    let advice = match tiles.iter().any(|tile| tile.has_edges) {
        true => "(edges go clockwise from the top; place one as NAME TURNS CELL, turning clockwise)",
        false => "(place one by its name and the cells that it covers)",
    };
    items.extend(tiles.first().map(|_| Ink::new(advice, DIM)));
    items
}

/// Its edges in order, or else its rows, with `/` between them.
fn drawing(info: &Info, symbols: &Symbols, tile: &Tile) -> Ink {
    let parts = &tile.forms[0].parts;
    if tile.has_edges {
        let edges =
            info.grid.sides().map(|way| parts[0].edge(way).map_or(Ink::plain("."), |it| symbols.motif(it.motif)));
        return edges.fold(Ink::default(), Ink::then);
    }
    let xs = || parts.iter().map(|part| part.offset.0);
    let columns = xs().min().unwrap_or(0)..=xs().max().unwrap_or(0);
    let symbol = |part: &TilePart| part.motif.map_or(Ink::plain("X"), |motif| symbols.motif(motif));
    let at = |offset| parts.iter().find(|part| part.offset == offset).map_or(Ink::plain("."), symbol);
    let row = |y| columns.clone().map(|x| at((x, y))).fold(Ink::default(), Ink::then);
    let rows = (0..=parts[parts.len() - 1].offset.1).rev().map(row);
    rows.reduce(|above, row| above.then(Ink::plain("/")).then(row)).unwrap_or_default()
}
