//! Where each cell lies on its board.

use super::path::{Path, aside, between};
use super::scene::Point;
use crate::places::{self, DrawnLink};
use model::equipment::BoardStyle;
use model::{Cell, Grid, Info};

/// The distance between the centres of neighbouring cells.
pub const CELL: f32 = 30.0;
/// The width of the border around the cells.
pub const FRAME: f32 = 11.0;
const HEX_ROW: f32 = 26.0;
const HEX_RADIUS: f32 = HEX_ROW / 1.5;
/// A point, with its half of the gap to the one opposite.
const POINT_SIZE: Point = (24.0, 132.0);
/// Dots and hexagons stand this much further apart where things lie between them.
const LINK_STRETCH: f32 = 1.5;
/// Of the part of a link that takes clicks. It leaves the cells room to be clicked too.
pub(super) const LINK_HALF_WIDTH: f32 = 6.0;

pub struct BoardLayout<'a> {
    pub(super) info: &'a Info,
    flipped: bool,
    pub(super) style: BoardStyle,
    /// From one `x`, and from one `y`, to the next.
    step: Point,
    /// The width and height of a cell.
    pub(super) size: Point,
    /// The highest `x` and `y` of any cell.
    pub last: (i32, i32),
    pub width: f32,
    pub height: f32,
}

impl<'a> BoardLayout<'a> {
    pub fn new(info: &'a Info, flipped: bool) -> Self {
        let last = info.own_cells().iter().fold((0, 0), |(x, y), cell| (cell.x.max(x), cell.y.max(y)));
        let has_links = places::links(info).next().is_some();
        let style = match info.equipment.board {
            BoardStyle::Points if info.grid == Grid::Hex => BoardStyle::Cells,
            style => style,
        };
        let stretch = if has_links && (places::is_dotted(info) || info.grid == Grid::Hex) { LINK_STRETCH } else { 1.0 };
        let size = if style == BoardStyle::Points { POINT_SIZE } else { (CELL * stretch, CELL * stretch) };
        let step = if info.grid == Grid::Hex { (size.0 / 2.0, HEX_ROW * stretch) } else { size };
        let (width, height) = match style {
            BoardStyle::Absent => (0.0, 0.0),
            _ => (last.0 as f32 * step.0 + size.0 + 2.0 * FRAME, last.1 as f32 * step.1 + size.1 + 2.0 * FRAME),
        };
        Self { info, flipped, style, step, size, last, width, height }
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
