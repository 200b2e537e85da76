//! What a position is made of, as numbered features. They come from the rules' own declarations.

use crate::offered::kind_at;
use game::Game;
use machine::program::{Counter, Domain, Program, Secrecy, Variable};
use model::board::{Board, Way};
use model::{Cell, Player, Word};
use std::iter::successors;

/// Greater counts of a mark on a cell are not told apart.
pub const MOST_COUNTED: usize = 13;
/// What may lie beside a piece: no cell, an empty one, one with a mark, a friend, an enemy.
pub const NEIGHBOURS: usize = 5;
pub const OFF_BOARD: u8 = 0;
const EMPTY: u8 = 1;
const MARKED: u8 = 2;
/// An occupant from here up is a player's piece.
const FIRST_PLAYER: u8 = 3;
/// Where there would be more features for single cells than this, neighbouring cells share one.
const MOST_PLACED: usize = 12_000;
/// Greater distances from the edge are not told apart.
const DEEPEST_RING: usize = 4;
/// Each of more copies of a thing than this counts for less than the last.
const FEW_COPIES: u64 = 4;

/// Where each family of features starts among one player's. Every player has the same.
pub struct FeatureLayout {
    cells: usize,
    /// Cells whose numbers differ only in so many low bits are one spot.
    pub coarseness: u32,
    pub spots: usize,
    /// The directions in which neighbours are looked at, in opposite pairs.
    pub axes: Vec<Way>,
    /// For each cell and axis, the cells on either side. The cell after the last stands for none.
    sides: Vec<[u16; 2]>,
    pub pieces: usize,
    /// Those of a player who is to move come after the others.
    pub patterns: usize,
    pub tags: usize,
    /// For each tag, one for each kind that may wear it.
    pub wearers: usize,
    /// One for each mark.
    pub marks: Vec<usize>,
    /// One feature for each mark, which counts for the owner of a piece that stands on it.
    pub underfoot: usize,
    /// One for each store.
    pub stores: Vec<StoreFeatures>,
    /// One for each variable.
    pub variables: Vec<usize>,
    pub scores: usize,
    /// Two for each [`DecisionFeature`]. The second is for a player who is to move.
    pub pace: usize,
    /// One feature, for the cells that a player has fenced off.
    pub room: usize,
    pub size: usize,
}

pub struct StoreFeatures {
    pub first: usize,
    /// None for a store that tells nothing of who leads, such as a deck that all draw from.
    pub tokens: Vec<Word>,
    /// For each word, its place among them.
    places: Vec<u16>,
}

/// The features of the decision that a position waits for.
#[derive(Clone, Copy)]
pub enum DecisionFeature {
    /// The root of the number of choices at a player's latest turn.
    Mobility,
    Turn,
    MidTurn,
    Forced,
    /// Always there, for the player whose chances are wanted.
    Hope,
}

impl DecisionFeature {
    pub const ALL: [Self; 5] = [Self::Mobility, Self::Turn, Self::MidTurn, Self::Forced, Self::Hope];
}

impl FeatureLayout {
    /// `scores` is how many parts the score has.
    pub fn new(game: &Game, scores: usize) -> Self {
        let (schema, board) = (&game.program().schema, &*game.program().board);
        let cells = board.cells().count();
        let sorts = schema.kinds.len() + schema.tags.len() + schema.marks.iter().map(counts_of).sum::<usize>();
        let coarseness = (schema.owners.len() * sorts * cells).div_ceil(MOST_PLACED).next_power_of_two().ilog2();
        let spots = cells.div_ceil(1 << coarseness);
        let axes: Vec<Way> = board.ways().filter(|way| way.0 < way.opposite().0).collect();
        let side = |cell, way| board.next(cell, way).map_or(cells as u16, |cell| cell.0);
        let sides_of = |cell| axes.iter().map(move |&way| [side(cell, way), side(cell, way.opposite())]);
        let sides = board.cells().flat_map(sides_of).collect();
        let mut size = 0;
        let mut reserve = |count: usize| {
            size += count;
            size - count
        };
        let stores = schema.stores.iter().zip(game.position_parts().stores).map(|(store, part)| {
            let is_idle = store.owner.is_none() && store.secrecy != Secrecy::Open && schema.owners.len() > 1;
            let (tokens, mut places) =
                (if is_idle { Vec::new() } else { part.tokens }, vec![0; game.info().words.len()]);
            (0..).zip(&tokens).for_each(|(place, token)| places[token.index()] = place);
            StoreFeatures { first: reserve(tokens.len()), tokens, places }
        });
        Self {
            stores: stores.collect(),
            cells,
            coarseness,
            spots,
            sides,
            pieces: reserve(schema.kinds.len() * spots),
            patterns: reserve(2 * schema.kinds.len() * axes.len() * NEIGHBOURS * NEIGHBOURS),
            tags: reserve(schema.tags.len() * spots),
            wearers: reserve(schema.tags.len() * schema.kinds.len()),
            marks: schema.marks.iter().map(|mark| reserve(spots * counts_of(mark))).collect(),
            underfoot: reserve(schema.marks.len()),
            variables: schema.variables.iter().map(|variable| reserve(values_of(variable))).collect(),
            scores: reserve(scores),
            pace: reserve(2 * DecisionFeature::ALL.len()),
            room: reserve(1),
            axes,
            size,
        }
    }

    /// Tells of each feature of a state: whose it is, its number, and its amount. What has no owner is the mover's.
    /// `occupants` is room to work in.
    #[inline(always)]
    pub fn describe(
        &self,
        program: &Program,
        words: &[u64],
        mover: Player,
        occupants: &mut Vec<u8>,
        mut tell: impl FnMut(Player, usize, f32),
    ) {
        let (schema, board) = (&program.schema, &*program.board);
        let spot = |cell: Cell| cell.index() >> self.coarseness;
        occupants.clear();
        occupants.resize(self.cells, EMPTY);
        occupants.push(OFF_BOARD);
        for (number, (mark, &first)) in schema.marks.iter().zip(&self.marks).enumerate() {
            let counts = counts_of(mark);
            for_each_counted(mark, board, words, |cell, count| {
                if let Some(owner) = schema.owners.iter().position(|plane| plane.has(words, board.bit(cell))) {
                    tell(Player(owner as u16), self.underfoot + number, 1.0);
                }
                tell(mark.owner.unwrap_or(mover), first + spot(cell) * counts + count.min(counts) - 1, 1.0);
                occupants[cell.index()] = if mark.secrecy == Secrecy::Open { MARKED } else { occupants[cell.index()] };
            });
        }
        for (owner, plane) in (FIRST_PLAYER..).zip(&schema.owners) {
            for_each_cell(board, |word| words[plane.register + word], |cell, _| occupants[cell.index()] = owner);
        }
        let owner_of = |cell: Cell| Player(occupants[cell.index()].saturating_sub(FIRST_PLAYER).into());
        for (kind, declared) in schema.kinds.iter().enumerate() {
            let of_kind = |word| words[declared.plane.register + word];
            for_each_cell(board, of_kind, |cell, _| {
                let (owner, own) = (owner_of(cell), occupants[cell.index()]);
                tell(owner, self.pieces + kind * self.spots + spot(cell), 1.0);
                let row = (kind + schema.kinds.len() * usize::from(owner == mover)) * self.axes.len();
                let class = |side: u16| {
                    let occupant = occupants[usize::from(side)];
                    usize::from(occupant.min(FIRST_PLAYER) + u8::from(occupant >= FIRST_PLAYER && occupant != own))
                };
                let sides = &self.sides[cell.index() * self.axes.len()..][..self.axes.len()];
                for (axis, &[one, other]) in sides.iter().enumerate() {
                    let pattern = ((row + axis) * NEIGHBOURS + class(one)) * NEIGHBOURS;
                    tell(owner, self.patterns + pattern + class(other), 1.0);
                }
            });
        }
        for (number, tag) in schema.tags.iter().enumerate() {
            for_each_counted(tag, board, words, |cell, count| {
                let kind = kind_at(program, words, board.bit(cell) as u16).unwrap_or(0);
                tell(owner_of(cell), self.wearers + number * schema.kinds.len() + kind, 1.0);
                tell(owner_of(cell), self.tags + number * self.spots + spot(cell), count as f32);
            });
        }
        for (store, features) in schema.stores.iter().zip(&self.stores).filter(|(_, it)| !it.tokens.is_empty()) {
            for (token, count) in store.contents(words) {
                let amount = if count <= FEW_COPIES { count as f32 } else { ((count * FEW_COPIES) as f32).sqrt() };
                tell(
                    store.owner.unwrap_or(mover),
                    features.first + usize::from(features.places[token.index()]),
                    amount,
                );
            }
        }
        for (variable, &first) in schema.variables.iter().zip(&self.variables) {
            let (owner, value) = (variable.owner.unwrap_or(mover), words[variable.at.register]);
            match &variable.domain {
                Domain::Truth => tell(owner, first, value as f32),
                Domain::Range(..) if value == schema.initial[variable.at.register] => {}
                Domain::Range(low, high) => {
                    let start = (schema.initial[variable.at.register] as i64).clamp(*low, *high);
                    tell(owner, first, (value as i64).saturating_sub(start) as f32);
                    tell(owner, first + 1, 1.0);
                }
                Domain::Words(values) => {
                    let place = values.iter().position(|word| u64::from(word.0) == value);
                    place.into_iter().for_each(|place| tell(owner, first + place, 1.0));
                }
                Domain::Cell | Domain::Piece { .. } => {}
            }
        }
    }
}

/// How many counts of a mark are told apart.
pub fn counts_of(mark: &Counter) -> usize {
    (mark.bound.max(1) as usize).min(MOST_COUNTED)
}

/// A number has two features: how far it is from its starting value, and that it has left that.
pub fn values_of(variable: &Variable) -> usize {
    match &variable.domain {
        Domain::Words(values) => values.len(),
        Domain::Range(..) => 2,
        _ => 1,
    }
}

/// For each axis but the diagonal ones, the steps from a cell to the nearer edge.
pub fn depths(board: &Board, cell: Cell) -> Vec<u8> {
    let steps = |way| successors(board.next(cell, way), |&next| board.next(next, way)).take(DEEPEST_RING).count();
    let axes = board.ways().filter(|way| way.0 < way.opposite().0 && !way.is_diagonal(board.grid));
    axes.map(|way| steps(way).min(steps(way.opposite())) as u8).collect()
}

/// A number that the cells share which lie alike among the edges, as the corners do.
pub fn ring(board: &Board, cell: Cell) -> u8 {
    let mut depths = depths(board, cell);
    depths.sort_unstable();
    depths.iter().take(2).fold(0, |ring, depth| ring * (DEEPEST_RING as u8 + 1) + depth)
}

#[inline(always)]
fn for_each_counted(counter: &Counter, board: &Board, words: &[u64], mut visit: impl FnMut(Cell, usize)) {
    let present = |word| counter.planes.iter().fold(0, |present, plane| present | words[plane.register + word]);
    for_each_cell(board, present, |cell, bit| visit(cell, counter.count(words, bit) as usize));
}

/// Visits each cell of a set, given word by word, along with its bit.
#[inline(always)]
fn for_each_cell(board: &Board, set: impl Fn(usize) -> u64, mut visit: impl FnMut(Cell, usize)) {
    for word in 0..board.width {
        let mut rest = set(word);
        while rest != 0 {
            let bit = 64 * word + rest.trailing_zeros() as usize;
            if let Some(cell) = board.cell_at_bit(bit) {
                visit(cell, bit);
            }
            rest &= rest - 1;
        }
    }
}
