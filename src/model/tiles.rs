//! Tiles: things with a shape, which are laid as one piece on each cell that they cover.

use super::board::{Grid, Way};
use super::{Cell, Word};
use crate::ordering::Arrange;

/// A kind of piece, or a card, that has a shape.
#[derive(Clone, Debug)]
pub struct Tile {
    pub word: Word,
    /// Each way that it can lie, once. The first is as it was drawn.
    pub forms: Vec<Form>,
    /// Whether its sides show motifs of their own, and not just those of its cells.
    pub has_edges: bool,
    /// For each turn, the place of its form.
    by_turn: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Form {
    /// The first turn that gives it. A turn is a quarter of the way round clockwise, or a sixth on hexagons. Those past
    /// a whole round are of the tile flipped from left to right.
    pub turn: u8,
    /// Row by row from the bottom left. A placement names the cell of the first.
    pub parts: Vec<TilePart>,
}

/// What a tile has on one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TilePart {
    /// From the first part, in the units of a cell's `x` and `y`.
    pub offset: (i32, i32),
    pub motif: Option<Motif>,
    /// By way.
    pub edges: [Option<Edge>; 8],
    /// One bit for each way that leads to another part. The other sides are the tile's outline.
    pub bonds: u8,
}

/// What a tile shows on a cell or at an edge, such as a river or some pips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motif {
    Word(Word),
    Number(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub motif: Motif,
    /// The edges of one part that share this number are joined across it.
    pub strand: u8,
}

/// Which part of a tile a piece is. It is all zeros for any other piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    pub turn: u8,
    /// Its place among its form's parts.
    pub part: u8,
}

/// Where a decision lays a tile.
#[derive(Clone, Debug)]
pub struct Placement {
    pub tile: Word,
    pub turn: u8,
    /// One for each of its form's parts.
    pub cells: Vec<Cell>,
}

impl Tile {
    /// `drawn` needs no bonds.
    #[doc(hidden)]
    pub fn new(word: Word, grid: Grid, drawn: &[TilePart], has_edges: bool) -> Self {
        let mut tile = Self { word, forms: Vec::new(), has_edges, by_turn: Vec::new() };
        for turn in 0..2 * grid.turns() {
            let parts = tidied(grid, drawn.iter().map(|part| part.turned(grid, turn)).collect());
            let place = tile.forms.iter().position(|form| form.parts == parts).unwrap_or(tile.forms.len());
            if place == tile.forms.len() {
                tile.forms.push(Form { turn, parts });
            }
            tile.by_turn.push(place);
        }
        tile
    }

    /// How it lies after so many turns.
    pub fn form(&self, turn: u8) -> Option<&Form> {
        self.by_turn.get(usize::from(turn)).map(|&place| &self.forms[place])
    }

    /// How many cells it covers.
    pub fn size(&self) -> usize {
        self.forms[0].parts.len()
    }
}

impl TilePart {
    fn turned(&self, grid: Grid, turn: u8) -> Self {
        let image = |(x, y): (i32, i32)| {
            let flipped = if turn < grid.turns() { (x, y) } else { (-x, y) };
            (0..turn % grid.turns()).fold(flipped, |(x, y), _| match grid {
                Grid::Square => (y, -x),
                Grid::Hex => ((x + 3 * y) / 2, (y - x) / 2),
            })
        };
        let mut edges = [None; 8];
        for way in grid.sides() {
            let to = grid.sides().find(|to| to.offset(grid) == way.offset(grid).map(image)).unwrap_or(way);
            edges[usize::from(to.0)] = self.edge(way);
        }
        Self { offset: image(self.offset), edges, ..*self }
    }

    pub fn edge(&self, way: Way) -> Option<Edge> {
        self.edges[usize::from(way.0)]
    }

    /// Whether two of its edges show a motif, and yet are not joined.
    pub fn keeps_apart(&self, motif: Motif) -> bool {
        let mut strands = self.edges.iter().flatten().filter(|edge| edge.motif == motif).map(|edge| edge.strand);
        strands.next().is_some_and(|first| strands.any(|other| other != first))
    }
}

/// In the one order and numbering under which two forms that look alike are equal.
fn tidied(grid: Grid, mut parts: Vec<TilePart>) -> Vec<TilePart> {
    parts.arrange_by_key(|part| (part.offset.1, part.offset.0));
    let offsets: Vec<(i32, i32)> = parts.iter().map(|part| part.offset).collect();
    for part in &mut parts {
        let ((x, y), mut strands) = (part.offset, Vec::new());
        let leads_on = |way: &Way| way.offset(grid).is_some_and(|(dx, dy)| offsets.contains(&(x + dx, y + dy)));
        part.bonds = grid.sides().filter(leads_on).map(Way::bit).sum();
        part.offset = (x - offsets[0].0, y - offsets[0].1);
        for edge in part.edges.iter_mut().flatten() {
            if !strands.contains(&edge.strand) {
                strands.push(edge.strand);
            }
            edge.strand = strands.iter().take_while(|&&strand| strand != edge.strand).count() as u8;
        }
    }
    parts
}
