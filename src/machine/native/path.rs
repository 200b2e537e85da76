//! What the code has in hand at one point.

use super::builder::{Scalar, Size, Truth};
use super::sets::SetWords;
use crate::program::Instruction;

/// What is known on one path through the code, since it left a shared block.
#[derive(Clone, Default)]
pub struct CodePath {
    pub held: Vec<Held>,
    /// How many instructions it has passed.
    pub length: u32,
    /// Every row that has been offered, if none of them is stored.
    pub rows: Option<Vec<OfferRow>>,
    /// Where the next row goes: an address, and so many words on.
    pub next_row: Option<(Scalar, usize)>,
    /// Rays over parts of the state that have not changed since.
    pub rays: Vec<(Instruction<u16>, SetWords)>,
    /// Pairs of sets that are known to have a cell in common.
    pub meetings: Vec<[SetWords; 2]>,
    pub hub: Option<Hub>,
    /// The last set that was emptied unless a condition holds: the condition, and the set before and after.
    pub last_masked: Option<(Truth, SetWords, SetWords)>,
    /// Whether only the interpreter leads to it.
    pub is_from_outside: bool,
}

/// The one cell that the last rays came from.
#[derive(Clone)]
pub struct Hub {
    pub cell: SetWords,
    /// The address of its spokes.
    pub row: Scalar,
    /// The ways and cells of each ray, on a board of one word.
    pub rays: Vec<(u8, Scalar)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordPlace {
    Register(u16),
    /// A field of the `Core`.
    Field(usize, Size),
}

#[derive(Clone, Copy)]
pub struct Held {
    pub place: WordPlace,
    pub word: Scalar,
    pub is_stored: bool,
    pub last_used: u32,
}

#[derive(Clone)]
pub struct OfferRow {
    pub offer: u32,
    /// How many choices the earlier rows have.
    pub before: Scalar,
    /// How many values had been kept.
    pub kept: Scalar,
    pub cells: SetWords,
}
