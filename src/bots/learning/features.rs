//! What a position is made of, as numbered features. They come from the rules' own declarations.

use machine::program::{Counter, Domain, Program, Variable};
use model::board::{Board, Way};
use model::{Cell, Player};

/// Greater counts of a mark on a cell are not told apart.
pub const MOST_COUNTED: usize = 13;
/// What may lie beside a piece: no cell, an empty one, one with a mark, a friend, an enemy.
pub const NEIGHBOURS: usize = 5;
pub const OFF_BOARD: u8 = 0;
const EMPTY: u8 = 1;
const MARKED: u8 = 2;
/// An occupant from here up is a player's piece.
const FIRST_PLAYER: u8 = 3;

/// Where each family of features starts among one player's. Every player has the same.
pub struct FeatureLayout {
    pub cells: usize,
    /// The directions in which neighbours are looked at, in opposite pairs.
    pub axes: Vec<Way>,
    /// For each cell and axis, the cells on either side. The cell after the last stands for none.
    sides: Vec<[u16; 2]>,
    pub pieces: usize,
    pub patterns: usize,
    pub tags: usize,
    /// One for each mark.
    pub marks: Vec<usize>,
    /// One for each store.
    pub stores: Vec<usize>,
    /// One for each variable.
    pub variables: Vec<usize>,
    pub scores: usize,
    /// As many as [`DecisionFeature`] has values.
    pub pace: usize,
    /// One feature, for the cells that a player has fenced off.
    pub room: usize,
    pub size: usize,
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
    pub fn new(program: &Program) -> Self {
        let (schema, board) = (&program.schema, &*program.board);
        let cells = board.cells().count();
        let axes: Vec<Way> = board.ways().filter(|way| way.0 < way.opposite().0).collect();
        let side = |cell, way| board.next(cell, way).map_or(cells as u16, |cell| cell.0);
        let sides_of = |cell| axes.iter().map(move |&way| [side(cell, way), side(cell, way.opposite())]);
        let sides = board.cells().flat_map(sides_of).collect();
        let mut size = 0;
        let mut reserve = |count: usize| {
            size += count;
            size - count
        };
        Self {
            cells,
            sides,
            pieces: reserve(schema.kinds.len() * cells),
            patterns: reserve(schema.kinds.len() * axes.len() * NEIGHBOURS * NEIGHBOURS),
            tags: reserve(schema.tags.len() * cells),
            marks: schema.marks.iter().map(|mark| reserve(cells * counts_of(mark))).collect(),
            stores: schema.stores.iter().map(|store| reserve(store.tokens.len())).collect(),
            variables: schema.variables.iter().map(|variable| reserve(values_of(variable))).collect(),
            scores: reserve(program.entries.scores.first().map_or(0, Vec::len)),
            pace: reserve(DecisionFeature::ALL.len()),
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
        occupants.clear();
        occupants.resize(self.cells, EMPTY);
        occupants.push(OFF_BOARD);
        for (mark, &first) in schema.marks.iter().zip(&self.marks) {
            let counts = counts_of(mark);
            for_each_counted(mark, board, words, |cell, count| {
                tell(mark.owner.unwrap_or(mover), first + cell.index() * counts + count.min(counts) - 1, 1.0);
                occupants[cell.index()] = MARKED;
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
                tell(owner, self.pieces + kind * self.cells + cell.index(), 1.0);
                let class = |side: u16| {
                    let occupant = occupants[usize::from(side)];
                    usize::from(occupant.min(FIRST_PLAYER) + u8::from(occupant >= FIRST_PLAYER && occupant != own))
                };
                let sides = &self.sides[cell.index() * self.axes.len()..][..self.axes.len()];
                for (axis, &[one, other]) in sides.iter().enumerate() {
                    let pattern = ((kind * self.axes.len() + axis) * NEIGHBOURS + class(one)) * NEIGHBOURS;
                    tell(owner, self.patterns + pattern + class(other), 1.0);
                }
            });
        }
        for (number, tag) in schema.tags.iter().enumerate() {
            for_each_counted(tag, board, words, |cell, count| {
                tell(owner_of(cell), self.tags + number * self.cells + cell.index(), count as f32);
            });
        }
        for (store, &first) in schema.stores.iter().zip(&self.stores) {
            for (token, (_, place)) in store.tokens.iter().enumerate().filter(|(_, token)| words[token.1.register] > 0)
            {
                tell(store.owner.unwrap_or(mover), first + token, words[place.register] as f32);
            }
        }
        for (variable, &first) in schema.variables.iter().zip(&self.variables) {
            let (owner, value) = (variable.owner.unwrap_or(mover), words[variable.at.register]);
            match &variable.domain {
                Domain::Truth | Domain::Range(..) => tell(owner, first, value as i64 as f32),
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

pub fn values_of(variable: &Variable) -> usize {
    if let Domain::Words(values) = &variable.domain { values.len() } else { 1 }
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
