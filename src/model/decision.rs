//! One choice by a player or by chance.

use super::{Cell, MoveId, Word};

/// The most values that one move may choose.
pub const MAX_ARGS: usize = 8;

/// A move with everything that it chose. It is the same on a game's plain and optimised programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decision {
    pub action: MoveId,
    length: u8,
    args: [Arg; MAX_ARGS],
}

/// One chosen value. A piece is given by its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arg {
    Cell(Cell),
    Word(Word),
    Number(i32),
}

impl Decision {
    /// Declines an optional move, or ends a chain.
    pub const STOP: Self = Self { action: MoveId(0), length: 0, args: [Arg::Number(0); MAX_ARGS] };
    /// The turn of a player who has no move.
    pub const PASS: Self = Self { action: MoveId(1), ..Self::STOP };

    #[doc(hidden)]
    pub fn new(action: MoveId, args: impl IntoIterator<Item = Arg>) -> Self {
        let mut decision = Self { action, ..Self::STOP };
        for (slot, arg) in decision.args.iter_mut().zip(args) {
            *slot = arg;
            decision.length += 1;
        }
        decision
    }

    /// The chosen values, in the order in which the move chooses them.
    pub fn args(&self) -> &[Arg] {
        &self.args[..usize::from(self.length)]
    }

    /// The cells among the chosen values.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> {
        self.args().iter().filter_map(|arg| if let Arg::Cell(cell) = arg { Some(*cell) } else { None })
    }
}

/// A choice of several things that is under way. Each pick is a decision, and `stop` ends it once there are enough.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picking {
    /// What has been picked so far, each copy by itself.
    pub picked: Vec<Arg>,
    /// The fewest and the most that it can come to, those already picked included.
    pub least: usize,
    pub most: usize,
}
