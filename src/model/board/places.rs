//! The places that a board has besides its cells: links between them, and room for stacks on them.

use super::{Board, Shape, Spot, Way};
use crate::{BoardInfo, Cell};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellInfo {
    /// Its column's letters and its row's number, after its board's prefix.
    pub name: String,
    /// From 0 at the left, with several boards side by side. On a hex grid it counts half cells, so neighbours in a row differ by 2.
    pub x: i32,
    /// From 0 at the bottom.
    pub y: i32,
    /// A link or a place in a stack has the `x` and `y` of its cell.
    #[doc(hidden)]
    pub place: Place,
    /// A link's name as the cell at its other end has it.
    #[doc(hidden)]
    pub alias: Option<String>,
}

/// By way.
pub const COMPASS: [&str; 8] = ["e", "ne", "n", "nw", "w", "sw", "s", "se"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Links {
    #[default]
    None,
    /// One place between each two neighbours.
    Inner,
    /// Those, and one on each outer side.
    Sides,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fittings {
    pub links: Links,
    /// How many pieces can lie under the top one on a cell.
    pub depth: u16,
}

/// One board, before it has its place among the others.
pub struct BoardPart {
    pub shape: Shape,
    pub fittings: Fittings,
    /// Its `cells` are still to be filled in.
    pub info: BoardInfo,
}

/// What a [`Cell`] number stands for. A board's own cells come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In a stack, this holds the top piece.
    Cell,
    /// One way from a cell. An outer side has no `other`.
    Link { cell: Cell, way: Way, other: Option<Cell> },
    /// Under so many pieces.
    Beneath { cell: Cell, depth: u16 },
}

/// A place, with where it lies in the layout.
pub(super) struct Fitting {
    pub place: Place,
    pub spot: Spot,
    pub layer: u16,
}

impl Board {
    /// The links, and then the places in stacks from the top down. Each sort has layers of its own.
    pub(super) fn fittings_of(&self, parts: &[BoardPart]) -> Vec<Fitting> {
        let own = |cell: Cell| parts[self.part_of(cell)].fittings;
        let ways: Vec<Way> = self.ways().filter(|way| self.graph.is_some() || !way.is_diagonal(self.grid)).collect();
        let linked = self.own_cells().filter(|&cell| own(cell).links != Links::None);
        let pairs = linked.flat_map(|cell| ways.iter().map(move |&way| (cell, way)));
        let mut fittings: Vec<Fitting> =
            pairs.filter_map(|(cell, way)| self.link(cell, way, &ways, own(cell).links == Links::Sides)).collect();
        let above = fittings.iter().map(|link| link.layer).max().unwrap_or(0);
        for depth in 1..=parts.iter().map(|part| part.fittings.depth).max().unwrap_or(0) {
            let beneath =
                |cell| Fitting { place: Place::Beneath { cell, depth }, spot: self.spot(cell), layer: above + depth };
            fittings.extend(self.own_cells().filter(|&cell| own(cell).depth >= depth).map(beneath));
        }
        fittings
    }

    /// A link lies with the cell to its left or below it, even where there is none, so that parallel links are neighbours.
    fn link(&self, cell: Cell, way: Way, ways: &[Way], has_sides: bool) -> Option<Fitting> {
        let (other, is_onward, own) = (self.next(cell, way), way.0 < 4, self.spot(cell));
        if if other.is_some() { !is_onward } else { !has_sides } {
            return None;
        }
        let (x, y) = if is_onward { (0, 0) } else { way.offset(self.grid)? };
        let layer = 1 + ways.iter().position(|known| known.0 == way.0 % 4)? as u16;
        Some(Fitting {
            place: Place::Link { cell, way, other },
            spot: Spot { x: own.x + x, row: own.row + y, ..own },
            layer,
        })
    }

    /// The cell that a place belongs to.
    pub fn cell_of(&self, place: Cell) -> Cell {
        match self.places[place.index()] {
            Place::Cell => place,
            Place::Link { cell, .. } | Place::Beneath { cell, .. } => cell,
        }
    }

    /// The cell that a place in a stack is on. A cell or a link is itself.
    pub fn ground_of(&self, place: Cell) -> Cell {
        if let Place::Beneath { cell, .. } = self.places[place.index()] { cell } else { place }
    }

    /// Each cell that has a link on one of its sides, with that link.
    pub fn links_toward(&self, side: Way) -> Vec<(Cell, Cell)> {
        let end = |link: Cell| match self.places[link.index()] {
            Place::Link { cell, way, .. } if way == side => Some((cell, link)),
            Place::Link { way, other, .. } if way == side.opposite() => Some((other?, link)),
            _ => None,
        };
        self.cells().filter_map(end).collect()
    }

    /// Each link with each cell that it touches.
    pub fn link_ends(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.cells().flat_map(|link| {
            let ends = match self.places[link.index()] {
                Place::Link { cell, other, .. } => [Some(cell), other],
                _ => [None; 2],
            };
            ends.into_iter().flatten().map(move |end| (link, end))
        })
    }

    /// Each place in a stack, with the one under it.
    pub fn stackings(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.cells().filter_map(|under| {
            let Place::Beneath { cell, depth } = self.places[under.index()] else { return None };
            let Spot { x, row, .. } = self.spot(cell);
            Some((if depth == 1 { cell } else { self.located[&(x, row, self.layers[under.index()] - 1)] }, under))
        })
    }

    pub fn is_stacked(&self) -> bool {
        matches!(self.places.last(), Some(Place::Beneath { .. }))
    }

    pub fn describe(&self) -> Vec<CellInfo> {
        let left = self.own_cells().map(|cell| self.spot(cell).x).min().unwrap_or(0);
        let bottom = self.own_cells().map(|cell| self.spot(cell).row).min().unwrap_or(0);
        let side = |cell: Cell, way: Way| format!("{}{}", self.name(cell), COMPASS[usize::from(way.0)]);
        let describe = |(index, &place): (u16, &Place)| {
            let spot = self.spot(self.cell_of(Cell(index)));
            let (name, alias) = match place {
                Place::Cell => (self.name(Cell(index)), None),
                Place::Link { cell, way, other } => (side(cell, way), other.map(|other| side(other, way.opposite()))),
                Place::Beneath { cell, depth } => (format!("{}_{}", self.name(cell), depth + 1), None),
            };
            CellInfo { name, alias, place, x: spot.x - left, y: spot.row - bottom }
        };
        (0..).zip(&self.places).map(describe).collect()
    }
}
