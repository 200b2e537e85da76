//! What the probed program writes down besides its events: where in the text it is, and what it leaves undone.

use crate::ClauseId;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// A block of statements begins.
    Block,
    /// A move begins, before any of its handlers.
    Move(ClauseId),
    /// The innermost block or move ends.
    End,
    /// A statement of the innermost block begins, and so the one before it has ended. A notice has no place.
    Statement(Option<Span>),
    /// An action, move or event is about to happen, unless a rule stops it. The number is its verb's.
    Raised(u32),
    /// A handler fires for a piece, which is `me`'s or another's.
    Handles { handler: ClauseId, is_own: bool },
    /// A handler would have fired, had it not been running.
    PassedOver(ClauseId),
}

/// A probe as it was passed.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub probe: Probe,
    /// A hash of the state. It differs from that of the footprint before if a rule has changed something.
    pub state: u64,
    /// How many events came before it.
    pub events: usize,
}
