//! Where an alpha-beta search stands, and which values it still cares about.

use crate::evaluation::Mobility;

/// The most decisions in a line.
pub const LONGEST_LINE: usize = 96;
/// What a win loses for each decision that it is away.
pub const DELAY_PENALTY: f32 = 1e-4;

/// Whether a value is that of a game that ends in a win or a loss, whatever happens.
pub fn is_sure(value: f32) -> bool {
    !(-DELAY_PENALTY / 2.0..1.0 + DELAY_PENALTY / 2.0).contains(&value)
}

/// A value, as it would be if its position lay so many decisions nearer to the root.
pub fn hastened(value: f32, plies: f32) -> f32 {
    if is_sure(value) { value + DELAY_PENALTY * plies * value.signum() } else { value }
}

#[derive(Clone, Copy, Default)]
pub struct Line {
    /// From 0 down, only attacks are tried.
    pub depth: i32,
    pub ply: usize,
    pub mobility: Mobility,
    /// How many turns had been played at the latest decision of a player's, and the bit of the last cell that it named.
    pub turn: u64,
    pub landing: u16,
    /// Whether this turn has attacked. It is then followed to its end, so that the reply is seen.
    pub has_attacked: bool,
    /// How many decisions of this turn have cost no depth.
    pub swift: u8,
    /// How many times in a row chance has just decided, and the ply after it last did.
    pub chances: u8,
    pub since_chance: usize,
    /// It follows from chance's outcomes alone, so that lines differ only by their merits.
    pub luck: u64,
    /// Whether the turn before was skipped, or this one may not be.
    pub must_move: bool,
}

/// The values that would change the choice of a decision.
#[derive(Clone, Copy)]
pub struct Window {
    pub low: f32,
    pub high: f32,
}

impl Window {
    pub const WHOLE: Self = Self { low: -1.0, high: 2.0 };

    /// Tells only whether a value is better for the chooser than what they have.
    pub fn edge(self, raises: bool) -> Self {
        if raises { Self { high: self.low.next_up(), ..self } } else { Self { low: self.high.next_down(), ..self } }
    }

    pub fn is_edge(self) -> bool {
        self.high <= self.low.next_up()
    }

    pub fn is_bettered_by(self, value: f32, raises: bool) -> bool {
        if raises { value > self.low } else { value < self.high }
    }

    pub fn is_shut_by(self, value: f32, raises: bool) -> bool {
        if raises { value >= self.high } else { value <= self.low }
    }

    pub fn narrow(&mut self, value: f32, raises: bool) {
        if raises { self.low = self.low.max(value) } else { self.high = self.high.min(value) }
    }
}
