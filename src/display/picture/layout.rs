//! Where each cell lies on its board.

use super::framing::Framing;
use super::path::{Path, aside, between};
use super::scene::Point;
use crate::places::{self, DrawnLink};
use game::View;
use model::equipment::BoardStyle;
use model::{BoardInfo, Cell, CellInfo, Grid, Info};

/// The distance between the centres of neighbouring cells.
pub const CELL: f32 = 30.0;
/// The width of the border around the cells.
pub const FRAME: f32 = 11.0;
pub const HEX_ROW: f32 = 26.0;
pub const HEX_RADIUS: f32 = HEX_ROW / 1.5;
/// A point, with its half of the gap to the one opposite.
const POINT_SIZE: Point = (24.0, 132.0);
/// Dots and hexagons stand this much further apart where things lie between them.
const LINK_STRETCH: f32 = 1.5;
/// Of the part of a link that takes clicks. It leaves the cells room to be clicked too.
pub(super) const LINK_HALF_WIDTH: f32 = 6.0;

/// Of an open table, at least so many cells show each way from the middle.
const LEAST_OPEN: i32 = 2;
/// The rows beyond the reach of an open table, on which nothing comes to lie, where its tiles are small.
const MARGIN: i32 = 2;
/// How many cells of an open table of one row lie in line, on a wide screen and on a narrow one, before it turns back.
const FOLDS: [i32; 2] = [17, 9];

pub struct BoardLayout<'a> {
    pub(super) info: &'a Info,
    pub(crate) board: &'a BoardInfo,
    /// Those that are drawn, in order.
    pub(super) cells: Vec<Cell>,
    flipped: bool,
    pub(super) style: BoardStyle,
    /// From one `x`, and from one `y`, to the next.
    step: Point,
    /// The width and height of a cell.
    pub(super) size: Point,
    /// The length of the lines into which a long row is folded.
    fold: Option<i32>,
    /// The lowest column and row of any cell, and how far the highest are from those.
    pub(super) first: (i32, i32),
    pub(super) last: (i32, i32),
    pub width: f32,
    pub height: f32,
}

/// Whether a board is a row that winds to and fro, as a line of dominoes does.
pub fn is_folded(info: &Info, board: &BoardInfo) -> bool {
    let mut rows = board.own_cells().map(|cell| info.cells[cell.index()].y);
    let is_one_row = rows.next().zip(rows.next_back()).is_some_and(|(low, high)| high - low == 2 * MARGIN);
    let can_bend = info.equipment.tiles.iter().all(|tile| !tile.has_edges && tile.size() <= 2);
    board.is_open && is_one_row && can_bend && info.grid == Grid::Square
}

impl<'a> BoardLayout<'a> {
    /// Every cell, with any boards side by side.
    pub fn new(info: &'a Info, flipped: bool) -> Self {
        Self::of(info, &info.boards[0], (0..info.own_cells().len() as u16).map(Cell).collect(), flipped, None)
    }

    /// One for each board. That of an open table holds the part in use, with room round it for any tile.
    pub(crate) fn each(info: &'a Info, view: &View, framing: &Framing) -> Vec<Self> {
        // A tile in hand is shown the way up in which it would be laid.
        let flipped = framing.flipped && info.equipment.tiles.iter().all(|tile| !tile.has_edges);
        let layout = |board: &'a BoardInfo| {
            let mut cells = if board.is_open { in_use(info, board, view) } else { board.own_cells().collect() };
            let fold = is_folded(info, board).then_some(FOLDS[usize::from(framing.is_narrow)]);
            cells.retain(|cell| fold.is_none() || info.cells[cell.index()].y == info.cells[board.middle().index()].y);
            Self::of(info, board, cells, flipped, fold)
        };
        info.boards.iter().filter(|_| info.equipment.board != BoardStyle::Absent).map(layout).collect()
    }

    fn of(info: &'a Info, board: &'a BoardInfo, cells: Vec<Cell>, flipped: bool, fold: Option<i32>) -> Self {
        let has_links = places::links(info).any(|link| cells.binary_search(&link.cell).is_ok());
        let style = match info.equipment.board {
            BoardStyle::Points if info.grid == Grid::Hex => BoardStyle::Cells,
            style => style,
        };
        let stretch = if has_links && (places::is_dotted(info) || info.grid == Grid::Hex) { LINK_STRETCH } else { 1.0 };
        let size = if style == BoardStyle::Points { POINT_SIZE } else { (CELL * stretch, CELL * stretch) };
        let step = if info.grid == Grid::Hex { (size.0 / 2.0, HEX_ROW * stretch) } else { size };
        let (first, last, width, height) = ((0, 0), (0, 0), 0.0, 0.0);
        let mut layout = Self { info, board, cells, flipped, style, step, size, fold, first, last, width, height };
        let spots = layout.cells.iter().map(|cell| &info.cells[cell.index()]).map(|it| layout.folded(it.x, it.y));
        // A folded row keeps its whole width, so that it does not shift as it grows.
        let ends = fold.into_iter().flat_map(|length| [(0, 0), (length - 1, 0)]);
        let Some((low, high)) = bounds(spots.chain(ends)).filter(|_| style != BoardStyle::Absent) else {
            return layout;
        };
        (layout.first, layout.last) = (low, (high.0 - low.0, high.1 - low.1));
        layout.width = layout.last.0 as f32 * step.0 + size.0 + 2.0 * FRAME;
        layout.height = layout.last.1 as f32 * step.1 + size.1 + 2.0 * FRAME;
        layout
    }

    /// Whether a cell, a link or a place in a stack is drawn here.
    pub(super) fn has(&self, place: Cell) -> bool {
        let cell = places::link(self.info, place).map_or_else(|| places::ground(self.info, place), |link| link.cell);
        self.cells.binary_search(&cell).is_ok()
    }

    pub(super) fn links(&self) -> impl Iterator<Item = DrawnLink> {
        places::links(self.info).filter(|link| self.has(link.place))
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (Cell, &'a CellInfo)> {
        self.cells.iter().map(|&cell| (cell, &self.info.cells[cell.index()]))
    }

    /// A folded row runs to the right, takes two steps down, and runs back.
    fn folded(&self, x: i32, y: i32) -> (i32, i32) {
        let Some(length) = self.fold else { return (x, y) };
        let along = x - self.info.cells[self.board.middle().index()].x + length / 2;
        let (line, place) = (along.div_euclid(length + 1), along.rem_euclid(length + 1));
        let column = place.min(length - 1);
        (if line % 2 == 0 { column } else { length - 1 - column }, -2 * line - i32::from(place == length))
    }

    /// The middle of a cell or a link. A place in a stack has its cell's.
    pub fn centre(&self, place: Cell) -> Point {
        let cell = &self.info.cells[place.index()];
        match places::link(self.info, place).map(|link| self.ends(&link)) {
            Some([one, other]) => between(one, other, 0.5),
            None => self.centre_at(cell.x, cell.y),
        }
    }

    /// The centre of a place on the grid, whether or not a cell is there.
    pub fn centre_at(&self, x: i32, y: i32) -> Point {
        let (x, y) = self.folded(x, y);
        let (x, y) = (x - self.first.0, y - self.first.1);
        let (column, row) = if self.flipped { (self.last.0 - x, y) } else { (x, self.last.1 - y) };
        (FRAME + self.size.0 / 2.0 + column as f32 * self.step.0, FRAME + self.size.1 / 2.0 + row as f32 * self.step.1)
    }

    /// Of a cell that is shrunk by `scale`.
    pub(super) fn corners(&self, (x, y): Point, scale: f32) -> Vec<Point> {
        let half = self.size.0 / 2.0 * scale;
        let (left, right) = (x - half, x + half);
        match self.info.grid {
            Grid::Square => {
                let rise = half + (self.size.1 - self.size.0) / 2.0;
                vec![(left, y - rise), (right, y - rise), (right, y + rise), (left, y + rise)]
            }
            Grid::Hex => {
                let radius = HEX_RADIUS * scale * self.size.0 / CELL;
                let [top, upper, lower, bottom] = [-1.0, -0.5, 0.5, 1.0].map(|part| y + part * radius);
                vec![(x, top), (right, upper), (right, lower), (x, bottom), (left, lower), (left, upper)]
            }
        }
    }

    pub(super) fn outline(&self, centre: Point, scale: f32) -> Path {
        Path::polygon(self.corners(centre, scale))
    }

    /// The ends of what lies on a link: a road from dot to dot, or a wall from corner to corner.
    pub(super) fn span(&self, link: &DrawnLink) -> [Point; 2] {
        let [one, other] = self.ends(link);
        if places::is_dotted(self.info) {
            return [one, other];
        }
        let half = if self.info.grid == Grid::Hex { HEX_RADIUS * LINK_STRETCH / 2.0 } else { self.size.0 / 2.0 };
        [half, -half].map(|distance| aside(between(one, other, 0.5), [one, other], distance))
    }

    /// The part of the picture that is a cell's or a link's own.
    pub fn patch(&self, place: Cell) -> Path {
        match places::link(self.info, place) {
            Some(link) => self.link_outline(&link, LINK_HALF_WIDTH),
            None if self.style == BoardStyle::Graph => Path::circle(self.centre(place), 13.0),
            None => self.outline(self.centre(place), 1.0),
        }
    }

    /// A narrow shape along a link.
    pub(super) fn link_outline(&self, link: &DrawnLink, half_width: f32) -> Path {
        let span @ [one, other] = self.span(link);
        let (tip, shoulder) = if places::is_dotted(self.info) { (0.2, 0.3) } else { (0.0, 0.2) };
        let at = |share: f32, off: f32| aside(between(one, other, share), span, off);
        Path::polygon([
            at(tip, 0.0),
            at(shoulder, half_width),
            at(1.0 - shoulder, half_width),
            at(1.0 - tip, 0.0),
            at(1.0 - shoulder, -half_width),
            at(shoulder, -half_width),
        ])
    }

    fn ends(&self, link: &DrawnLink) -> [Point; 2] {
        link.ends.map(|(x, y)| self.centre_at(x, y))
    }
}

/// The lowest and the highest of some spots, each way.
fn bounds(spots: impl Iterator<Item = (i32, i32)>) -> Option<((i32, i32), (i32, i32))> {
    spots
        .map(|spot| (spot, spot))
        .reduce(|(low, high), ((x, y), _)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))))
}

fn in_use(info: &Info, board: &BoardInfo, view: &View) -> Vec<Cell> {
    let at = |cell: Cell| (info.cells[cell.index()].x, info.cells[cell.index()].y);
    let across = if info.grid == Grid::Hex { 2 } else { 1 };
    let reach = info.equipment.tiles.iter().map(|tile| tile.size() as i32).max().unwrap_or(1);
    let round = |(x, y): (i32, i32), reach: i32| [(x - across * reach, y - reach), (x + across * reach, y + reach)];
    let used = view.pieces.iter().map(|piece| piece.cell).chain(view.marks.iter().map(|mark| mark.cell));
    let used = used.filter(|&place| info.board_of(place) == board).flat_map(|place| round(at(place), reach));
    let (low, high) = bounds(used.chain(round(at(board.middle()), reach.max(LEAST_OPEN)))).unwrap_or_default();
    board
        .own_cells()
        .filter(|&cell| (low.0..=high.0).contains(&at(cell).0) && (low.1..=high.1).contains(&at(cell).1))
        .collect()
}
