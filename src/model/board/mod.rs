//! Boards: their cells, and a layout in bits in which every direction is one rotation and one mask.

mod bits;
mod graph;
mod layout;
mod places;
mod several;
mod shape;
mod way;

pub use bits::{Bits, ones};
pub use places::{BoardPart, COMPASS, CellInfo, Fittings, Links, Place};
pub use shape::{Shape, Spot};
pub use way::{Grid, Way};

use crate::ordering::Arrange;
use crate::{BoardInfo, Cell};
use graph::Graph;
use layout::Layout;
use rustc_hash::FxHashMap;

pub const MAX_CELLS: usize = 1600;
/// With its links and stacks, an open table may have more places than that.
const MAX_OPEN_PLACES: usize = 3600;
/// The distance between two cells that no steps join.
pub const OUT_OF_REACH: u16 = 9999;
/// The widths, in 64-bit words, that the machine is built for.
pub const WIDTHS: [usize; 7] = [1, 2, 4, 8, 16, 32, 64];

/// All of a game's boards together.
#[derive(Debug)]
pub struct Board {
    pub grid: Grid,
    /// Indexed by [`Cell`].
    pub spots: Vec<Spot>,
    pub places: Vec<Place>,
    pub parts: Vec<BoardInfo>,
    /// The places of open tables that lie past their reach.
    pub margin: Vec<Cell>,
    /// Where it has one, no way is a rotation.
    pub graph: Option<Graph>,
    /// The words in one set of cells.
    pub width: usize,
    pub all: Bits,
    /// Indexed by way.
    pub strides: Vec<Stride>,
    /// The letters that name no column.
    pub skipped_letters: Vec<char>,
    bits: Vec<usize>,
    cells: Vec<Option<Cell>>,
    own_count: usize,
    layers: Vec<u16>,
    /// By `x`, row and layer.
    located: FxHashMap<(i32, i32, u16), Cell>,
}

/// One step for a whole set of cells: rotate, then keep the cells that such a step can land on.
#[derive(Clone, Debug)]
pub struct Stride {
    pub amount: u16,
    pub landings: Bits,
}

impl Board {
    pub fn plain(shape: Shape) -> Result<Self, String> {
        Self::new(vec![BoardPart { shape, fittings: Fittings::default(), info: BoardInfo::default() }])
    }

    pub fn new(mut parts: Vec<BoardPart>) -> Result<Self, String> {
        let limit = if parts.iter().any(|part| part.shape.reach.is_some()) { MAX_OPEN_PLACES } else { MAX_CELLS };
        let too_large = || format!("this board is too large: the limit is {limit} cells, links and places in stacks");
        if parts.iter().map(|part| part.shape.spots.len()).sum::<usize>() > limit {
            return Err(too_large());
        }
        let Shape { grid, spots, lines, .. } = several::side_by_side(&mut parts)?;
        let mut board = Self {
            grid,
            graph: lines.map(|lines| Graph::new(&spots, &lines)).transpose()?,
            places: vec![Place::Cell; spots.len()],
            parts: parts.iter().map(|part| part.info.clone()).collect(),
            margin: Vec::new(),
            layers: vec![0; spots.len()],
            located: (0..).zip(&spots).map(|(index, spot)| ((spot.x, spot.row, 0), Cell(index))).collect(),
            own_count: spots.len(),
            spots,
            width: 0,
            all: Bits::of(0, []),
            strides: Vec::new(),
            skipped_letters: Vec::new(),
            bits: Vec::new(),
            cells: Vec::new(),
        };
        let fittings = board.fittings_of(&parts);
        if board.own_count + fittings.len() > limit {
            return Err(too_large());
        }
        for fitting in fittings {
            board.located.insert((fitting.spot.x, fitting.spot.row, fitting.layer), Cell(board.spots.len() as u16));
            board.spots.push(fitting.spot);
            board.places.push(fitting.place);
            board.layers.push(fitting.layer);
        }
        board.margin = board.cells().filter(|&place| board.is_past_reach(place, &parts)).collect();
        board.lay_out(Layout::find(grid, &board.spots, &board.layers).ok_or("this board's cells are too far apart")?);
        Ok(board)
    }

    fn is_past_reach(&self, place: Cell, parts: &[BoardPart]) -> bool {
        let BoardPart { shape, info, .. } = &parts[self.part_of(place)];
        let Some((across, up)) = shape.reach else { return false };
        let middle = info.middle();
        let is_past = |cell: Cell| {
            self.distance(cell, middle) > across.max(up).into()
                || self.grid == Grid::Square && {
                    let (cell, middle) = (self.spot(cell), self.spot(middle));
                    (cell.x - middle.x).abs() > across || (cell.row - middle.row).abs() > up
                }
        };
        match self.places[place.index()] {
            Place::Link { cell, other, .. } => is_past(cell) && other.is_none_or(is_past),
            _ => is_past(self.cell_of(place)),
        }
    }

    /// The place, among [`Self::parts`], of the board that a cell, a link or a place in a stack belongs to.
    pub fn part_of(&self, place: Cell) -> usize {
        let cell = self.cell_of(place);
        self.parts.partition_point(|part| part.cells.end <= cell.0)
    }

    fn lay_out(&mut self, layout: Layout) {
        self.width = layout.width;
        self.bits =
            self.cells().map(|cell| layout.bit(self.spot(cell), self.spots[0], self.layers[cell.index()])).collect();
        self.cells = vec![None; 64 * self.width];
        for cell in self.cells() {
            self.cells[self.bits[cell.index()]] = Some(cell);
        }
        self.all = self.set(self.cells());
        let stride = |way: Way| Stride {
            amount: way.offset(self.grid).map_or(0, |(x, y)| layout.rotation(x, y) as u16),
            landings: self.set(self.cells().filter_map(|cell| self.neighbour(cell, way))),
        };
        self.strides = Way::all().map(stride).collect();
    }

    /// Every place that can hold a piece or a mark, links and the depths of stacks included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.spots.len() as u16).map(Cell)
    }

    /// What the rules call `cells`.
    pub fn own_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.own_count as u16).map(Cell)
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        self.spots[cell.index()]
    }

    pub fn name(&self, cell: Cell) -> String {
        self.parts[self.part_of(cell)].prefix.clone() + &self.spot(cell).name_without(&self.skipped_letters)
    }

    #[inline]
    pub fn bit(&self, cell: Cell) -> usize {
        self.bits[cell.index()]
    }

    #[inline]
    pub fn cell_at_bit(&self, bit: usize) -> Option<Cell> {
        self.cells[bit]
    }

    pub fn cells_in<'a>(&'a self, words: &'a [u64]) -> impl Iterator<Item = Cell> {
        ones(words).filter_map(|bit| self.cells[bit])
    }

    pub fn set(&self, cells: impl IntoIterator<Item = Cell>) -> Bits {
        Bits::of(self.width, cells.into_iter().map(|cell| self.bit(cell)))
    }

    pub fn stride(&self, way: Way) -> &Stride {
        &self.strides[usize::from(way.0)]
    }

    pub fn ways(&self) -> impl Iterator<Item = Way> + use<> {
        let is_drawn = |way| self.graph.is_none() || self.own_cells().any(|cell| self.next(cell, way).is_some());
        Way::among(Way::all().filter(|&way| way.offset(self.grid).is_some() && is_drawn(way)).map(Way::bit).sum())
    }

    /// One [`Stride`] on. There is none on a graph, or from inside a stack.
    pub fn neighbour(&self, cell: Cell, way: Way) -> Option<Cell> {
        if self.graph.is_some() || matches!(self.places[cell.index()], Place::Beneath { .. }) {
            return None;
        }
        self.offset_from(cell, way.offset(self.grid)?)
    }

    /// The place of the same sort that lies so far across and up, on the same board.
    fn offset_from(&self, cell: Cell, (x, y): (i32, i32)) -> Option<Cell> {
        let spot = self.spot(cell);
        let found = self.located.get(&(spot.x + x, spot.row + y, self.layers[cell.index()])).copied();
        found.filter(|&other| self.part_of(other) == self.part_of(cell))
    }

    /// One leap by an offset, for a whole set of cells.
    pub fn stride_by(&self, offset: (i32, i32)) -> Stride {
        let leaps = || self.own_cells().filter_map(|cell| Some((cell, self.offset_from(cell, offset)?)));
        let bits = 64 * self.width;
        let amount = leaps().next().map_or(0, |(from, to)| (self.bit(to) + bits - self.bit(from)) % bits);
        Stride { amount: amount as u16, landings: self.set(leaps().map(|(_, to)| to)) }
    }

    /// One step on, on a board of any sort.
    pub fn next(&self, cell: Cell, way: Way) -> Option<Cell> {
        self.graph.as_ref().map_or_else(|| self.neighbour(cell, way), |graph| graph.next(cell, way))
    }

    /// The cell as far from the other end of its row.
    pub fn mirror(&self, cell: Cell) -> Cell {
        let (cell, own) = (self.cell_of(cell), &self.parts[self.part_of(cell)].cells);
        let (spots, row) = (&self.spots[usize::from(own.start)..usize::from(own.end)], self.spot(cell).row);
        let first = own.start + spots.partition_point(|spot| spot.row < row) as u16;
        let last = own.start + spots.partition_point(|spot| spot.row <= row) as u16 - 1;
        Cell(first + last - cell.0)
    }

    /// The fewest steps between two cells, along a graph's lines or else as if no cell were missing.
    pub fn distance(&self, a: Cell, b: Cell) -> i64 {
        let (a, b) = (self.cell_of(a), self.cell_of(b));
        if let Some(graph) = &self.graph {
            return graph.distance(a, b);
        } else if self.parts.len() > 1 && self.part_of(a) != self.part_of(b) {
            return OUT_OF_REACH.into();
        }
        let (a, b) = (self.spot(a), self.spot(b));
        let (across, rows) = ((a.x - b.x).abs(), (a.row - b.row).abs());
        i64::from(if self.grid == Grid::Hex { rows.max((across + rows) / 2) } else { rows.max(across) })
    }

    /// Each cell's rank, from 1, for a player who faces this way.
    pub fn ranks(&self, facing: Way) -> Vec<i64> {
        let advance = |place: Cell| {
            let spot = self.spot(self.cell_of(place));
            (self.part_of(place), facing.advance(self.grid, (spot.x, spot.row)))
        };
        let mut lines: Vec<(usize, i32)> = self.cells().map(advance).collect();
        lines.arrange();
        lines.dedup();
        let rank = |own: (usize, i32)| {
            lines.partition_point(|&line| line <= own) - lines.partition_point(|line| line.0 < own.0)
        };
        self.cells().map(|place| rank(advance(place)) as i64).collect()
    }
}
