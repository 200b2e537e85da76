//! The machine's instructions.

use super::opcodes::Op;

/// Every instruction has one shape. An operand that it does not use is register 0.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<R> {
    pub op: Op,
    /// The result.
    pub to: R,
    pub a: R,
    pub b: R,
    pub c: R,
    /// A rotation, a mask of ways, a player or a table.
    pub small: u16,
    /// Where to jump, or an index into one of the program's lists.
    pub wide: u32,
}

impl<R: Copy + Default> Instruction<R> {
    pub fn new(op: Op, operands: &[R]) -> Self {
        let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or_default());
        Self { op, to: R::default(), a, b, c, small: 0, wide: 0 }
    }

    pub fn small(self, small: impl Into<u16>) -> Self {
        Self { small: small.into(), ..self }
    }

    pub fn wide(self, wide: u32) -> Self {
        Self { wide, ..self }
    }
}

/// What happens to the piece on `a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceChange {
    Move,
    Swap,
    Removal,
    /// The piece that was gone from `a` is back, on `b`.
    Return,
    /// Whatever the last `Restack` did.
    Restack,
}

impl PieceChange {
    /// In the order of their numbers.
    pub const ALL: [Self; 5] = [Self::Move, Self::Swap, Self::Removal, Self::Return, Self::Restack];
}

/// What happens to the stack that the place `b` is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackChange {
    /// The pieces `a` of other stacks go on top one by one, in the order of the table `wide`, for as long as there is room.
    Carry,
    /// As `Carry`, for one piece.
    CarryOne,
    /// As `Carry`, for all of the stack that the place `a` is in.
    CarryAll,
    /// The piece `a` goes to the bottom.
    Tuck,
    /// Its pieces move down by one.
    Open,
    /// The pieces under `b`, which has just been left, move up by one.
    Close,
}

impl StackChange {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [Self::Carry, Self::CarryOne, Self::CarryAll, Self::Tuck, Self::Open, Self::Close];
}

/// When a playout applies a site's checks. A `Narrow` that may put them off has no obligation left to apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judging {
    AtOnce,
    /// To the choice that the `Decide` draws.
    ByTrial,
    /// The same, once one choice is known to pass.
    ByTrialIfAnyPasses,
}

/// Which cells along a straight line count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ray {
    /// The unbroken run of open cells.
    Run,
    /// The run, one step on.
    Past,
    /// The run, and the cell that stops it.
    Sight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Plus,
    Minus,
    Times,
    Divide,
    Modulo,
    Min,
    Max,
    Equal,
    Less,
    BitAnd,
    BitOr,
    /// Bit `b` of `a`; 0 if there is no such bit.
    Bit,
    BitXor,
    /// The bits of `a` that are not in `b`.
    BitClear,
    /// `a` moved up by `b` bits; 0 unless `b` is from 0 to 63.
    Shift,
    /// How many bits are in both.
    Ones,
}

impl Arithmetic {
    /// In the order of their numbers.
    pub const ALL: [Self; 16] = {
        use Arithmetic::*;
        [Plus, Minus, Times, Divide, Modulo, Min, Max, Equal, Less, BitAnd, BitOr, Bit, BitXor, BitClear, Shift, Ones]
    };

    /// `None` for an overflow or a division by zero.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let quotient = || Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)));
        match self {
            Self::Plus => a.checked_add(b),
            Self::Minus => a.checked_sub(b),
            Self::Times => a.checked_mul(b),
            Self::Divide => quotient(),
            Self::Modulo => a.checked_sub(quotient()?.checked_mul(b)?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Equal => Some(i64::from(a == b)),
            Self::Less => Some(i64::from(a < b)),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::Bit => Some(a >> (b & 63) & i64::from((b as u64) < 64)),
            Self::BitXor => Some(a ^ b),
            Self::BitClear => Some(a & !b),
            Self::Shift => Some(if (b as u64) < 64 { a << b } else { 0 }),
            Self::Ones => Some((a & b).count_ones().into()),
        }
    }
}
