//! Where each named part of the state lives among the registers.

use super::TilePlanes;
use super::global::{Global, Secrecy};
use super::store::Store;
use model::board::Board;
use model::{Cell, Lifetime, PieceInfo, Player, Word};

/// The state starts with the planes that a piece takes along: occupied, owners, kinds, tags.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub piece_planes: usize,
    pub owners: Vec<Global>,
    pub kinds: Vec<Kind>,
    pub tags: Vec<Counter>,
    pub tiles: TilePlanes,
    /// For each of the game's boards, who sees the pieces on it.
    pub boards: Vec<Secrecy>,
    pub marks: Vec<Counter>,
    pub stores: Vec<Store>,
    /// The first list of a store that is in order. To the compiler it stands for them all.
    pub lists: Option<Global>,
    pub variables: Vec<Variable>,
    pub histories: Vec<History>,
    pub next_player: Global,
    /// Where the players' counts of turns to be given or skipped begin among the variables, if a rule changes them.
    pub extra_turns: Option<usize>,
    /// The variable that says whether play goes the other way, in a game where it can.
    pub is_reversed: Option<Global>,
    /// Whether a rule has set `next_player` in this turn. Only rounds and reversals need to know.
    pub is_next_named: Option<Global>,
    /// While a move is tried ahead: one more than the clause that leaves it no way to choose several things.
    pub dead_end: Option<Global>,
    /// One for each `without` that stands as a clause.
    pub withouts: Vec<Without>,
    /// Whether a piece that is gone can come back.
    pub restores: bool,
    /// The digits of a number that tells like pieces apart, if they are gone from one cell. It is written on a piece just
    /// before it is removed, so these planes are empty in every state.
    pub serial: Vec<Global>,
    /// One bit for each player who is out. Like the next three, it is there only in a game that can use it.
    pub eliminated: Option<Global>,
    /// One bit for each player of a list that has been given the win, and [`Self::LISTED`].
    pub winners: Option<Global>,
    /// Whether a decision waits for the handlers of an interruption to end.
    pub is_interrupted: Option<Global>,
    /// The answer to a question about sight. It is empty in every state.
    pub sight: Option<Global>,
    /// How many turns of the present set-up turn have been taken.
    pub setup_turns_taken: Global,
    /// The name of each set-up turn, and how often it is taken in all.
    pub setup_turns: Vec<(String, u64)>,
    /// The state before any rule has run.
    pub initial: Vec<u64>,
    pub hashed: Vec<Hashed>,
    pub has_short_digests: bool,
}

/// A set or a number that tells positions apart for a history.
#[derive(Clone, Copy, Debug)]
pub struct Hashed {
    pub register: usize,
    pub is_set: bool,
    /// Made from its name.
    pub salt: u64,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub word: Word,
    pub plane: Global,
    pub secrecy: Secrecy,
}

/// A tag or a mark: a count on each cell, in binary across planes.
#[derive(Clone, Debug)]
pub struct Counter {
    pub word: Word,
    pub owner: Option<Player>,
    pub planes: Vec<Global>,
    pub bound: i64,
    pub lifetime: Lifetime,
    pub secrecy: Secrecy,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub owner: Option<Player>,
    pub at: Global,
    pub domain: Domain,
    pub numbers: Numbers,
    pub lifetime: Lifetime,
    pub secrecy: Secrecy,
}

#[derive(Clone, Debug)]
pub enum Domain {
    Truth,
    Range(i64, i64),
    Cell,
    /// The variable itself is the piece's cell. Once it is gone, these hold what it was, with its planes 64 to a number.
    Piece {
        last_cell: Global,
        planes: Vec<Global>,
    },
    Words(Vec<Word>),
}

/// What a variable makes of its range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    #[default]
    All,
    Only(Vec<i64>),
    /// It is a box of a score sheet. The lowest number stands for a blank.
    OrBlank,
}

#[derive(Clone, Debug)]
pub struct Without {
    pub tags: Vec<Word>,
    /// A piece that seems to lack any of them is put here just before it is removed. It is empty in every state.
    pub plane: Global,
}

impl Variable {
    /// All its places in the state.
    pub fn parts(&self) -> Vec<Global> {
        match &self.domain {
            Domain::Piece { last_cell, planes } => {
                [self.at, *last_cell].into_iter().chain(planes.iter().copied()).collect()
            }
            _ => vec![self.at],
        }
    }
}

/// A count, then the digests, oldest first. One whose low half is 0 is short, and is compared by its high half.
#[derive(Clone, Debug)]
pub struct History {
    pub name: String,
    pub at: Global,
    pub capacity: usize,
}

impl Schema {
    /// Tells an empty list of winners, with which everybody has lost, from a draw.
    pub const LISTED: i64 = 1 << 16;

    /// The variables that hold something that is hidden from somebody.
    pub fn secret_vars(&self) -> Vec<u32> {
        let kinds = self.kinds.iter().map(|kind| (kind.secrecy, kind.plane));
        let counters = self.tags.iter().chain(&self.marks);
        let planes = counters.flat_map(|counter| counter.planes.iter().map(|&plane| (counter.secrecy, plane)));
        let tokens = self.stores.iter().flat_map(|store| {
            let secrecy = if store.has_faces { Secrecy::Hidden } else { store.secrecy };
            store.parts().chain(self.lists.filter(|_| store.order.is_some())).map(move |part| (secrecy, part))
        });
        let variables = self.variables.iter().flat_map(|it| it.parts().into_iter().map(|part| (it.secrecy, part)));
        let all = kinds.chain(planes).chain(tokens).chain(variables);
        let is_hidden = |secrecy: &Secrecy| *secrecy != Secrecy::Open;
        let tiles = self.tiles.all().filter(|_| self.kinds.iter().any(|kind| is_hidden(&kind.secrecy)));
        let pieces = (0..self.piece_planes as u32).filter(|_| self.boards.iter().any(is_hidden));
        let named = all.filter(|part| is_hidden(&part.0)).map(|part| part.1);
        named.chain(tiles).map(|part| part.var).chain(pieces).collect()
    }

    pub fn piece(&self, state: &[u64], board: &Board, cell: Cell) -> Option<PieceInfo> {
        let bit = board.bit(cell);
        let owner = self.owners.iter().position(|plane| plane.has(state, bit))?;
        let kind = self.kinds.iter().find(|kind| kind.plane.has(state, bit)).map(|kind| kind.word);
        let tags = self.tags.iter().flat_map(|tag| std::iter::repeat_n(tag.word, tag.count(state, bit) as usize));
        Some(PieceInfo {
            cell,
            owner: Player(owner as u16),
            kind,
            tags: tags.collect(),
            pose: self.tiles.pose(state, bit),
        })
    }
}

impl Global {
    /// Of numbers that follow one another, a later one.
    pub fn after(self, places: usize) -> Self {
        Self { var: self.var + places as u32, register: self.register + places }
    }

    #[inline]
    pub fn has(self, state: &[u64], bit: usize) -> bool {
        state[self.register + bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn write_bit(self, state: &mut [u64], bit: usize, on: bool) {
        let word = &mut state[self.register + bit / 64];
        *word = *word & !(1 << (bit % 64)) | u64::from(on) << (bit % 64);
    }
}

impl Counter {
    pub fn count(&self, state: &[u64], bit: usize) -> u64 {
        self.planes.iter().rev().fold(0, |count, plane| count << 1 | u64::from(plane.has(state, bit)))
    }

    pub fn write(&self, state: &mut [u64], bit: usize, count: u64) {
        for (digit, plane) in self.planes.iter().enumerate() {
            plane.write_bit(state, bit, count >> digit & 1 == 1);
        }
    }
}

impl History {
    pub const HIGH_HALF: u64 = u64::MAX << 32;

    #[inline]
    pub fn registers(&self) -> std::ops::Range<usize> {
        self.at.register..self.at.register + 1 + self.capacity
    }

    #[inline(always)]
    pub fn digests<'a>(&self, state: &'a [u64]) -> &'a [u64] {
        &state[self.at.register + 1..][..state[self.at.register] as usize]
    }

    /// Adds a digest, for which there must be room.
    pub fn push(&self, state: &mut [u64], digest: u64) {
        let words = &mut state[self.registers()];
        words[0] += 1;
        words[words[0] as usize] = digest;
    }
}
