//! Boards with lines between their cells: graphs, and boards with links.

use super::DrawOptions;
use super::board::{self, MARGIN, split};
use super::ink::{BOLD, DIM, Ink};
use super::symbols::Symbols;
use crate::places::{self, DrawnLink};
use game::View;
use model::board::Place;
use model::{Cell, Grid, Info, NameKind};
use std::collections::BTreeMap;

/// A column and a line of text. Cells are two lines apart.
type ScreenSpot = (i32, i32);

/// By line, then by column.
#[derive(Default)]
pub struct Canvas(BTreeMap<i32, BTreeMap<i32, Ink>>);

/// Some cells of one board. `contents` are by cell.
pub fn lines(
    info: &Info,
    view: &View,
    symbols: &Symbols,
    extras: &DrawOptions,
    cells: &[Cell],
    contents: &[Ink],
) -> Vec<Ink> {
    let widths = cells.iter().map(|cell| contents[cell.index()].width());
    let widest = widths.max().unwrap_or(0).max(1 + usize::from(symbols.shows_kinds));
    let left = cells.iter().map(|cell| info.cells[cell.index()].x).min().unwrap_or(0);
    let has_roads = places::is_dotted(info) && places::links(info).next().is_some();
    let half = (widest as i32 + 4) / 2 + if has_roads { 2 } else { 0 };
    let step = if info.grid == Grid::Hex { half + half % 2 } else { 2 * half };
    let spot = |(x, y): (i32, i32)| (MARGIN as i32 + half + step * (x - left), -2 * y);
    let spot_of = |cell: Cell| spot((info.cells[cell.index()].x, info.cells[cell.index()].y));

    let mut canvas = Canvas::default();
    let roads = links_of(info, cells).filter(|_| places::is_dotted(info)).map(|link| link.ends.map(spot));
    let joins = info
        .equipment
        .lines
        .iter()
        .filter(|line| cells.contains(&line.0))
        .map(|&(one, other)| [one, other].map(spot_of));
    roads.chain(joins).for_each(|ends| canvas.join(ends));
    for link in links_of(info, cells) {
        let (ends, is_new) = (link.ends.map(spot), extras.changed.contains(&link.place));
        let content = link_content(view, symbols, &link);
        if !places::is_dotted(info) {
            canvas.wall(info, ends, half, content.as_ref().map(|_| is_new));
        }
        let is_telling = places::is_dotted(info) || !has_one_kind_of_wall(info, view);
        content.filter(|_| is_telling).into_iter().for_each(|content| canvas.write(middle(ends), content));
    }
    cells
        .iter()
        .for_each(|&cell| canvas.write_cell(spot_of(cell), &contents[cell.index()], extras.changed.contains(&cell)));
    canvas.with_coordinates(info, cells, spot_of)
}

pub fn links_of(info: &Info, cells: &[Cell]) -> impl Iterator<Item = DrawnLink> {
    let is_beside = |link: &DrawnLink| matches!(info.cells[link.place.index()].place, Place::Link { cell, .. } if cells.contains(&cell));
    places::links(info).filter(is_beside)
}

pub fn link_content(view: &View, symbols: &Symbols, link: &DrawnLink) -> Option<Ink> {
    let piece = view.pieces.iter().find(|piece| piece.cell == link.place).map(|piece| symbols.piece(piece));
    piece.or_else(|| view.marks.iter().find(|mark| mark.cell == link.place).map(|mark| symbols.mark(mark)))
}

/// Whether a bare stroke says all that there is to say of what lies on links.
pub fn has_one_kind_of_wall(info: &Info, view: &View) -> bool {
    let is_link = |place| places::link(info, place).is_some();
    !places::is_dotted(info)
        && info.names.iter().filter(|name| name.kind == NameKind::Mark).count() == 1
        && view.marks.iter().all(|mark| is_link(mark.cell) && mark.owner.is_none() && mark.count == 1)
        && !view.pieces.iter().any(|piece| is_link(piece.cell))
}

pub fn middle([one, other]: [ScreenSpot; 2]) -> ScreenSpot {
    ((one.0 + other.0) / 2, (one.1 + other.1) / 2)
}

impl Canvas {
    pub fn write_cell(&mut self, spot: ScreenSpot, content: &Ink, is_changed: bool) {
        self.write(spot, if is_changed { board::bracketed(content.clone()) } else { content.clone() });
    }

    /// Its lines, with the rows' numbers and the columns' letters around them.
    pub fn with_coordinates(mut self, info: &Info, cells: &[Cell], spot_of: impl Fn(Cell) -> ScreenSpot) -> Vec<Ink> {
        let (are_columns_upright, (top, bottom)) = (board::are_columns_upright(info, cells), self.extent());
        for &cell in cells.iter().rev() {
            let ((column, line), (letters, number)) = (spot_of(cell), split(info, cell));
            let label = if are_columns_upright { number } else { info.label(cell) };
            self.0.entry(line).or_default().insert(0, Ink::new(&format!("{label:>3}"), DIM));
            for edge in [top - 1, bottom + 1].into_iter().filter(|_| are_columns_upright) {
                self.write((column, edge), Ink::new(letters, DIM));
            }
        }
        self.lines()
    }

    /// Centred, over whatever was there.
    pub fn write(&mut self, (column, line): ScreenSpot, ink: Ink) {
        let (line, width) = (self.0.entry(line).or_default(), ink.width() as i32);
        let start = column - (width - 1) / 2;
        line.retain(|column, _| !(start..start + width).contains(column));
        line.insert(start, ink);
    }

    fn join(&mut self, [one, other]: [ScreenSpot; 2]) {
        let (across, down) = (other.0 - one.0, other.1 - one.1);
        let stroke = match (across * down).signum() {
            _ if down == 0 => "-",
            0 => "|",
            1 => "\\",
            _ => "/",
        };
        let length = if down == 0 { across.abs() } else { down.abs() };
        for done in 1..length {
            let spot = (one.0 + across * done / length, one.1 + down * done / length);
            let is_crossed = self.0.get(&spot.1).and_then(|line| line.get(&spot.0)).map(|ink| ink.render(false));
            let crossing = if "-|".contains(stroke) { "+" } else { "X" };
            self.write(spot, Ink::new(if is_crossed.is_some_and(|it| it != stroke) { crossing } else { stroke }, DIM));
        }
    }

    /// The corners of a side between two cells, and any wall on it, which is doubled if it `is_new`.
    fn wall(&mut self, info: &Info, ends: [ScreenSpot; 2], half: i32, is_new: Option<bool>) {
        let ((column, line), [one, other]) = (middle(ends), ends);
        let (across, down) = (other.0 - one.0, other.1 - one.1);
        if info.grid == Grid::Square {
            let (aside, above) = if down == 0 { (0, 1) } else { (half, 0) };
            [1, -1].iter().for_each(|way| self.write((column + way * aside, line + way * above), Ink::new("+", DIM)));
        }
        let Some(is_new) = is_new else { return };
        let (strokes, reach) = match (across * down).signum() {
            _ if down == 0 => (["|", "‖"], 0),
            0 => (["-", "="], half - 1),
            1 => (["/"; 2], 0),
            _ => (["\\"; 2], 0),
        };
        (-reach..=reach).for_each(|off| self.write((column + off, line), Ink::new(strokes[usize::from(is_new)], BOLD)));
    }

    /// The first line and the last.
    fn extent(&self) -> (i32, i32) {
        (self.0.keys().next().copied().unwrap_or(0), self.0.keys().next_back().copied().unwrap_or(0))
    }

    fn lines(mut self) -> Vec<Ink> {
        let (top, bottom) = self.extent();
        let line = |number| {
            let mut line = Ink::default();
            self.0
                .remove(&number)
                .into_iter()
                .flatten()
                .for_each(|(column, ink)| line.put(column.max(0) as usize, ink));
            line
        };
        (top..=bottom).map(line).collect()
    }
}
