//! Where each cell lies in the picture.

use crate::places::{self, DrawnLink};
use model::equipment::BoardStyle;
use model::{Cell, Grid, Info};

/// The distance between the centres of neighbouring cells.
pub const CELL: f32 = 60.0;
/// The width of the border around the cells.
pub const FRAME: f32 = 22.0;
const HEX_ROW: f32 = 52.0;
const HEX_RADIUS: f32 = 34.7;
/// A point, with its half of the gap to the one opposite.
const POINT_SIZE: Point = (48.0, 256.0);
/// Dots and hexagons stand this much further apart where things lie between them.
const LINK_STRETCH: f32 = 1.5;
/// Of the part of a link that takes clicks. It leaves the cells room to be clicked too.
pub(super) const LINK_HALF_WIDTH: f32 = 12.0;

pub type Point = (f32, f32);

pub struct BoardLayout<'a> {
    info: &'a Info,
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

    /// The path of a cell's edge, shrunk by `scale`.
    pub fn outline(&self, (x, y): Point, scale: f32) -> String {
        let half = self.size.0 / 2.0 * scale;
        let (left, right) = (x - half, x + half);
        match self.info.grid {
            Grid::Square => {
                let rise = half + (self.size.1 - self.size.0) / 2.0;
                format!("M{left:.1} {:.1}H{right:.1}V{:.1}H{left:.1}Z", y - rise, y + rise)
            }
            Grid::Hex => {
                let radius = HEX_RADIUS * scale * self.size.0 / CELL;
                let [top, upper, lower, bottom] = [-1.0, -0.5, 0.5, 1.0].map(|part| y + part * radius);
                format!(
                    "M{x} {top:.1}L{right:.1} {upper:.1}V{lower:.1}L{x} {bottom:.1}L{left:.1} {lower:.1}V{upper:.1}Z"
                )
            }
        }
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

    /// The path of the part of the picture that is a cell's or a link's own.
    pub fn patch(&self, place: Cell) -> String {
        match places::link(self.info, place) {
            Some(link) => self.link_outline(&link, LINK_HALF_WIDTH),
            None if self.style == BoardStyle::Graph => circle(self.centre(place), 26.0),
            None => self.outline(self.centre(place), 1.0),
        }
    }

    /// The path of a narrow shape along a link.
    pub(super) fn link_outline(&self, link: &DrawnLink, half_width: f32) -> String {
        let span @ [one, other] = self.span(link);
        let (tip, shoulder) = if places::is_dotted(self.info) { (0.2, 0.3) } else { (0.0, 0.2) };
        let at = |share: f32, off: f32| aside(between(one, other, share), span, off);
        let corners = [
            at(tip, 0.0),
            at(shoulder, half_width),
            at(1.0 - shoulder, half_width),
            at(1.0 - tip, 0.0),
            at(1.0 - shoulder, -half_width),
            at(shoulder, -half_width),
        ];
        format!("M{}Z", corners.map(|(x, y)| format!("{x:.1} {y:.1}")).join("L"))
    }

    fn ends(&self, link: &DrawnLink) -> [Point; 2] {
        link.ends.map(|(x, y)| self.centre_at(x, y))
    }
}

pub(super) fn between(one: Point, other: Point, share: f32) -> Point {
    (one.0 + (other.0 - one.0) * share, one.1 + (other.1 - one.1) * share)
}

/// A point, moved at right angles to a line.
pub(super) fn aside((x, y): Point, [one, other]: [Point; 2], distance: f32) -> Point {
    let (across, down) = (other.0 - one.0, other.1 - one.1);
    let share = distance / across.hypot(down);
    (x - down * share, y + across * share)
}

pub(super) fn segment([(x1, y1), (x2, y2)]: [Point; 2]) -> String {
    format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}")
}

pub(super) fn circle((x, y): Point, radius: f32) -> String {
    format!("M{:.1} {y:.1}a{radius} {radius} 0 1 0 {1} 0a{radius} {radius} 0 1 0 -{1} 0Z", x - radius, 2.0 * radius)
}
